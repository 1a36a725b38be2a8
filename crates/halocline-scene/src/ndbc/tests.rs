use std::fs;
use std::path::PathBuf;

use halocline::BandDirection;

use super::*;

const REAL_TIME: &str = "\
#YY  MM DD hh mm Sep_Freq  < spec_1 (freq_1) spec_2 (freq_2) spec_3 (freq_3) ... >
2021 03 01 00 50 9.999 0.000 (0.100) 1.500 (0.200) 0.750 (0.300) 0.250 (0.400) 
2021 02 28 23 50 0.150 0.000 (0.100) 2.000 (0.200) 0.375 (0.300) 0.125 (0.400) 
2021 02 28 22 50 0.150 0.000 (0.100) 999.00 (0.200) 0.500 (0.300) 0.250 (0.400) 
2021 02 28 20 50 MM 0.000 (0.100) 4.000 (0.200) 0.500 (0.300) 0.250 (0.400) 
";
const HISTORICAL: &str = "\
#YY  MM DD hh mm  .1000  .2000  .3000  .4000
2021 02 28 23 50   0.00   2.00  0.375  0.125
2021 03 01 00 50   0.00   1.50   0.75   0.25
";
const TIME: Option<&str> = Some("2021-02-28 23:50");
const DENSITIES: [f64; 4] = [0.0, 2.0, 0.375, 0.125];

/// A folder of files, which the first of them is read from.
struct Station(PathBuf, PathBuf);

impl Station {
    fn new(files: &[(&str, &str)]) -> Self {
        let name = format!(
            "halocline-ndbc-{}-{:?}",
            std::process::id(),
            std::thread::current().id()
        );
        let folder = std::env::temp_dir().join(name);
        fs::create_dir_all(&folder).unwrap();
        for (name, text) in files {
            fs::write(folder.join(name), text).unwrap();
        }
        Self(folder.join(files[0].0), folder)
    }
}

impl Drop for Station {
    fn drop(&mut self) {
        fs::remove_dir_all(&self.1).unwrap();
    }
}

fn read(files: &[(&str, &str)], record: Option<&str>) -> Result<BuoyRecord, InputError> {
    read_ndbc(&Station::new(files).0, record)
}

fn refusal(text: &str, record: Option<&str>) -> String {
    read(&[("buoy.txt", text)], record).unwrap_err().to_string()
}

fn real_time_row(values: [&str; 4]) -> String {
    let [a, b, c, d] = values;
    format!("2021 02 28 23 50 {a} (0.100) {b} (0.200) {c} (0.300) {d} (0.400)\n")
}

fn historical_row(values: &str) -> String {
    format!("#YY MM DD hh mm .1000 .2000 .3000 .4000\n2021 02 28 23 50 {values}\n")
}

#[track_caller]
fn assert_says(message: &str, parts: &[&str]) {
    for part in parts {
        assert!(message.contains(part), "{part:?} is not in {message:?}");
    }
}

#[test]
fn both_layouts_give_the_same_spectrum() {
    for text in [REAL_TIME, HISTORICAL] {
        let record = read(&[("buoy.txt", text)], TIME).unwrap();
        assert_eq!(record.time(), "2021-02-28 23:50");
        assert_eq!(record.spectrum().frequencies(), [0.1, 0.2, 0.3, 0.4]);
        assert_eq!(record.spectrum().densities(), DENSITIES);
        assert!((record.spectrum().significant_height() - 2.0).abs() < 1e-12);
        assert_eq!(record.spectrum().mean_direction(), None);
        assert!(record.warnings().is_empty());
    }
}

#[test]
fn older_files_have_short_years_and_no_minutes() {
    let text = "YY MM DD hh .100 .200\n96 01 31 05 1.00 99.00\n";
    let record = read(&[("buoy.txt", text)], None).unwrap();
    assert_eq!(record.time(), "1996-01-31 05:00");
    assert_eq!(record.spectrum().densities(), [1.0, 99.0]);
}

