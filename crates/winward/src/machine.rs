//! What the system says about memory: how much a job may use when nobody says, and how much the process holds.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use sysinfo::{Process, ProcessRefreshKind, ProcessesToUpdate, System};
use web_time::Instant;
use winward_core::Limit;

/// Three quarters of what the machine, the process's control groups and its own limits leave free.
pub fn default_memory() -> usize {
    /// For a system that does not say.
    const FALLBACK: u64 = 2 << 30;
    let Ok(mut system) = System::new() else { return FALLBACK as usize / 4 * 3 };
    system.refresh_memory();
    let free = Some(system.available_memory()).filter(|&bytes| bytes > 0).unwrap_or(FALLBACK);
    // The system knows only the root group, as a container has it. A batch job's limit is on a group further down.
    let groups = [system.cgroup_limits(), this_process(&mut system).and_then(Process::cgroup_limits)];
    // A group's own "free" counts the file cache as used, though that is given back on demand.
    let in_groups = groups.into_iter().flatten().map(|limits| limits.total_memory.saturating_sub(limits.rss));
    let least = in_groups.chain(process_limit()).fold(free, u64::min);
    usize::try_from(least / 4 * 3).unwrap_or(usize::MAX / 2)
}

fn this_process(system: &mut System) -> Option<&Process> {
    let pid = sysinfo::get_current_pid().ok()?;
    let only_memory = ProcessRefreshKind::nothing().without_tasks().with_memory();
    system.refresh_processes_specifics(ProcessesToUpdate::Some(&[pid]), false, only_memory);
    system.process(pid)
}

/// Such a limit counts address space, of which stacks and the allocator reserve much that they never use.
#[cfg(unix)]
fn process_limit() -> Option<u64> {
    let limits = [rlimit::Resource::AS, rlimit::Resource::DATA];
    limits.iter().filter_map(|limit| limit.get_soft().ok()).min().map(|bytes| bytes / 2)
}

#[cfg(not(unix))]
fn process_limit() -> Option<u64> {
    None
}

/// The memory that the process holds now, or 0 where the system does not say.
pub fn resident_bytes() -> usize {
    let bytes = System::new().ok().and_then(|mut system| this_process(&mut system).map(Process::memory));
    usize::try_from(bytes.unwrap_or(0)).unwrap_or(usize::MAX)
}

/// Holds the memory of the whole process against a ceiling.
///
/// Work sets memory aside before it takes it, but by estimates, and small things are not counted. This catches what they
/// miss. Asking the system is slow, so it is asked again only once the room that was left could have been filled.
pub(crate) struct Watch<F> {
    ceiling: F,
    began: Instant,
    /// In nanoseconds since it began.
    next_look: AtomicU64,
}

impl<F: Fn() -> usize> Watch<F> {
    /// No process touches new pages faster.
    const BYTES_PER_NANOSECOND: u64 = 8;
    const SHORTEST_PAUSE: u64 = 1_000_000;

    pub(crate) fn new(ceiling: F) -> Self {
        Self { ceiling, began: Instant::now(), next_look: AtomicU64::new(Self::SHORTEST_PAUSE) }
    }

    pub(crate) fn check(&self) -> Result<(), Limit> {
        let now = self.began.elapsed().as_nanos() as u64;
        if now >= self.next_look.load(Relaxed) {
            let room = (self.ceiling)().checked_sub(resident_bytes()).ok_or(Limit::Memory)?;
            let pause = (room as u64 / Self::BYTES_PER_NANOSECOND).max(Self::SHORTEST_PAUSE);
            self.next_look.store(now.saturating_add(pause), Relaxed);
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    #[test]
    fn a_watch_fails_just_while_the_process_is_over_its_ceiling() {
        let ceiling = AtomicU64::new(1 << 10);
        let watch = Watch::new(|| ceiling.load(Relaxed) as usize);
        std::thread::sleep(Duration::from_millis(2));
        assert_eq!(watch.check(), Err(Limit::Memory));
        ceiling.store(1 << 31, Relaxed);
        assert_eq!(watch.check(), Ok(()));
    }
}
