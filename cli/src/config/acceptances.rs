//! The file's `[[accept]]` tables.

use super::file::{File, unknown};
use crate::check::Acceptance;
use anyhow::Result;
use mcp_host::findings::kinds;
use toml::{Spanned, de::DeValue};

pub const KEY: &str = "accept";
const FIELDS: [&str; 3] = ["code", "tool", "reason"];
const SHAPE: &str = "write each acceptance as an [[accept]] table, with a code and a reason";

pub fn read(value: &Spanned<DeValue>, file: &File) -> Result<Vec<Acceptance>> {
    let tables = value.get_ref().as_array().ok_or_else(|| file.fault(value.span().start, SHAPE))?;
    tables.iter().map(|table| one(table, file)).collect()
}

fn one(table: &Spanned<DeValue>, file: &File) -> Result<Acceptance> {
    let start = table.span().start;
    let table = table.get_ref().as_table().ok_or_else(|| file.fault(start, SHAPE))?;
    if let Some(key) = table.keys().find(|key| !FIELDS.contains(&key.get_ref().as_ref())) {
        let otherwise = "An [[accept]] has code, tool and reason. Options go above the first one.";
        return Err(file.fault(key.span().start, unknown("key", key.get_ref(), &FIELDS, otherwise)));
    }
    let optional = |name: &str| {
        let Some(value) = table.get(name) else { return Ok(None) };
        match value.get_ref().as_str().map(str::trim).filter(|text| !text.is_empty()) {
            Some(text) => Ok(Some((text.to_owned(), value.span().start))),
            None => Err(file.fault(value.span().start, format!("{name:?} must be a string that is not empty"))),
        }
    };
    let required = |name| optional(name)?.ok_or_else(|| file.fault(start, format!("this [[accept]] needs a {name:?}")));

    let (code, offset) = required("code")?;
    let codes: Vec<_> = kinds().map(|kind| kind.code).collect();
    if !codes.contains(&code.as_str()) {
        return Err(file.fault(offset, unknown("code", &code, &codes, "A finding's code is printed in brackets.")));
    }
    let tool = optional("tool")?.map(|(tool, _)| tool);
    Ok(Acceptance { code, tool, reason: required("reason")?.0, place: file.place(start) })
}
