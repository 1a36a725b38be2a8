//! Turning TOML and JSON text into the tree.

use std::path::Path;
use std::sync::Arc;

use toml::de::{DeTable, DeValue};

use super::{Node, Origin, Value, shortened};
use crate::InputError;

pub(crate) fn parse_toml(text: &str, file: &Path) -> Result<Node, InputError> {
    let file: Arc<Path> = file.into();
    let line_ends: Vec<usize> = text.match_indices('\n').map(|(at, _)| at).collect();
    let line_at = |offset: usize| line_ends.partition_point(|&end| end < offset) + 1;
    let origin_at = |offset: usize| Origin::Line(file.clone(), line_at(offset));

    let table = DeTable::parse(text).map_err(|error| {
        let offset = error.span().map_or(0, |span| span.start);
        // An error at the very end belongs to the last line that holds something.
        let offset = offset.min(text.trim_end().len());
        let line = text.lines().nth(line_at(offset) - 1).unwrap_or_default();
        let line = shortened(line.trim()).replace(char::is_control, " ");
        origin_at(offset)
            .error(format!("`{line}` is not valid TOML ({})", error.message()))
            .with_remedy(syntax_remedy(&line, error.message()))
    })?;
    let root = DeValue::Table(table.into_inner());
    Ok(convert_toml(&root, 0, &origin_at))
}

/// The value that `text` spells in TOML, if it spells one.
pub(super) fn parse_toml_value(text: &str, origin: &Origin) -> Option<Node> {
    let value = DeValue::parse(text).ok()?;
    Some(convert_toml(value.get_ref(), 0, &|_| origin.clone()))
}

fn convert_toml(value: &DeValue, offset: usize, origin_at: &dyn Fn(usize) -> Origin) -> Node {
    let float = |digits: &str| Value::Float(digits.parse().unwrap_or(f64::NAN));
    let value = match value {
        DeValue::String(text) => Value::Text(text.to_string()),
        DeValue::Integer(number) => i128::from_str_radix(number.as_str(), number.radix())
            .map_or_else(|_| float(&number.to_string()), Value::Integer),
        DeValue::Float(number) => float(number.as_str()),
        DeValue::Boolean(flag) => Value::Flag(*flag),
        DeValue::Datetime(time) => Value::Text(time.to_string()),
        DeValue::Array(items) => Value::List(
            items
                .iter()
                .map(|item| convert_toml(item.get_ref(), item.span().start, origin_at))
                .collect(),
        ),
        DeValue::Table(table) => {
            let mut entries: Vec<_> = table.iter().collect();
            entries.sort_by_key(|(key, _)| key.span().start);
            let entries = entries.into_iter().map(|(key, value)| {
                let node = convert_toml(value.get_ref(), key.span().start, origin_at);
                (key.get_ref().to_string(), node)
            });
            Value::Table(entries.collect())
        }
    };
    Node {
        value,
        origin: origin_at(offset),
    }
}

/// The likeliest cure for a line that does not parse.
fn syntax_remedy(line: &str, complaint: &str) -> &'static str {
    let code = line.split('#').next().unwrap_or_default();
    let value = code.split_once('=').map(|(_, value)| value.trim());
    let is_number = |text: &str| text.parse::<f64>().is_ok_and(f64::is_finite);
    let unclosed =
        |open: char, close: char| code.matches(open).count() > code.matches(close).count();
    match value {
        _ if complaint.contains("duplicate") => {
            "give each key and [table] once; bodies, links and probes take double brackets, as in [[body]]"
        }
        _ if code.contains(['“', '”', '‘', '’', '−', '–', '\u{A0}']) => {
            "type its quotes, minus signs and spaces again as plain ones"
        }
        _ if unclosed('[', ']') || unclosed('{', '}') || code.matches('"').count() % 2 == 1 => {
            "close its brackets and quotes, and check that the file is not cut short"
        }
        Some(value) if value.contains('\\') => "write a path with / in place of \\",
        Some(value) if value.contains(',') && is_number(&value.replace(',', ".")) => {
            "write a number with a decimal point and no commas, as in 1025.5"
        }
        Some(value) if is_number(value) => "write a number as in 0.5, 5.0 or 5e-3",
        Some(value) if value.split_whitespace().next().is_some_and(is_number) => {
            "leave units out, since all are SI, and put several numbers in brackets, as in [1, 2, 3]"
        }
        Some(value) if value.starts_with(char::is_alphabetic) => {
            "put words in quotes, and give numbers as finite figures"
        }
        _ => "write each line as [table] or key = value, and check that the file is not cut short",
    }
}

pub(crate) fn parse_json(text: &str) -> Result<Node, InputError> {
    let value: serde_json::Value = serde_json::from_str(text).map_err(|error| {
        InputError::new(format!("the scene is not valid JSON ({error})"))
            .with_remedy("give tables, lists, text and finite numbers")
    })?;
    Ok(convert_json(value))
}

fn convert_json(value: serde_json::Value) -> Node {
    use serde_json::Value as Json;
    let value = match value {
        Json::Null => Value::Text("null".to_owned()),
        Json::Bool(flag) => Value::Flag(flag),
        Json::Number(number) => match number.as_i128() {
            Some(integer) => Value::Integer(integer),
            None => Value::Float(number.as_f64().unwrap_or(f64::NAN)),
        },
        Json::String(text) => Value::Text(text),
        Json::Array(items) => Value::List(items.into_iter().map(convert_json).collect()),
        // A key set to null is a key left out.
        Json::Object(entries) => Value::Table(
            entries
                .into_iter()
                .filter(|(_, value)| !value.is_null())
                .map(|(key, value)| (key, convert_json(value)))
                .collect(),
        ),
    };
    Node {
        value,
        origin: Origin::Program,
    }
}
