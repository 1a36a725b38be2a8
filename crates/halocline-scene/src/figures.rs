//! Numbers and names as people read them. Files for programs keep full precision instead.

/// `number` to `digits` significant figures, without trailing zeros.
pub(crate) fn rounded(number: f64, digits: i32) -> String {
    if number == 0.0 || !number.is_finite() {
        return (number + 0.0).to_string();
    }
    let magnitude = number.abs().log10().floor() as i32;
    let trimmed = |text: &str| match text.contains('.') {
        true => text.trim_end_matches('0').trim_end_matches('.').to_owned(),
        false => text.to_owned(),
    };
    if (-5..9).contains(&magnitude) {
        let decimals = (digits - 1 - magnitude).max(0) as usize;
        return trimmed(&format!("{number:.decimals$}"));
    }
    let text = format!("{number:.*e}", digits as usize - 1);
    let (mantissa, exponent) = text.split_once('e').unwrap_or((&text, "0"));
    format!("{}e{exponent}", trimmed(mantissa))
}

/// `number` to four significant figures.
pub(crate) fn figure(number: f64) -> String {
    rounded(number, 4)
}

/// Three numbers joined by `separator`, with rounding noise beside the largest shown as zero.
pub(crate) fn triple(numbers: [f64; 3], separator: &str) -> String {
    let largest = numbers
        .iter()
        .fold(1e-3_f64, |most, number| most.max(number.abs()));
    let shown = numbers.map(|number| {
        if number.abs() < 1e-6 * largest {
            0.0
        } else {
            number
        }
    });
    shown.map(figure).join(separator)
}

/// A user's name in quotes, less the control codes that a terminal would act on.
pub(crate) fn quoted(name: &str) -> String {
    format!("\"{}\"", name.replace(char::is_control, " "))
}

/// `1 body` or `2 bodies`.
pub(crate) fn counted(count: usize, one: &str, many: &str) -> String {
    format!("{count} {}", if count == 1 { one } else { many })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn figures_are_short_and_exact_enough() {
        for (number, text) in [
            (0.1 + 0.2, "0.3"),
            (-0.0, "0"),
            (8_635_000.0, "8635000"),
            (998.2, "998.2"),
            (0.001_002, "0.001002"),
            (1.09e10, "1.09e10"),
            (-2e-9, "-2e-9"),
            (9.999_96, "10"),
        ] {
            assert_eq!(figure(number), text);
        }
        assert_eq!(triple([1.5, -1e-17, 0.0], ", "), "1.5, 0, 0");
    }
}
