//! `--shard 1/4`: one runner's part of the cases.

use super::outcome::Case;
use anyhow::{Context, Result};
use serde::Serialize;

#[derive(Clone, Copy, Serialize)]
pub struct Shard {
    /// From 1.
    pub index: usize,
    pub total: usize,
}

impl Shard {
    pub fn parse(text: &str) -> Result<Shard> {
        let numbers = text.split_once('/').and_then(|(index, total)| index.parse().ok().zip(total.parse().ok()));
        let shard = numbers.map(|(index, total)| Shard { index, total });
        shard.filter(|it| (1..=it.total).contains(&it.index)).context("write it as 1/4, counting from 1 to the total")
    }

    /// This shard's cases, and the rest. They are dealt by name, since a server may list its tools in any order.
    pub fn split(self, mut cases: Vec<Case>) -> (Vec<Case>, Vec<Case>) {
        cases.sort_by(|a, b| (&a.tool, &a.name).cmp(&(&b.tool, &b.name)));
        let mut turns = (1..=self.total).cycle();
        cases.into_iter().partition(|_| turns.next() == Some(self.index))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_case_is_in_one_shard_whatever_the_order_of_the_list() {
        let names = [("b", "1"), ("a", "2"), ("c", "1"), ("a", "1"), ("b", "2")];
        let titles = |names: &[(&str, &str)], shard| {
            let cases = names.iter().map(|(tool, name)| Case::named(tool, name)).collect();
            Vec::from_iter(Shard::split(shard, cases).0.iter().map(Case::title))
        };
        let reversed = Vec::from_iter(names.into_iter().rev());
        for total in 1..=7 {
            let mut all = Vec::new();
            for shard in (1..=total).map(|index| Shard { index, total }) {
                let own = titles(&names, shard);
                assert_eq!(own, titles(&reversed, shard));
                assert!(own.len() <= names.len().div_ceil(total));
                all.extend(own);
            }
            all.sort();
            assert_eq!(all, ["a (1)", "a (2)", "b (1)", "b (2)", "c (1)"]);
        }
    }
}
