//! The two things that processes send each other in bulk: new positions on the way down, and solved pages on the way up.

use winward_core::Halt;

use super::garbled;
use crate::backward::Worker;
use crate::set::{Block, Run, Source};
use crate::solver::Solver;
use crate::wire::{Input, Output};

/// Each process offers this many of its names for each process, from which the ranges are chosen.
const NAMES_FOR_A_RANK: usize = 64;
/// But no more than these in all.
const MOST_NAMES: usize = 4096;
/// The most bytes of new positions that a process sends at a time.
const BYTES_IN_A_ROUND: usize = 256 << 20;

/// The first name of a range, and the first after it. There is none at an end of all names.
type Bounds = [Option<Vec<u64>>; 2];

impl Solver<'_> {
    fn read_block(&self, input: &mut Input<'_>) -> Result<Block, Halt> {
        let space = &self.space;
        let bytes = input.bytes().ok_or_else(garbled)?;
        Block::from_bytes(bytes, space.words, space.paging(), &|_| true, space.budget)?.ok_or_else(garbled)
    }

    /// Cuts the names of a new tier into a range for each process, and trades `runs` for the blocks that touch this one's.
    pub(crate) fn deal_out(&self, runs: Vec<Run>) -> Result<(Vec<Run>, Bounds), Halt> {
        let (space, ranks, rank) = (&self.space, self.team.ranks(), self.team.rank());
        if self.team.is_alone() {
            return Ok((runs, [None, None]));
        }
        let cuts = self.choose_cuts(&runs)?;
        let bounds = |rank: usize| [rank.checked_sub(1), Some(rank)].map(|at| cuts.get(at?).map(Vec::as_slice));
        // For each other process, the blocks that it is still to get, last first: each by its run and its place there.
        let due_to = |other: usize| {
            let [start, end] = bounds(other);
            let blocks =
                runs.iter().enumerate().flat_map(|(at, run)| run.between(start, end).map(move |own| (at, own)));
            if other == rank { Vec::new() } else { blocks.rev().collect() }
        };
        let mut due: Vec<Vec<(usize, usize)>> = (0..ranks).map(due_to).collect();
        let for_each = (space.allowance(BYTES_IN_A_ROUND.min(space.sizes.resident)) / ranks).max(1);
        let mut received = Vec::new();
        loop {
            let mut messages = Vec::new();
            for blocks in &mut due {
                let mut message = Output::default();
                while message.0.len() < for_each
                    && let Some((run, block)) = blocks.pop()
                {
                    message.size(run);
                    message.bytes(&runs[run].block(space, block)?.to_bytes());
                }
                messages.push(message.0);
            }
            for message in self.team.exchange(messages)? {
                let (mut input, mut blocks) = (Input(&message), Vec::new());
                while let Some(run) = input.size() {
                    blocks.push((run, self.read_block(&mut input)?));
                }
                while let Some(&(last, _)) = blocks.last() {
                    let of_one_run = blocks.split_off(blocks.partition_point(|&(run, _)| run < last));
                    received.push(self.shelf.keep(space, of_one_run.into_iter().map(|(_, block)| block).collect())?);
                }
            }
            let has_more = due.iter().any(|blocks| !blocks.is_empty());
            if !self.team.gather(&[has_more.into()])?.concat().contains(&1) {
                let own = bounds(rank).map(|bound| bound.map(<[u64]>::to_vec));
                return Ok((runs.iter().cloned().chain(received).collect(), own));
            }
        }
    }

    /// The first name of each range but the first, such that the ranges have about as many of the positions in all runs.
    fn choose_cuts(&self, runs: &[Run]) -> Result<Vec<Vec<u64>>, Halt> {
        let (words, ranks) = (self.space.words, self.team.ranks());
        let weighted =
            |run| (0..Run::blocks(run)).map(move |block| (run.first_name(block), run.block_len(block) as u64));
        let mut own: Vec<(&[u64], u64)> = runs.iter().flat_map(weighted).collect();
        own.sort_unstable();
        let mut offer = Vec::new();
        for some in own.chunks(own.len().div_ceil((NAMES_FOR_A_RANK * ranks).min(MOST_NAMES)).max(1)) {
            offer.extend(some[some.len() / 2].0);
            offer.push(some.iter().map(|(_, weight)| weight).sum());
        }
        let offers = self.team.gather(&offer)?.concat();
        let mut all: Vec<&[u64]> = offers.chunks_exact(words + 1).collect();
        all.sort_unstable();
        let total: u128 = all.iter().map(|entry| u128::from(entry[words])).sum();
        let (mut cuts, mut before) = (Vec::new(), 0);
        for entry in &all {
            cuts.resize((before * ranks as u128 / total) as usize, entry[..words].to_vec());
            before += u128::from(entry[words]);
        }
        cuts.resize(ranks - 1, all.last().map_or(vec![0; words], |last| last[..words].to_vec()));
        Ok(cuts)
    }

    /// Gets the pages that `workers` lack, and supplies those that other processes do. Returns whether any `has_more` to solve.
    pub(crate) fn trade_pages(&self, sources: &[Source], workers: &mut [Worker], has_more: bool) -> Result<bool, Halt> {
        let (space, ranks) = (&self.space, self.team.ranks());
        if self.team.is_alone() {
            return Ok(has_more);
        }
        let shares: Vec<Vec<usize>> = sources.iter().map(|source| source.run.shares(ranks)).collect();
        let mut requests: Vec<Output> = (0..ranks).map(|_| Output(vec![has_more.into()])).collect();
        let mut asked: Vec<Vec<_>> = (0..ranks).map(|_| Vec::new()).collect();
        for (at, worker) in workers.iter_mut().enumerate() {
            for want in worker.lacking.drain(..) {
                let owner = shares[want.source].partition_point(|&start| start <= want.block) - 1;
                requests[owner].size(want.source);
                requests[owner].size(want.block);
                requests[owner].numbers(worker.judge.lookups.names(&want));
                asked[owner].push((at, want));
            }
        }
        let requests = self.team.exchange(requests.into_iter().map(|request| request.0).collect())?;
        if requests.iter().all(|request| request.first() == Some(&0)) {
            return Ok(false);
        }

        let mut wanted = Vec::new();
        for (rank, request) in requests.iter().enumerate() {
            let mut input = Input(request.get(1..).unwrap_or_default());
            while let Some(source) = input.size() {
                let (block, names) = input.size().zip(input.numbers()).ok_or_else(garbled)?;
                let run = sources.get(source).map(|source| &source.run).filter(|run| block < run.blocks());
                wanted.push((rank, run.ok_or_else(garbled)?, block, names));
            }
        }
        let excerpts = space.each(wanted.len(), |at| {
            let (_, run, block, names) = &wanted[at];
            Ok(run.block(space, *block)?.excerpt(space.paging(), names, space.budget)?.to_bytes())
        })?;
        let mut replies: Vec<Output> = (0..ranks).map(|_| Output::default()).collect();
        wanted.iter().zip(excerpts).for_each(|((rank, ..), excerpt)| replies[*rank].bytes(&excerpt));

        let replies = self.team.exchange(replies.into_iter().map(|reply| reply.0).collect())?;
        for (reply, asked) in replies.iter().zip(asked) {
            let mut input = Input(reply);
            for (worker, want) in asked {
                workers[worker].supplied.push((want, self.read_block(&mut input)?.into()));
            }
        }
        Ok(true)
    }
}
