//! Zeroed words for a table, which threads share.
//!
//! A large table is read at random, so most reads would miss the cache of page addresses too. Linux is asked for large pages,
//! which only a mapping of its own can be.

use std::sync::atomic::AtomicU64;

use winward_core::Limit;

#[cfg(target_os = "linux")]
pub(super) struct Words {
    /// The address of the mapping, taken while that was borrowed uniquely. The words are reached through it alone.
    first: std::sync::atomic::AtomicPtr<AtomicU64>,
    len: usize,
    _mapping: memmap2::MmapMut,
}

#[cfg(target_os = "linux")]
impl Words {
    pub(super) fn new(len: usize) -> Result<Self, Limit> {
        let mut mapping = memmap2::MmapMut::map_anon(8 * len).map_err(|_| Limit::Memory)?;
        // Without large pages the table is only slower.
        let _ = mapping.advise(memmap2::Advice::HugePage);
        Ok(Self { first: mapping.as_mut_ptr().cast::<AtomicU64>().into(), len, _mapping: mapping })
    }

    #[inline(always)]
    #[allow(unsafe_code, reason = "a mapping")]
    pub(super) fn all(&self) -> &[AtomicU64] {
        // SAFETY: the mapping is aligned to a page, has `8 * len` bytes that began as zeros, and lives as long as `self`.
        // Nothing reads or writes it but through this slice of atomics.
        unsafe { std::slice::from_raw_parts(self.first.load(std::sync::atomic::Ordering::Relaxed), self.len) }
    }
}

#[cfg(not(target_os = "linux"))]
pub(super) struct Words(Vec<AtomicU64>);

#[cfg(not(target_os = "linux"))]
impl Words {
    pub(super) fn new(len: usize) -> Result<Self, Limit> {
        let mut words = Vec::new();
        words.try_reserve_exact(len).map_err(|_| Limit::Memory)?;
        words.resize_with(len, AtomicU64::default);
        Ok(Self(words))
    }

    #[inline(always)]
    pub(super) fn all(&self) -> &[AtomicU64] {
        &self.0
    }
}
