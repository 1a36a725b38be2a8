"""Races against the peers: `cargo xtask bench`."""
