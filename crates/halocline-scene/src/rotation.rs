//! Quaternions `[w, x, y, z]`, and the roll, pitch and yaw that scenes and reports use.
//!
//! A body rolls about x, then pitches about y and then yaws about z, all fixed axes.

use glam::{DQuat, EulerRot};

pub(crate) fn from_degrees([roll, pitch, yaw]: [f64; 3]) -> [f64; 4] {
    let turn = DQuat::from_euler(
        EulerRot::ZYX,
        yaw.to_radians(),
        pitch.to_radians(),
        roll.to_radians(),
    );
    [turn.w, turn.x, turn.y, turn.z]
}

pub(crate) fn to_degrees([w, x, y, z]: [f64; 4]) -> [f64; 3] {
    let (yaw, pitch, roll) = DQuat::from_xyzw(x, y, z, w)
        .normalize()
        .to_euler(EulerRot::ZYX);
    [roll, pitch, yaw].map(f64::to_degrees)
}

pub(crate) fn rotate([w, x, y, z]: [f64; 4], vector: [f64; 3]) -> [f64; 3] {
    (DQuat::from_xyzw(x, y, z, w).normalize() * glam::DVec3::from(vector)).into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn roll_comes_first_and_yaw_last() {
        let is_near =
            |a: [f64; 3], b: [f64; 3]| (0..3).all(|axis| (a[axis] - b[axis]).abs() < 1e-12);
        let turn = from_degrees([90.0, 0.0, 90.0]);
        assert!(is_near(rotate(turn, [1.0, 0.0, 0.0]), [0.0, 1.0, 0.0]));
        assert!(is_near(rotate(turn, [0.0, 1.0, 0.0]), [0.0, 0.0, 1.0]));
        assert!(is_near(
            to_degrees(from_degrees([20.0, -35.0, 170.0])),
            [20.0, -35.0, 170.0]
        ));
    }
}