#[test]
fn files_that_went_through_a_spreadsheet_read_as_their_clean_twins() {
    for clean in [REAL_TIME, HISTORICAL] {
        let joined = |between: &str, quote: &str, point: &str| {
            let cell = |cell: &str| format!("{quote}{}{quote}", cell.replace('.', point));
            let line = |line: &str| {
                line.split_whitespace()
                    .map(cell)
                    .collect::<Vec<_>>()
                    .join(between)
                    + "\r\n"
            };
            clean.lines().map(line).collect::<String>()
        };
        for twin in [
            joined(",", "", "."),
            joined(", ", "", "."),
            joined(";", "", ","),
            joined("\t", "", ","),
            joined(" ", "", ","),
            joined(",", "\"", ","),
            joined(",", "", ".").replace('(', "-").replace(')', ""),
            format!(
                "\u{FEFF}Station 1, spring 2021\n\n{}",
                clean.replace('\n', "\n;;;\n")
            ),
            clean.replace("#YY", "# yy").replace(" 02 ", " 2 "),
            clean.trim_end().to_owned(),
        ] {
            let record = read(&[("buoy.csv", &twin)], TIME).unwrap();
            assert_eq!(record.spectrum().densities(), DENSITIES, "{twin}");
            assert_eq!(
                record.spectrum().frequencies(),
                [0.1, 0.2, 0.3, 0.4],
                "{twin}"
            );
            assert!(record.warnings().is_empty(), "{twin}");
        }
    }
}

#[test]
fn directions_become_where_waves_go_to_with_x_east_and_y_north() {
    let real_time = [
        ["999.0", "0.0", "90.0", "270.0"],
        ["999.00", "0.80", "0.50", "1.00"],
        ["999.0", "10.0", "90.0", "270.0"],
        ["999.00", "0.60", "0.25", "0.00"],
    ]
    .map(real_time_row);
    let historical = [
        "999 0 90 270",
        "999 80 50 100",
        "999 10 90 270",
        "999 60 25 0",
    ]
    .map(historical_row);
    let band = |mean: f64, r1, principal: f64, r2| {
        Some(
            BandDirection::new(mean.to_radians())
                .with_first_moment(r1)
                .with_second_moment(principal.to_radians(), r2),
        )
    };
    let expected = [
        None,
        band(270.0, 0.8, 260.0, 0.6),
        band(180.0, 0.5, 180.0, 0.25),
        band(0.0, 1.0, 0.0, 0.0),
    ];
    for (density, companions, names) in [
        (
            REAL_TIME,
            &real_time,
            [
                "Abc12.DATA_SPEC",
                "abc12.swdir",
                "ABC12.SWR1",
                "abc12.SwDir2",
                "abc12.swr2",
            ],
        ),
        (
            REAL_TIME,
            &real_time,
            [
                "a.data_spec.txt",
                "a.swdir.txt",
                "a.swr1.txt",
                "a.swdir2.txt",
                "a.swr2.txt",
            ],
        ),
        (
            HISTORICAL,
            &historical,
            [
                "12345W2021.TXT",
                "12345d2021.txt",
                "12345J2021.txt",
                "12345i2021.txt",
                "12345k2021.txt",
            ],
        ),
    ] {
        let texts = [density]
            .into_iter()
            .chain(companions.iter().map(String::as_str));
        let record = read(&names.into_iter().zip(texts).collect::<Vec<_>>(), TIME).unwrap();
        assert_eq!(record.spectrum().directions(), expected);
        assert_eq!(record.warnings(), [""; 0]);
    }
}

#[test]
fn gaps_in_the_directions_are_reported() {
    let mean = real_time_row(["999.0", "0.0", "999.0", "0.0"]);
    let files = [("a.data_spec", REAL_TIME), ("a.swdir", &mean)];
    let record = read(&files, TIME).unwrap();
    assert_says(
        &record.warnings()[0],
        &["a.swdir", "1 of the bands", "0.3 Hz"],
    );
    assert_says(&record.warnings()[1], &["a.swr1 is not beside"]);
    assert!((record.spectrum().mean_direction().unwrap().to_degrees() + 90.0).abs() < 1e-9);

    let record = read(&files, Some("latest")).unwrap();
    assert_says(
        &record.warnings()[0],
        &["a.swdir has no record 2021-03-01 00:50"],
    );
    assert_eq!(record.spectrum().mean_direction(), None);
}

#[test]
fn a_wrong_directional_file_is_refused() {
    for (text, fault) in [
        (real_time_row(["0", "400", "0", "0"]), "holds 400"),
        (
            real_time_row(["0"; 4]).replace("0.300", "0.350"),
            "other frequencies",
        ),
    ] {
        let error = read(&[("a.data_spec", REAL_TIME), ("a.swdir", &text)], TIME).unwrap_err();
        assert_says(&error.to_string(), &["a.swdir:1:", fault]);
    }
}

