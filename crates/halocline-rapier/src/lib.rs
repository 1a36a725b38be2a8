//! Halocline's water for Rapier bodies.
