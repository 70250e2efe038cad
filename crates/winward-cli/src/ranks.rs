//! The ranks of an MPI job, as a [`Cluster`].
//!
//! The first rank runs the command as a single process would, and the others only help with a saved strong solve.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use mpi::Threading;
use mpi::environment::Universe;
use mpi::topology::SimpleCommunicator;
use mpi::traits::{Communicator, CommunicatorCollectives, Destination, Source};
use winward::{Cluster, Options};

use crate::arguments::Common;
use crate::output::complain;

/// Each launcher sets one of these. Without one MPI is not started, which would take a third of a second.
const SIGNS_OF_A_LAUNCHER: [&str; 3] = ["OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "PMIX_RANK"];
/// MPI counts in 31 bits, so a longer message goes in pieces.
const LONGEST_PIECE: usize = 1 << 30;

/// This process's part in the job. Dropping it ends the job.
pub(crate) struct Job {
    world: Arc<World>,
    /// How many ranks share this machine.
    neighbours: usize,
    universe: Universe,
}

#[derive(Debug)]
struct World {
    rank: usize,
    ranks: usize,
    has_exchanged: AtomicBool,
}

impl Job {
    /// Nothing unless a launcher has started this process.
    pub(crate) fn join() -> Option<Self> {
        SIGNS_OF_A_LAUNCHER.into_iter().find_map(std::env::var_os)?;
        // Only the thread that runs the command sends messages.
        let (universe, _) = mpi::initialize_with_threading(Threading::Funneled)?;
        let all = universe.world();
        let world =
            World { rank: all.rank() as usize, ranks: all.size() as usize, has_exchanged: AtomicBool::new(false) };
        Some(Self { world: world.into(), neighbours: all.split_shared(0).size() as usize, universe })
    }

    /// `options` with this rank's share of the machine, where the command line sets no limit.
    fn share(&self, common: &Common, mut options: Options) -> Options {
        if common.memory.is_none() {
            options = options.memory(winward::default_memory() / self.neighbours);
        }
        // A launcher may bind a rank to its own cores, or to all those of a socket, so one thread is the only safe guess.
        if common.threads.is_none() && self.world.ranks > 1 {
            options = options.threads(1);
        }
        options
    }

    /// In the first rank, returns the options to run the command with. Any other helps it, and returns nothing once that is done.
    pub(crate) fn take_part(&self, common: &Common, options: Options) -> Option<Options> {
        let options = self.share(common, options);
        if self.world.rank > 0 {
            options.follow(&*self.world);
            return None;
        }
        Some(options.leading(self.world.clone()))
    }
}

impl Drop for Job {
    fn drop(&mut self) {
        if std::thread::panicking() {
            // The other ranks would wait for ever.
            self.universe.world().abort(101);
        } else if self.world.rank == 0 {
            if self.world.ranks > 1 && !self.world.has_exchanged.load(Relaxed) {
                complain(
                    "note: the first rank worked alone; ranks share only an unfinished solve with --save, of a game with layers",
                );
            }
            winward::dismiss(&*self.world);
        }
    }
}

impl Cluster for World {
    fn rank(&self) -> usize {
        self.rank
    }

    fn ranks(&self) -> usize {
        self.ranks
    }

    fn exchange(&self, messages: Vec<Vec<u8>>) -> Vec<Vec<u8>> {
        self.has_exchanged.store(true, Relaxed);
        let world = SimpleCommunicator::world();
        let lengths: Vec<u64> = messages.iter().map(|message| message.len() as u64).collect();
        let mut expected = vec![0u64; self.ranks];
        world.all_to_all_into(&lengths[..], &mut expected[..]);
        let mut received: Vec<Vec<u8>> = expected.into_iter().map(|len| vec![0; len as usize]).collect();
        // MPI delivers the pieces between two ranks in the order in which they were sent.
        mpi::request::scope(|scope| {
            let mut requests = Vec::new();
            for ((incoming, outgoing), rank) in received.iter_mut().zip(&messages).zip(0..) {
                let other = world.process_at_rank(rank);
                requests
                    .extend(incoming.chunks_mut(LONGEST_PIECE).map(|piece| other.immediate_receive_into(scope, piece)));
                requests.extend(outgoing.chunks(LONGEST_PIECE).map(|piece| other.immediate_send(scope, piece)));
            }
            requests.into_iter().for_each(|request| request.wait_without_status());
        });
        received
    }
}
