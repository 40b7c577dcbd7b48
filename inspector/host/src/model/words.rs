//! Closed sets of words, such as the display modes, as enums.

macro_rules! words {
    ($(#[$meta:meta])* $visibility:vis enum $name:ident { $($(#[$about:meta])* $variant:ident = $word:literal),* $(,)? }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        $visibility enum $name { $($(#[$about])* $variant),* }

        #[allow(dead_code, reason = "few sets need every method")]
        impl $name {
            pub const ALL: &[$name] = &[$($name::$variant),*];
            pub const NAMES: &[&str] = &[$($word),*];

            pub fn name(self) -> &'static str {
                Self::NAMES.get(self as usize).copied().unwrap_or_default()
            }

            pub fn named(name: &str) -> Option<$name> {
                Self::ALL.get(Self::NAMES.iter().position(|word| *word == name)?).copied()
            }

            /// Those that a JSON array holds.
            pub fn listed(words: &$crate::json::Json) -> Vec<$name> {
                Self::ALL.iter().copied().filter(|word| words.includes(word.name())).collect()
            }
        }
    };
}

/// The known word that a misspelt one most likely stands for.
pub fn nearest<'a>(word: &str, known: &[&'a str]) -> Option<&'a str> {
    let plain = |word: &str| word.bytes().take(64).filter(u8::is_ascii_alphanumeric).map(|byte| byte | 32).collect();
    let word: Vec<u8> = plain(word);
    let distances = known.iter().map(|other| (strsim::generic_levenshtein(&word, &plain(other)), *other));
    distances.filter(|(distance, other)| *distance <= 2 && 2 * distance < other.len()).min().map(|(_, other)| other)
}
