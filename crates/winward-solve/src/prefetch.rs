//! Asks the processor to fetch memory early, so that many cache misses overlap.

/// Starts loading `slice[index]` into the cache. An index out of range does no harm.
#[inline(always)]
#[allow(unsafe_code, reason = "a vector instruction")]
pub(crate) fn prefetch<T>(slice: &[T], index: usize) {
    let address = slice.as_ptr().wrapping_add(index);
    #[cfg(target_arch = "x86_64")]
    // SAFETY: SSE is part of x86-64, and a prefetch never faults, whatever the address.
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(address.cast());
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = address;
}
