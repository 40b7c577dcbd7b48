//! How a finding is declared: a struct with named fields, and a [`Kind`] that holds its wording.

use crate::json::Json;

words! {
    pub enum Severity { Error = "error", Warning = "warning", Info = "info" }
}

words! {
    pub enum Blame { App = "app", Server = "server", Embedder = "embedder", Host = "host", User = "user" }
}

/// What all findings of one code share. `<name>` in the message or the fix stands for the field of that name.
#[derive(Debug)]
pub struct Kind {
    pub code: &'static str,
    pub severity: Severity,
    pub blame: Blame,
    /// Whose fault it is in place of the embedder's, when the page only passes things through.
    pub passthrough_blame: Blame,
    pub message: &'static str,
    pub fix: &'static str,
    #[cfg(not(target_arch = "wasm32"))]
    pub fields: &'static [&'static str],
    /// What the manual adds.
    #[cfg(not(target_arch = "wasm32"))]
    pub docs: &'static str,
}

/// Names a kind of finding, as `ToolError::CODE` does.
pub type Code = &'static Kind;

impl PartialEq for Kind {
    fn eq(&self, other: &Kind) -> bool {
        std::ptr::eq(self, other)
    }
}

/// One file's findings, and one section of the manual.
pub struct Family {
    pub title: &'static str,
    pub kinds: &'static [Code],
}

/// What a finding's field can be.
pub trait Field {
    fn text(&self) -> String;
}

impl Field for &str {
    fn text(&self) -> String {
        (*self).into()
    }
}

impl Field for u32 {
    fn text(&self) -> String {
        self.to_string()
    }
}

impl Field for usize {
    fn text(&self) -> String {
        self.to_string()
    }
}

impl Field for Json {
    fn text(&self) -> String {
        self.serialize().unwrap_or_default().string()
    }
}

/// Declares a family. List each finding's fields in the order that its wording first uses them: their names stay out
/// of the wasm, and a test holds the two together.
macro_rules! findings {
    ($title:literal; $(
        $(#[doc = $docs:literal])*
        $name:ident $(<$lifetime:lifetime>)? { $($field:ident: $type:ty),* }
        $code:literal $severity:ident $blame:ident $(or $passthrough:ident)? $message:literal $($fix:literal)?;
    )*) => {
        pub const FAMILY: $crate::findings::Family =
            $crate::findings::Family { title: $title, kinds: &[$($name::CODE),*] };

        $(
            $(#[doc = $docs])*
            pub struct $name $(<$lifetime>)? { $(pub $field: $type),* }

            impl $(<$lifetime>)? $name $(<$lifetime>)? {
                pub const CODE: $crate::findings::Code = {
                    use $crate::findings::{Blame, Kind, Severity};
                    static KIND: Kind = Kind {
                        code: $code,
                        severity: Severity::$severity,
                        blame: Blame::$blame,
                        passthrough_blame: [$(Blame::$passthrough,)? Blame::$blame][0],
                        message: $message,
                        fix: concat!($($fix)?),
                        #[cfg(not(target_arch = "wasm32"))]
                        fields: &[$(stringify!($field)),*],
                        #[cfg(not(target_arch = "wasm32"))]
                        docs: concat!($($docs),*),
                    };
                    &KIND
                };
            }

            impl $(<$lifetime>)? From<$name $(<$lifetime>)?> for $crate::findings::Finding {
                fn from($name { $($field),* }: $name $(<$lifetime>)?) -> Self {
                    Self::new($name::CODE, &[$(&$field),*])
                }
            }
        )*
    };
}
