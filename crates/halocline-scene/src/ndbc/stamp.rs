//! The time of a buoy record.

use std::fmt;

/// A minute in UTC.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Stamp([u32; 5]);

impl Stamp {
    /// From year, month, day, hour and perhaps minute.
    pub fn from_fields(fields: &[impl AsRef<str>]) -> Option<Self> {
        let mut parts = [0; 5];
        for (part, field) in parts.iter_mut().zip(fields) {
            let field = field.as_ref();
            *part = field.strip_suffix(".0").unwrap_or(field).parse().ok()?;
        }
        let [year, month, day, hour, minute] = parts;
        // NDBC wrote two digits until 1998, and its first buoy went out in 1970.
        let year = match year {
            0..70 => year + 2000,
            70..100 => year + 1900,
            _ => year,
        };
        let is_valid = fields.len() >= 4
            && (1900..3000).contains(&year)
            && (1..=12).contains(&month)
            && (1..=31).contains(&day)
            && hour < 24
            && minute < 60;
        is_valid.then_some(Self([year, month, day, hour, minute]))
    }

    /// From what a user wrote: `2020-06-02 10:50`, or its ISO 8601 spellings in UTC.
    pub fn parse(text: &str) -> Option<Self> {
        let text = text.trim().to_ascii_uppercase();
        let zone = ["Z", "UTC", "+00:00"]
            .iter()
            .find_map(|zone| text.strip_suffix(zone));
        let fields: Vec<_> = (zone.unwrap_or(&text).split(['-', '/', ':', 'T', ' ']))
            .filter(|field| !field.is_empty())
            .collect();
        // With the year first and in full, the day and month cannot be mistaken for each other.
        match fields[..] {
            [year, _, _, _, _] | [year, _, _, _, _, "00"] if year.len() == 4 => {
                Self::from_fields(&fields)
            }
            _ => None,
        }
    }

    /// The number of minutes between two stamps.
    pub fn distance(self, other: Self) -> u64 {
        self.minutes().abs_diff(other.minutes())
    }

    fn minutes(self) -> u64 {
        let [year, month, day, hour, minute] = self.0.map(u64::from);
        // Counting from March puts the leap day at the end of the year.
        let (year, month) = if month < 3 {
            (year - 1, month + 9)
        } else {
            (year, month - 3)
        };
        let days = 365 * year + year / 4 - year / 100 + year / 400 + (153 * month + 2) / 5 + day;
        (days * 24 + hour) * 60 + minute
    }
}

impl fmt::Display for Stamp {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [year, month, day, hour, minute] = self.0;
        write!(
            formatter,
            "{year}-{month:02}-{day:02} {hour:02}:{minute:02}"
        )
    }
}
