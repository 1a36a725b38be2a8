//! `KEY=VALUE` overrides, as `--set` gives them.

use std::path::Path;

use super::parse::parse_toml_value;
use super::{Node, Origin, Value, nearest, shortened};
use crate::InputError;

/// Keys that hold a list of tables.
const TABLE_LISTS: [&str; 4] = ["body", "link", "probe", "thruster"];

/// Keys that say the same thing in two ways, so that setting one withdraws the other.
const ALTERNATIVES: [[&str; 2]; 2] = [["mass", "density"], ["volume", "buoyancy"]];

const DEEPEST_KEY: usize = 16;

/// Sets a dotted key in the scene from `file`, making any table that it needs.
/// An empty value removes the key.
pub(crate) fn apply_override(root: &mut Node, text: &str, file: &Path) -> Result<(), InputError> {
    let origin = Origin::Override(file.into(), shortened(text).into());
    let malformed = || {
        origin
            .error("this is not KEY=VALUE")
            .with_remedy("write it as in run.duration=60 or body.hull.mass=450")
    };
    let (key, value) = text.split_once('=').ok_or_else(malformed)?;
    let steps = split_key(key.trim()).ok_or_else(malformed)?;
    let value = Some(value.trim()).filter(|value| !value.is_empty());
    let value = value.map(|value| parse_value(value, &origin));
    set(root, "", &steps, value, &origin)
}

/// Splits `a.b[0]."c.d"` into `a`, `b`, `0` and `c.d`.
fn split_key(key: &str) -> Option<Vec<String>> {
    let mut steps = vec![String::new()];
    let mut open_quote = None;
    for character in key.chars() {
        match (open_quote, character) {
            (Some(quote), _) if quote == character => open_quote = None,
            (None, '"' | '\'') => open_quote = Some(character),
            (None, '.' | '[') => steps.push(String::new()),
            (None, ']') => {}
            _ => steps.last_mut()?.push(character),
        }
    }
    let sound = open_quote.is_none() && steps.iter().all(|step| !step.is_empty());
    (sound && steps.len() <= DEEPEST_KEY).then_some(steps)
}

/// Reads TOML where it can, and otherwise what is left of it once a shell has eaten the quotes.
fn parse_value(text: &str, origin: &Origin) -> Node {
    parse_toml_value(text, origin)
        .or_else(|| parse_toml_value(&quote_bare_words(text)?, origin))
        .unwrap_or_else(|| Node {
            value: text
                .parse()
                .map_or_else(|_| Value::Text(text.to_owned()), Value::Float),
            origin: origin.clone(),
        })
}

/// Turns `{type=sphere,radius=.5}` into `{"type"="sphere","radius"=0.5}`.
fn quote_bare_words(text: &str) -> Option<String> {
    const PUNCTUATION: [char; 6] = ['{', '}', '[', ']', ',', '='];
    if !text.starts_with(['{', '[']) || text.contains(['"', '\'']) {
        return None;
    }
    let pieces = text.split_inclusive(PUNCTUATION).map(|piece| {
        let (word, mark) = piece.split_at(piece.trim_end_matches(PUNCTUATION).len());
        match (word.trim(), word.trim().parse::<f64>()) {
            ("" | "true" | "false", _) => piece.to_owned(),
            (_, Ok(number)) => format!("{number:?}{mark}"),
            (word, Err(_)) => format!("{word:?}{mark}"),
        }
    });
    Some(pieces.collect())
}

