//! The choice of instruction set, made once at run time.

use std::sync::OnceLock;

use fearless_simd::Level;

/// The widest instruction set that this processor has.
pub(crate) fn level() -> Level {
    static LEVEL: OnceLock<Level> = OnceLock::new();
    *LEVEL.get_or_init(Level::new)
}

/// The instruction set that the kernels run on: `"avx512"`, `"avx2"`, `"sse4.2"`, `"sse2"`,
/// `"neon"`, `"simd128"` or `"scalar"`.
pub fn simd_name() -> &'static str {
    // A build can turn levels off, so ask the dispatcher rather than the processor.
    match fearless_simd::dispatch!(level(), simd => fearless_simd::Simd::level(simd)) {
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        Level::Avx512(_) => "avx512",
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        Level::Avx2(_) => "avx2",
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        Level::Sse4_2(_) => "sse4.2",
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        Level::Sse2(_) => "sse2",
        #[cfg(target_arch = "aarch64")]
        Level::Neon(_) => "neon",
        #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
        Level::WasmSimd128(_) => "simd128",
        _ => "scalar",
    }
}

/// Asks for the memory at an address to be brought into the cache. Any address will do.
#[inline(always)]
pub(crate) fn prefetch(_address: *const f32) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 has the instruction, which is a hint that reads nothing and never faults.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T1, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T1>(_address.cast());
    }
}

/// Every instruction set that this processor can run, so that one test covers them all.
#[cfg(test)]
pub(crate) fn available_levels() -> Vec<Level> {
    let best = level();
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    let others = [
        best.as_avx512().and(best.as_avx2()).map(Level::Avx2),
        best.as_avx2().and(best.as_sse4_2()).map(Level::Sse4_2),
        best.as_sse4_2().and(best.as_sse2()).map(Level::Sse2),
    ];
    #[cfg(not(any(target_arch = "x86", target_arch = "x86_64")))]
    let others = [None];
    std::iter::once(best)
        .chain(others.into_iter().flatten())
        .collect()
}
