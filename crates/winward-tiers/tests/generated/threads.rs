//! A cluster whose processes are threads.

use std::sync::Mutex;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::time::Duration;

use winward_tiers::Cluster;

#[derive(Debug)]
pub struct Rank {
    rank: usize,
    to: Vec<Sender<Vec<u8>>>,
    from: Mutex<Vec<Receiver<Vec<u8>>>>,
}

pub fn cluster(ranks: usize) -> Vec<Rank> {
    let mut all: Vec<Rank> = (0..ranks).map(|rank| Rank { rank, to: Vec::new(), from: Mutex::default() }).collect();
    for (sender, receiver) in (0..ranks).flat_map(|sender| (0..ranks).map(move |receiver| (sender, receiver))) {
        let (to, from) = channel();
        all[sender].to.push(to);
        all[receiver].from.get_mut().unwrap().push(from);
    }
    all
}

impl Cluster for Rank {
    fn rank(&self) -> usize {
        self.rank
    }

    fn ranks(&self) -> usize {
        self.to.len()
    }

    fn exchange(&self, messages: Vec<Vec<u8>>) -> Vec<Vec<u8>> {
        self.to.iter().zip(messages).for_each(|(to, message)| to.send(message).unwrap());
        // A rank that has panicked would otherwise leave the test hanging.
        self.from.lock().unwrap().iter().map(|from| from.recv_timeout(Duration::from_secs(120)).unwrap()).collect()
    }
}
