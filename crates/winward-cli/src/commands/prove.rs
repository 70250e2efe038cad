//! `winward prove`.

use std::path::PathBuf;

use winward::{Error, Goal, Options, Status};

use super::pictures::{kind, rendered};
use crate::arguments::{Common, GameWords};
use crate::files::{save, save_certificate};
use crate::output::{Reply, complain};

/// Finds the pattern for every size, and proves it
#[derive(clap::Args)]
#[command(after_help = "Examples:
  winward prove kim --cert kim.cert
  winward prove bachet --claim \"n % 8 == 0\"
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
    /// Free only these start values; the others follow from them
    #[arg(long = "for", value_name = "NAMES", value_delimiter = ',')]
    free: Vec<String>,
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
        let goal = self.claim.iter().fold(Goal::new().grundy(self.grundy), Goal::claim);
        let proofs = self
            .game
            .setup(common)?
            .prove_each(&self.free.iter().map(|name| name.trim()).fold(goal, Goal::free), options)?;
        let saved = proofs.rows.iter().try_for_each(|(at, proof)| {
            let numbered = |path: &PathBuf| {
                let ending = at
                    .iter()
                    .map(ToString::to_string)
                    .chain(path.extension().map(|ending| ending.to_string_lossy().into_owned()));
                path.with_extension(ending.collect::<Vec<_>>().join("."))
            };
            save_certificate(self.cert.as_ref().map(numbered).as_deref(), proof.certificate.as_ref())?;
            match (self.out.as_ref().map(numbered), self.out.as_ref().and_then(|_| proof.picture())) {
                (Some(path), Some(picture)) => return save(&path, &rendered(&picture, &kind)),
                (Some(path), None) => complain(&format!(
                    "This answer has no automaton that is small enough to draw, so {} was not written.",
                    path.display()
                )),
                (None, _) => {}
            }
            Ok(())
        });
        let status = [Status::Refuted, Status::Unknown]
            .into_iter()
            .find(|&status| proofs.rows.iter().any(|(_, proof)| proof.status == status));
        let reply = Reply {
            exit: status.unwrap_or(Status::Proved).into(),
            ..Reply::either(common.json, || proofs.to_json(), || proofs.to_string())
        };
        Ok(reply.cut_short(proofs.rows.iter().find_map(|(_, proof)| proof.limit)).unless_lost(saved))
    }
}
