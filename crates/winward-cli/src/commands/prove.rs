//! `winward prove`.

use std::path::{Path, PathBuf};

use winward::{Error, Goal, Options, Proof, Status, Value};

use super::pictures::{kind, rendered};
use crate::arguments::{Common, GameWords};
use crate::files::{save, save_certificate};
use crate::output::{Reply, complain};

/// Finds the pattern for every size, and proves it
#[derive(clap::Args)]
#[command(after_help = "Examples:
  winward prove kim --cert kim.cert
  winward prove bachet --claim \"n % 8 == 0\"
  winward prove take --for k,n
  winward prove nim --any-length --misere
  winward prove 0.77 --grundy")]
pub(crate) struct Prove {
    #[command(flatten)]
    game: GameWords,
    /// Decide that the mover loses exactly where this holds, or with --grundy that it is the value
    #[arg(long, value_name = "COND", allow_hyphen_values = true)]
    claim: Option<String>,
    /// Find the Grundy function
    #[arg(long)]
    grundy: bool,
    /// Free only these params and start values; the others follow from them
    #[arg(long = "for", value_name = "NAMES", value_delimiter = ',')]
    free: Vec<String>,
    /// Keep the theorem to the positions that meet this
    #[arg(long = "where", value_name = "COND", allow_hyphen_values = true)]
    condition: Option<String>,
    /// Free the length of the state's list as well
    #[arg(long)]
    any_length: bool,
    /// Write the certificate; for a range, one for each value, with its number before the ending
    #[arg(long, value_name = "FILE")]
    cert: Option<PathBuf>,
    /// Draw the theorem's automaton in this .svg or .tex file, which is numbered in the same way
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
}

impl Prove {
    pub(super) fn run(&self, common: &Common, options: &Options) -> Result<Reply, Error> {
        let kind = kind(self.out.as_deref(), &["svg", "tex"])?;
        let proofs = self.game.setup(common, options)?.prove_each(&self.goal(), options)?;
        let saved = proofs.rows.iter().try_for_each(|(at, proof)| self.save_files(at, proof, &kind));
        let has = |status: &Status| proofs.rows.iter().any(|(_, proof)| proof.status == *status);
        let worst = [Status::Refuted, Status::Unknown].into_iter().find(has).unwrap_or(Status::Proved);
        let limit = proofs.rows.iter().find_map(|(_, proof)| proof.limit);
        let reply = Reply::either(common.json, || proofs.to_json(), || proofs.to_string());
        Ok(reply.with_exit(worst.into()).cut_short(limit).unless_lost(saved))
    }

    fn goal(&self) -> Goal {
        let mut goal = Goal::new().grundy(self.grundy).any_length(self.any_length);
        if let Some(condition) = &self.condition {
            goal = goal.condition(condition);
        }
        if let Some(claim) = &self.claim {
            goal = goal.claim(claim);
        }
        for name in &self.free {
            goal = goal.free(name.trim());
        }
        goal
    }

    /// Writes the certificate and the picture of the proof for the values `at` of the ranges.
    fn save_files(&self, at: &[Value], proof: &Proof, kind: &str) -> Result<(), Error> {
        let cert = self.cert.as_deref().map(|path| numbered(path, at));
        save_certificate(cert.as_deref(), proof.certificate.as_ref())?;
        let Some(path) = self.out.as_deref().map(|path| numbered(path, at)) else { return Ok(()) };
        match proof.picture() {
            Some(picture) => save(&path, &rendered(&picture, kind))?,
            None => complain(&format!(
                "This answer has no automaton that is small enough to draw, so {} was not written.",
                path.display()
            )),
        }
        Ok(())
    }
}

/// `path` with the numbers before its ending, as in `take.3.cert`.
fn numbered(path: &Path, numbers: &[Value]) -> PathBuf {
    let mut endings: Vec<String> = numbers.iter().map(ToString::to_string).collect();
    endings.extend(path.extension().map(|ending| ending.to_string_lossy().into_owned()));
    path.with_extension(endings.join("."))
}
