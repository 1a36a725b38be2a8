"""Comparisons with measurements and with other programs: `cargo xtask validate`."""
