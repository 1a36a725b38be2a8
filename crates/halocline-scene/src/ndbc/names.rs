//! How NDBC names a station's files: `41010.data_spec` beside `41010.swdir` in the real-time layout,
//! and `41010w2019.txt` beside `41010d2019.txt` in the historical one.

use std::path::Path;

use super::directions::{COMPANIONS, Companion};

/// What the file of this kind would be called, if the density file's name follows either pattern.
pub(super) fn companion(density: &Path, kind: &Companion) -> Option<String> {
    let name = density.file_name()?.to_str()?;
    // A browser may have added `.txt`.
    if let Some(start) = name.to_ascii_lowercase().rfind(".data_spec") {
        let rest = &name[start + ".data_spec".len()..];
        return Some(format!("{}.{}{rest}", &name[..start], kind.extension));
    }
    let (station, letter, rest) = historical_parts(name)?;
    letter
        .eq_ignore_ascii_case("w")
        .then(|| format!("{station}{}{rest}", kind.letter))
}

/// If this is the name of a historical directional file, the name of its density file.
pub(super) fn density_of_historical_companion(path: &Path) -> Option<String> {
    let (station, letter, rest) = historical_parts(path.file_name()?.to_str()?)?;
    let is_companion = COMPANIONS
        .iter()
        .any(|kind| letter.eq_ignore_ascii_case(kind.letter));
    (is_companion && station.bytes().any(|byte| byte.is_ascii_digit()))
        .then(|| format!("{station}w{rest}"))
}

/// Splits a name into a station of five characters, one letter, and a rest that starts with a year.
fn historical_parts(name: &str) -> Option<(&str, &str, &str)> {
    let (station, rest) = name.split_at_checked(5)?;
    let (letter, rest) = rest.split_at_checked(1)?;
    // A `b` marks the second file of a year in which the format changed.
    let year = rest.strip_prefix(['b', 'B']).unwrap_or(rest).get(..4)?;
    let follows = station.bytes().all(|byte| byte.is_ascii_alphanumeric())
        && year.bytes().all(|byte| byte.is_ascii_digit());
    follows.then_some((station, letter, rest))
}
