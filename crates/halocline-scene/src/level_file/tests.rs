use super::Quantity;
use crate::InputError;

fn parse(text: &str, column: Option<&str>) -> Result<Vec<[f64; 2]>, InputError> {
    super::parse(text, Quantity::Level, column)
}

#[test]
fn a_flow_takes_its_unit_from_its_heading() {
    for (unit, flow) in [("m3/s", 60.0), ("l/s", 0.06), ("m³/min", 1.0)] {
        let text = format!("time (h),flow ({unit})\n0,0\n1,60");
        assert_eq!(
            super::parse(&text, Quantity::Flow, None).unwrap()[1],
            [3600.0, flow]
        );
    }
}

const CLEAN: [[f64; 2]; 3] = [[0.0, 0.0], [0.5, -0.25], [1200.0, 1.5]];

#[test]
fn every_form_of_a_table_reads_as_its_clean_twin() {
    for text in [
        "0,0\n0.5,-0.25\n1200,1.5",
        "time,level\n0, 0\n0.5, -0.25\n1200, 1.5\n",
        "time(s)     water surface(m)\n0.0E+00\t0\n5.0E-01\t-2.5D-01\n1.2E+03\t1.5\n",
        "  0   0\n  0.5  −0.25\n  1200  +1.5\n",
        "Zeit;Pegel\n0;0\n0,5;-0,25\n1.200;1,5\n",
        "0 0\n0,5 -0,25\n1200 1,5\n",
        "0\t0\n0,5\t-0,25\n1 200\t1,5\n",
        "\"t\",\"h\"\n\"0\",\"0\"\n\"0,5\",\"-0,25\"\n\"1200\",\"1,5\"\n",
        "t,level\n0,0\n0.5,-0.25\n\"1,200\",1.5\n",
        "Gauge 5, run 2,,\n\nTIME,LEVEL,\n,,\n0,0,\n\n0.5,-0.25,\n# paused\n1200,1.5,\n,,\n",
        "Tank test 3 of 12\nt eta\n0 0\n0.5 -0.25\n1200 1.5\n",
        "Gauge 5\n0 0\n0.5 -0.25\n1200 1.5\n",
        "level,time\n0,0\n-0.25,0.5\n1.5,1200\n",
        ",time,level\n0,0,0\n1,0.5,-0.25\n2,1200,1.5\n",
        "time,level,note\n0,0,start\n0.5,-0.25,\n1200,1.5,end\n",
        "time (ms),level (cm)\n0,0\n500,-25\n1200000,150\n",
        "# time [ms]  level [mm]\n0 0\n500 -250\n1200000 1500\n",
        "time;level\nms;cm\n0;0\n500;-25\n1200000;150\n",
    ] {
        assert_eq!(parse(text, None).as_deref(), Ok(&CLEAN[..]), "{text}");
    }
}

#[test]
fn a_column_is_chosen_by_name_or_number() {
    let text = "time,ch5(cm),ch7(cm)\n0,1,2\n1,3,50\n";
    for name in ["CH7", "ch7(cm)", "3"] {
        assert_eq!(parse(text, Some(name)).unwrap(), [[0.0, 0.02], [1.0, 0.5]]);
    }
    for column in [None, Some("ch9")] {
        let error = parse(text, column).unwrap_err().to_string();
        assert!(error.contains("\"ch5(cm)\", \"ch7(cm)\""), "{error}");
    }
}

#[test]
fn a_bad_table_is_refused_at_its_line() {
    for (text, line, words) in [
        ("t,h\n0,0\n2,1\n\n1,0\n", 5, "1 s is out of order"),
        ("0,0\n1,1\n1,2\n", 3, "after 1 s, at line 2"),
        ("0,0\n1,nan\n2,0\n", 2, "the level is \"nan\""),
        ("t,h\n0,nan\n1,0\n2,0\n", 2, "the level is \"nan\""),
        ("t,h\n#N/A,0\n1,0\n2,0\n", 2, "the time is \"#N/A\""),
        ("t,h\n,0\n1,0\n2,0\n", 2, "no time"),
        ("t,h,q\n0,n/a,5\n1,0,5\n", 2, "the level is \"n/a\""),
        ("0,0\n1,1\n2", 3, "no level"),
        ("0,0\n1,1\nend,1\n", 3, "the time is \"end\""),
        ("0,0\n0,5,1,5\n1,1\n", 2, "decimal commas"),
        ("0,0,1,5\n0,5,1,5\n", 1, "decimal commas"),
        ("0;1,250\n1;1,500\n", 1, "decimals or thousands"),
        ("time,level\n0,0\n", 2, "only one row"),
        ("time,level\n", 1, "no row holds"),
    ] {
        let error = parse(text, None).unwrap_err();
        assert_eq!(error.line(), Some(line), "{error}");
        assert!(error.to_string().contains(words), "{error}");
    }
    assert!(parse("\n", None).unwrap_err().message().contains("empty"));
}
