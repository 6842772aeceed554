//! The choice of instruction set at run time.

/// Evaluates `$body` with `$simd` bound to the best of AVX-512, AVX2 and NEON that this CPU has, or else to the target's
/// baseline. Whatever is to use those instructions must be inlined into `$body`. An `else` part stands in for
/// `$body` on x86-64 CPUs without AVX2, which are too rare to be worth many specialised copies.
macro_rules! with_simd {
    ($simd:ident => $body:expr) => {
        with_simd!($simd => $body, else $body)
    };
    ($simd:ident => $body:expr, else $plain:expr) => {{
        let level = fearless_simd::Level::new();
        // Each level is another copy of the search, so the ones between SSE2 and AVX2 are left out.
        #[cfg(target_arch = "x86_64")]
        let result = match (level.as_avx512(), level.as_avx2(), level.as_sse2().expect("x86-64 has SSE2")) {
            (Some($simd), _, _) => fearless_simd::Simd::vectorize($simd, #[inline(always)] || $body),
            (_, Some($simd), _) => fearless_simd::Simd::vectorize($simd, #[inline(always)] || $body),
            (_, _, $simd) => $plain,
        };
        #[cfg(not(target_arch = "x86_64"))]
        let result = fearless_simd::dispatch!(level, $simd => $body);
        result
    }};
}

pub(crate) use with_simd;

/// The widest vector instructions that searches use on this CPU.
pub fn simd_name() -> &'static str {
    let level = fearless_simd::Level::new();
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    let sets = [
        ("AVX-512", level.as_avx512().is_some()),
        ("AVX2", level.as_avx2().is_some()),
        ("SSE", level.as_sse2().is_some()),
    ];
    #[cfg(target_arch = "aarch64")]
    let sets = [("NEON", level.as_neon().is_some())];
    #[cfg(not(any(target_arch = "x86", target_arch = "x86_64", target_arch = "aarch64")))]
    let sets = [("vector instructions", !level.is_fallback())];
    sets.into_iter().find(|&(_, present)| present).map_or("no vector instructions", |(name, _)| name)
}

/// Whether [`with_simd`] takes its first part on this CPU.
pub(crate) fn is_specialised() -> bool {
    with_simd!(_simd => true, else false)
}
