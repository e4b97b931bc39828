//! Says where in a file a mistake is, by line and by key.

use std::{
    fmt,
    ops::Range,
    path::{Path, PathBuf},
};

use toml::{
    Spanned,
    de::{DeTable, DeValue},
};

/// An effect file that cannot be used. It prints as `file:line:column: key: cause and remedy`.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub struct FileError {
    /// The file, if the text came from one.
    pub path: Option<PathBuf>,
    /// The line and column, each counted from 1.
    pub place: Option<(usize, usize)>,
    /// The key, as in `layer[0].halo.count`.
    pub key: Option<String>,
    /// The cause and the remedy.
    pub message: String,
}

impl fmt::Display for FileError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match (&self.path, self.place) {
            (Some(path), Some((line, column))) => {
                write!(f, "{}:{line}:{column}: ", path.display())?
            }
            (Some(path), None) => write!(f, "{}: ", path.display())?,
            (None, Some((line, column))) => write!(f, "line {line}, column {column}: ")?,
            (None, None) => {}
        }
        match &self.key {
            Some(key) => write!(f, "{key}: {}", self.message),
            None => f.write_str(&self.message),
        }
    }
}

impl FileError {
    pub(super) fn new(message: impl ToString) -> Self {
        Self { path: None, place: None, key: None, message: message.to_string() }
    }

    pub(super) fn in_file(self, path: &Path) -> Self {
        Self { path: Some(path.into()), ..self }
    }

    /// A mistake at `key`, placed at the nearest table around it if the file leaves it out.
    pub(super) fn at_key(text: &str, key: &str, message: impl ToString) -> Self {
        let is_around = |entry: &Entry| {
            key.strip_prefix(&entry.key)
                .is_some_and(|rest| rest.is_empty() || rest.starts_with(['.', '[']))
        };
        let entry = entries(text).into_iter().filter(is_around).max_by_key(|entry| entry.key.len());
        let mut message = message.to_string();
        if entry.as_ref().is_some_and(|entry| entry.key != key) {
            message.push_str(" (the file leaves this key at its default)");
        }
        Self {
            path: None,
            place: entry.map(|entry| place(text, entry.span.start)),
            key: Some(key.into()),
            message,
        }
    }

    pub(super) fn from_toml(text: &str, error: &toml::de::Error) -> Self {
        let Some(offset) = error.span().map(|span| span.start) else {
            return Self::new(error.message());
        };
        let (before, after) = text.split_at_checked(offset).unwrap_or_default();
        // A syntax error comes just after its key's value.
        let holders = entries(text)
            .into_iter()
            .filter(|entry| (entry.span.start..=entry.span.end).contains(&offset));
        let key = holders.min_by_key(|entry| entry.span.len()).map(|entry| entry.key);
        let message = super::advice::explain(
            error.message(),
            key.as_deref().unwrap_or_default(),
            before,
            after,
        );
        Self { path: None, place: Some(place(text, offset)), key, message }
    }
}

fn place(text: &str, offset: usize) -> (usize, usize) {
    let before = text.get(..offset).unwrap_or(text).trim_start_matches('\u{feff}');
    let line = before.rsplit('\n').next().unwrap_or_default();
    (before.matches('\n').count() + 1, line.chars().count() + 1)
}

/// A key, and the text from its name to the end of its value.
struct Entry {
    key: String,
    span: Range<usize>,
}

/// Every key of the file, as far as it parses.
fn entries(text: &str) -> Vec<Entry> {
    let mut entries = Vec::new();
    list_table(DeTable::parse_recoverable(text).0.get_ref(), "", &mut entries);
    entries
}

fn list_table(table: &DeTable, prefix: &str, entries: &mut Vec<Entry>) {
    for (name, value) in table {
        list_value(format!("{prefix}{}", name.get_ref()), name.span().start, value, entries);
    }
}

fn list_value(key: String, start: usize, value: &Spanned<DeValue>, entries: &mut Vec<Entry>) {
    match value.get_ref() {
        DeValue::Table(table) => list_table(table, &format!("{key}."), entries),
        DeValue::Array(items) => {
            for (index, item) in items.iter().enumerate() {
                // A track's keys have one name, with or without a table around them.
                list_value(
                    format!("{}[{index}]", key.trim_end_matches(".keys")),
                    item.span().start,
                    item,
                    entries,
                );
            }
        }
        _ => {}
    }
    entries.push(Entry { key, span: start.min(value.span().start)..value.span().end });
}