/// Follows `steps` down from `node`, which its parent holds as `key`, and stores `value` there.
fn set(
    node: &mut Node,
    key: &str,
    steps: &[String],
    value: Option<Node>,
    origin: &Origin,
) -> Result<(), InputError> {
    let Some((step, rest)) = steps.split_first() else {
        if let Some(value) = value {
            *node = value;
        }
        return Ok(());
    };
    let new_node = |value| Node {
        value,
        origin: origin.clone(),
    };
    if TABLE_LISTS.contains(&key) && matches!(node.value, Value::Table(_)) {
        *node = new_node(Value::List(vec![node.clone()]));
    }
    let removing = rest.is_empty() && value.is_none();

    match &mut node.value {
        Value::Table(entries) => {
            if rest.is_empty() && value.is_some() {
                let pair = ALTERNATIVES
                    .iter()
                    .find(|pair| pair.contains(&step.as_str()));
                let rivals = pair.map_or(&[][..], |pair| pair);
                entries.retain(|(name, _)| !rivals.contains(&name.as_str()));
            }
            let index = match entries.iter().position(|(name, _)| name == step) {
                Some(index) => index,
                None if value.is_none() => {
                    return Err(origin
                        .error(format!("there is no `{step}` to remove"))
                        .with_remedy("give a value after the = sign"));
                }
                None => {
                    let empty = match TABLE_LISTS.contains(&step.as_str()) {
                        true => Value::List(Vec::new()),
                        false => Value::Table(Vec::new()),
                    };
                    entries.push((step.clone(), new_node(empty)));
                    entries.len() - 1
                }
            };
            if removing {
                entries.remove(index);
                return Ok(());
            }
            set(&mut entries[index].1, step, rest, value, origin)
        }
        Value::List(items) => {
            let index = match find_item(items, step) {
                Some(index) => index,
                None if TABLE_LISTS.contains(&key) && value.is_some() => {
                    // With a single body, `body.mass` can mean only one thing.
                    let is_key = rest.is_empty() || step == "shape" || step == "thruster";
                    let is_whole =
                        matches!(&value, Some(node) if matches!(node.value, Value::Table(_)));
                    let defines_item = rest.is_empty() && is_whole && step != "shape";
                    if is_key && !defines_item && items.len() == 1 {
                        return set(&mut items[0], "", steps, value, origin);
                    }
                    let is_next = step.parse() == Ok(items.len());
                    let is_name = step.parse::<usize>().is_err();
                    // A body has no useful default, so a new name there is far likelier a slip.
                    let may_add = defines_item || (!is_key && key != "body" && key != "thruster");
                    if !(is_next || is_name && may_add) {
                        return Err(no_such_item(items, key, step, origin));
                    }
                    let name = ("name".to_owned(), new_node(Value::Text(step.clone())));
                    items.push(new_node(Value::Table(Vec::from_iter(
                        is_name.then_some(name),
                    ))));
                    items.len() - 1
                }
                None => return Err(no_such_item(items, key, step, origin)),
            };
            if removing {
                items.remove(index);
                return Ok(());
            }
            let name = items[index].get("name").cloned();
            set(&mut items[index], "", rest, value, origin)?;
            // A table given whole keeps the name that it was addressed by.
            if let (Some(name), Value::Table(entries)) = (name, &mut items[index].value)
                && rest.is_empty()
                && entries.iter().all(|(key, _)| key != "name")
            {
                entries.push(("name".to_owned(), name));
            }
            Ok(())
        }
        other => Err(origin
            .error(format!("{key} is {other}, which has no `{step}` in it"))
            .with_remedy(format!("set {key} as a whole"))),
    }
}

fn name_of(item: &Node) -> Option<&str> {
    match &item.get("name")?.value {
        Value::Text(name) => Some(name),
        _ => None,
    }
}

/// The item of that name, or else at that index.
fn find_item(items: &[Node], step: &str) -> Option<usize> {
    let by_name = items.iter().position(|item| name_of(item) == Some(step));
    by_name.or_else(|| step.parse().ok().filter(|&index| index < items.len()))
}

fn no_such_item(items: &[Node], key: &str, step: &str, origin: &Origin) -> InputError {
    let by_index = match items.len() {
        0 => format!("add one as {key}.0"),
        count => format!("give an index from 0 to {}", count - 1),
    };
    let remedy = match nearest(step, items.iter().filter_map(name_of)) {
        Some(name) => format!("name one, as in {key}.{name}, or {by_index}"),
        None => by_index,
    };
    origin
        .error(format!("there is no {key} {step:?}"))
        .with_remedy(remedy)
}
