//! The cells of a table, and the numbers in them, however a spreadsheet or a logger wrote them.

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Separator {
    Mark(char),
    Spaces,
}

/// In the order in which they are preferred when they fit a file equally well.
pub(super) const SEPARATORS: [Separator; 5] = [
    Separator::Mark(';'),
    Separator::Mark('\t'),
    Separator::Mark('|'),
    Separator::Mark(','),
    Separator::Spaces,
];

/// A line's cells, without their quotes and padding.
pub(super) fn split(line: &str, separator: Separator) -> Vec<&str> {
    let mut is_quoted = false;
    let cells = line.split(|character: char| {
        is_quoted ^= character == '"';
        !is_quoted
            && match separator {
                Separator::Mark(mark) => character == mark,
                Separator::Spaces => character.is_whitespace(),
            }
    });
    let cells = cells.map(|cell| cell.trim().trim_matches('"').trim());
    let mut cells: Vec<_> = cells
        .filter(|cell| !cell.is_empty() || matches!(separator, Separator::Mark(';' | ',' | '|')))
        .collect();
    while cells.pop_if(|cell| cell.is_empty()).is_some() {}
    cells
}

/// What a spreadsheet leaves in a cell that it could not work out.
const SPREADSHEET_ERRORS: [&str; 6] = ["#N/A", "#DIV/0", "#VALUE!", "#REF!", "#NUM!", "#NAME?"];

pub(crate) fn is_comment(line: &str) -> bool {
    let line = line.trim_start();
    let is_error = SPREADSHEET_ERRORS
        .iter()
        .any(|error| line.starts_with(error));
    line.starts_with(['#', '%', '!', '`']) && !is_error || line.starts_with("//")
}

/// A finite number whose decimal mark is a point, or else a comma. The other mark, a space or an
/// apostrophe may group its thousands.
pub(crate) fn number(cell: &str, has_point: bool) -> Option<f64> {
    let (decimal, group) = if has_point { ('.', ',') } else { (',', '.') };
    let cell = cell.trim_start_matches('\'').replace(['−', '–'], "-");
    let (whole, fraction) = cell.split_once(decimal).unwrap_or((&cell, ""));
    let is_group = |c: char| c == group || matches!(c, ' ' | '\'' | '’' | '\u{A0}' | '\u{202F}');
    let mut plain = whole.to_owned();
    if let Some((first, rest)) = whole.split_once(is_group) {
        let first = first.trim_start_matches(['-', '+']);
        let is_three =
            |digits: &str| digits.len() == 3 && digits.bytes().all(|b| b.is_ascii_digit());
        if !(1..=3).contains(&first.len())
            || first.starts_with('0')
            || !rest.split(is_group).all(is_three)
        {
            return None;
        }
        plain.retain(|c| !is_group(c));
    }
    if whole.len() < cell.len() {
        plain = format!("{plain}.{fraction}");
    }
    // Fortran writes D for E.
    let number: f64 = plain.replace(['D', 'd'], "e").parse().ok()?;
    number.is_finite().then_some(number)
}

pub(super) fn is_number(cell: &str) -> bool {
    number(cell, true).or_else(|| number(cell, false)).is_some()
}

/// A piece of a file, in quotes and short enough for a message.
pub(crate) fn excerpt(text: &str) -> String {
    match text.char_indices().nth(40) {
        Some((end, _)) => format!("{:?}…", &text[..end]),
        None => format!("{text:?}"),
    }
}
