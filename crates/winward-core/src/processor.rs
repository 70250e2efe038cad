//! What the processor offers beyond portable code.

/// Starts loading `slice[index]` into the cache, so that many misses overlap. An index out of range does no harm.
#[inline(always)]
#[allow(unsafe_code, reason = "a vector instruction")]
pub fn prefetch<T>(slice: &[T], index: usize) {
    let address = slice.as_ptr().wrapping_add(index);
    #[cfg(target_arch = "x86_64")]
    // SAFETY: SSE is part of x86-64, and a prefetch never faults, whatever the address.
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(address.cast());
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = address;
}

/// Runs `kernel` with wide vectors and the instructions that count and shift bits, where the processor has them. Only
/// inlined code gains, so the closure and what it calls should be `#[inline(always)]`.
#[inline(always)]
#[allow(unsafe_code, reason = "a vector kernel")]
pub fn accelerated<T>(kernel: impl FnOnce() -> T) -> T {
    #[cfg(target_arch = "x86_64")]
    {
        #[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
        fn with_features<T>(kernel: impl FnOnce() -> T) -> T {
            kernel()
        }
        let has_features = is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("bmi2")
            && is_x86_feature_detected!("popcnt");
        if has_features {
            // SAFETY: the processor has just been found to have each feature that the function enables.
            return unsafe { with_features(kernel) };
        }
    }
    kernel()
}
