//! Vector arithmetic that the solvers share.

pub(crate) mod elementary;
pub(crate) mod simd;

pub use simd::simd_name;