#[test]
fn a_record_can_be_spelt_in_several_ways_but_never_guessed() {
    for spelling in [
        "2021-02-28T23:50:00Z",
        "2021/2/28 23:50 UTC",
        " 2021 02 28 23 50 ",
    ] {
        assert_eq!(
            read(&[("b", REAL_TIME)], Some(spelling))
                .unwrap()
                .spectrum()
                .densities(),
            DENSITIES
        );
    }
    for spelling in [
        "01/03/2021 00:50",
        "2021-03-01",
        "2021-03-01T00:50:00-05:00",
        "2021-13-01 00:50",
        "",
    ] {
        assert_says(
            &refusal(REAL_TIME, Some(spelling)),
            &["is not a year, month", "\"2021-03-01 00:50\""],
        );
    }
    assert_says(
        &refusal(REAL_TIME, None),
        &["4 records", "from 2021-02-28 20:50 to 2021-03-01 00:50"],
    );
}

#[test]
fn an_absent_record_is_refused_with_the_nearest_usable_ones() {
    let message = refusal(REAL_TIME, Some("2021-03-01 00:10"));
    assert_says(
        &message,
        &[
            "no record 2021-03-01 00:10",
            "\"2021-02-28 23:50\" and \"2021-03-01 00:50\"",
        ],
    );
    let message = refusal(REAL_TIME, Some("2021-02-28 22:10"));
    assert_says(&message, &["\"2021-02-28 20:50\" and \"2021-02-28 23:50\""]);
}

#[test]
fn missing_and_impossible_densities_are_refused() {
    let message = refusal(REAL_TIME, Some("2021-02-28 22:50"));
    assert_says(
        &message,
        &[
            "buoy.txt:4:",
            "missing-value mark",
            "0.2 Hz",
            "2021-02-28 23:50",
        ],
    );
    for (values, fault) in [
        ("0 MM 1 1", "missing-value mark"),
        ("0 nan 1 1", "missing-value mark"),
        ("99.00 99.00 99.00 99.00", "missing-value mark"),
        ("0 -0.5 1 1", "-0.5"),
        ("0 0 0 0", "not all zero"),
        ("0 1.O 1 1", "\"1.O\" is not a number"),
        ("0 inf 1 1", "\"inf\" is not a number"),
        ("0 1 1 1 1", "5 values"),
    ] {
        assert_says(
            &refusal(&historical_row(values), None),
            &["buoy.txt:2:", fault],
        );
    }
    let twice = format!("{HISTORICAL}2021 02 28 23 50 1 1 1 1\n");
    assert_says(&refusal(&twice, TIME), &["buoy.txt:4:", "also on line 2"]);
}

#[test]
fn a_file_cut_anywhere_never_gives_another_spectrum() {
    let lone_row = real_time_row(["0.000", "2.000", "0.375", "0.125"]);
    // A cut inside the last number of a historical row leaves a valid row, so that number is short here.
    let historical = HISTORICAL.replace("0.125", "1");
    for text in [REAL_TIME, &lone_row, &historical] {
        let whole = read(&[("b", text)], TIME).unwrap();
        for length in 0..text.len() {
            if let Ok(cut) = read(&[("b", &text[..length])], TIME) {
                assert_eq!(cut.spectrum(), whole.spectrum(), "cut at {length}");
            }
        }
    }
    let cut = &REAL_TIME[..REAL_TIME.len() - 20];
    assert_says(
        &read(&[("b", cut)], TIME).unwrap().warnings()[0],
        &[":5:", "cut short"],
    );
    assert_says(
        &refusal(cut, Some("2021-02-28 20:50")),
        &[":5:", "cut short"],
    );
    assert_says(
        &refusal(cut, Some("2021-02-28 10:50")),
        &["no record", "cut short"],
    );
}

#[test]
fn the_station_s_other_files_are_refused() {
    let summary = "#YY MM DD hh mm WVHT SwH\n#yr mo dy hr mn m m\n2021 02 28 23 50 1.1 1.0\n";
    assert_says(&refusal(summary, TIME), &["summary", "data_spec"]);
    let mean = format!(
        "#YY MM DD hh mm alpha1_1 (freq_1)\n{}",
        real_time_row(["10"; 4])
    );
    assert_says(&refusal(&mean, TIME), &["directions"]);
    let error = read(&[("12345d2021.txt", HISTORICAL)], TIME).unwrap_err();
    assert_says(&error.to_string(), &["directions", "12345w2021.txt"]);
    assert_says(
        &refusal("<html>Not found</html>", TIME),
        &["no buoy records"],
    );
    assert_says(
        &refusal(HISTORICAL.split_once('\n').unwrap().1, TIME),
        &["header"],
    );
}
