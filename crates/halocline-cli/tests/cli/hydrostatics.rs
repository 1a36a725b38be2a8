//! `halocline hydrostatics`, against the closed forms for a box.

use serde_json::Value;

use crate::sandbox::{Sandbox, assert_near, assert_says, box_stl};

fn sheet(sandbox: &Sandbox, arguments: &str) -> Value {
    serde_json::from_str(
        &sandbox
            .expect(
                0,
                &format!("hydrostatics {arguments} --json --density 1000"),
            )
            .0,
    )
    .unwrap()
}

#[track_caller]
fn assert_is(value: &Value, expected: f64) {
    assert_near(
        value.as_f64().unwrap(),
        expected,
        1e-6 * expected.abs().max(1.0),
    );
}

#[test]
fn a_box_has_its_textbook_figures_however_it_is_loaded() {
    let sandbox = Sandbox::new();
    sandbox.write("box.stl", box_stl([10.0, 4.0, 3.0], false));
    sandbox.write("mm.stl", box_stl([10e3, 4e3, 3e3], false));
    for arguments in [
        "box.stl --mass 40000 --center-of-mass 5,2,1.2",
        "--center-of-mass 5 2 1.2 box.stl --draft 1",
        "mm.stl --scale 0.001 --mass=4e4 --center-of-mass 1.2",
    ] {
        let sheet = sheet(&sandbox, arguments);
        let (bm, heel) = (16.0 / 12.0, 20_f64.to_radians());
        let gm = 0.5 + bm - 1.2;
        for (key, expected) in [
            ("draft", 1.0),
            ("volume", 40.0),
            ("wetted_area", 68.0),
            ("bm", bm),
            ("gm", gm),
            ("trim", 0.0),
        ] {
            assert_is(&sheet[key], expected);
        }
        assert_is(&sheet["mesh"]["volume"], 120.0);
        assert_is(&sheet["by_draft"][0]["volume"], 12.0);
        assert_is(&sheet["righting_arms"][4]["heel"], 20.0);
        // The wall-sided formula.
        assert_is(
            &sheet["righting_arms"][4]["gz"],
            heel.sin() * (gm + 0.5 * bm * heel.tan().powi(2)),
        );
    }
}

#[test]
fn with_no_options_the_loading_is_stated() {
    let sandbox = Sandbox::new();
    sandbox.write("box.stl", box_stl([10.0, 4.0, 3.0], false));
    let (text, warnings) = sandbox.expect(0, "hydrostatics box.stl");
    assert_says(
        &text,
        &[
            "assumed half-way",
            "998.2",
            "1.5000 m",
            "60.000 m³",
            "GM, transverse",
            "GZ (m)",
            "By draft",
        ],
    );
    assert_eq!(warnings, "");
}

#[test]
fn a_real_ship_is_not_taken_for_millimetres() {
    let sandbox = Sandbox::new();
    sandbox.write("ship.stl", box_stl([400.0, 59.0, 33.0], false));
    assert_is(&sheet(&sandbox, "ship.stl --mass 236e6")["draft"], 10.0);
    assert_eq!(
        sheet(&sandbox, "ship.stl")["warnings"],
        serde_json::json!([])
    );
    assert_says(
        &sandbox.expect(2, "hydrostatics ship.stl --mass 0.4").1,
        &["--scale 0.001"],
    );
}

#[test]
fn impossible_loadings_are_refused() {
    let sandbox = Sandbox::new();
    sandbox.write("box.stl", box_stl([10.0, 4.0, 3.0], false));
    for (options, piece) in [
        ("--mass 1e6", "sink"),
        ("--mass -5", "above zero"),
        ("--mass nan", "finite"),
        ("--draft 7", "3.0000"),
        ("--draft 1 --mass 5", "cannot be used with"),
        ("--scale 0", "above zero"),
        ("--center-of-mass -1,2", "three"),
    ] {
        assert_says(
            &sandbox
                .expect(2, &format!("hydrostatics box.stl {options}"))
                .1,
            &[piece],
        );
    }
}
