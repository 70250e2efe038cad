//! How much memory a job may use when nobody says.

use sysinfo::System;

/// Three quarters of what the machine, its container and the process's own limits leave free.
pub(crate) fn default_memory() -> usize {
    /// For a system that does not say.
    const FALLBACK: u64 = 2 << 30;
    let Ok(mut system) = System::new() else { return FALLBACK as usize / 4 * 3 };
    system.refresh_memory();
    let free = Some(system.available_memory()).filter(|&bytes| bytes > 0).unwrap_or(FALLBACK);
    // A container's own "free" counts the file cache as used, though that is given back on demand.
    let in_container = system.cgroup_limits().map(|limits| limits.total_memory.saturating_sub(limits.rss));
    let least = in_container.into_iter().chain(process_limit()).fold(free, u64::min);
    usize::try_from(least / 4 * 3).unwrap_or(usize::MAX / 2)
}

/// Such a limit counts address space, of which stacks and the allocator reserve much that they never use.
#[cfg(unix)]
fn process_limit() -> Option<u64> {
    [rlimit::Resource::AS, rlimit::Resource::DATA]
        .iter()
        .filter_map(|limit| limit.get_soft().ok())
        .min()
        .map(|bytes| bytes / 2)
}

#[cfg(not(unix))]
fn process_limit() -> Option<u64> {
    None
}
