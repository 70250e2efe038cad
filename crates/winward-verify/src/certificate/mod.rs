//! The envelope that every kind of argument shares.
//!
//! New certificates are of version 2. One that is read keeps its version and all that it says, so writing it back
//! neither mends nor breaks it.

mod layout;
mod version1;

use serde::{Deserialize, Serialize};
use serde_json::Value;
use winward_core::Budget;

use crate::argument::without_comments;
use crate::{
    Argument, Checked, Claim, Game, Rejection, Subject, any_length, boards, check, every_size, listing, period, theorem,
};

const FORMAT: &str = "winward certificate";
const VERSION: u32 = 2;

/// The memory that one JSON value takes once it is parsed, which is many times the size of its text.
const BYTES_FOR_A_VALUE: usize = 160;

/// What can be done with a certificate of one kind.
struct Kind {
    name: &'static str,
    check: fn(&Certificate, &Budget) -> Result<(), Rejection>,
    derive_claim: fn(&Certificate, &Budget) -> Result<Claim, Rejection>,
}

impl Kind {
    const fn of<A: Argument>() -> Self {
        Self { name: A::KIND, check: Certificate::check_as::<A>, derive_claim: Certificate::derive_claim_as::<A> }
    }
}

const KINDS: [Kind; 12] = [
    Kind::of::<any_length::AnyLength>(),
    Kind::of::<every_size::EverySize>(),
    Kind::of::<theorem::Theorem>(),
    Kind::of::<listing::Listing>(),
    Kind::of::<period::Periodic>(),
    Kind::of::<crate::quotient::MisereQuotient>(),
    Kind::of::<boards::Mirror>(),
    Kind::of::<boards::Stealing>(),
    Kind::of::<boards::SpareMove>(),
    Kind::of::<boards::Pairing>(),
    Kind::of::<boards::Trees>(),
    Kind::of::<boards::StrategyTable>(),
];

/// A claim about a game, with the argument for it.
#[derive(Clone, Debug, PartialEq)]
pub struct Certificate(Contents);

#[derive(Clone, Debug, PartialEq)]
enum Contents {
    /// The file has no claim, so one is derived from its argument and its game, if they can be read.
    Version1 {
        file: version1::File,
        derived: Option<Claim>,
    },
    Version2(File),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    format: String,
    version: u32,
    claim: Claim,
    game: Subject,
    kind: String,
    argument: Value,
}

/// The fields that every version has.
#[derive(Default, Deserialize)]
#[serde(default, expecting = "an object")]
struct Head {
    format: Value,
    version: Value,
}

impl Certificate {
    /// Wraps an argument that was checked for the game that `subject` describes.
    pub fn new<A: Argument>(subject: Subject, argument: &Checked<A>) -> Self {
        Self(Contents::Version2(File {
            format: FORMAT.into(),
            version: VERSION,
            claim: argument.claim().clone(),
            game: subject,
            kind: A::KIND.into(),
            argument: serde_json::to_value(&**argument).expect("an argument is plain data"),
        }))
    }

    /// Reads a certificate, without checking it.
    pub fn from_json(text: &str, budget: &Budget) -> Result<Self, Rejection> {
        let values = text.bytes().filter(|byte| b",:[".contains(byte)).count();
        let _lease = budget.lease(text.len().saturating_add(values.saturating_mul(BYTES_FOR_A_VALUE)))?;
        let malformed = |error| Rejection::Malformed(format!("this is not a certificate: {error}"));
        // The version comes first, since it decides which fields there are.
        let Head { format, version } = serde_json::from_str(text).map_err(malformed)?;
        if format != FORMAT {
            Err(Rejection::Malformed(format!("this is not a certificate: its format is not \"{FORMAT}\"")))
        } else if version == VERSION {
            Ok(Self(Contents::Version2(serde_json::from_str(text).map_err(malformed)?)))
        } else if version == version1::VERSION {
            Self::of_version_1(serde_json::from_str(text).map_err(malformed)?, budget)
        } else {
            Err(Rejection::Malformed(format!("the certificate has version {version}; only 1 and {VERSION} are known")))
        }
    }

    fn of_version_1(file: version1::File, budget: &Budget) -> Result<Self, Rejection> {
        let mut certificate = Self(Contents::Version1 { file, derived: None });
        let claim = match certificate.known_kind().and_then(|kind| (kind.derive_claim)(&certificate, budget)) {
            Err(Rejection::Limit(limit)) => return Err(limit.into()),
            // Anything else that is wrong with it is for `check` to report.
            claim => claim.ok(),
        };
        if let Contents::Version1 { derived, .. } = &mut certificate.0 {
            *derived = claim;
        }
        Ok(certificate)
    }

    /// The certificate as indented JSON, in its own version.
    pub fn to_json(&self) -> String {
        match &self.0 {
            Contents::Version1 { file, .. } => layout::to_text(file),
            Contents::Version2(file) => layout::to_text(file),
        }
    }

    /// What the certificate claims, which is known to be true only once [`Certificate::check`] succeeds. For version 1
    /// it is what the argument would establish, and there is none if the argument or the game cannot be read.
    pub fn claim(&self) -> Option<&Claim> {
        match &self.0 {
            Contents::Version1 { derived, .. } => derived.as_ref(),
            Contents::Version2(file) => Some(&file.claim),
        }
    }

    /// The sentence that a file of version 1 stores. Even in a valid one, it may leave out the scope or quote a
    /// comment.
    pub fn written_statement(&self) -> Option<&str> {
        match &self.0 {
            Contents::Version1 { file, .. } => Some(&file.statement),
            Contents::Version2(_) => None,
        }
    }

    /// The game that it is about.
    pub fn subject(&self) -> &Subject {
        match &self.0 {
            Contents::Version1 { file, .. } => &file.game,
            Contents::Version2(file) => &file.game,
        }
    }

    /// The kind of its argument.
    pub fn kind(&self) -> &str {
        match &self.0 {
            Contents::Version1 { file, .. } => &file.kind,
            Contents::Version2(file) => &file.kind,
        }
    }

    /// Succeeds only if the argument holds for the subject, and establishes just what the file says.
    pub fn check(&self, budget: &Budget) -> Result<(), Rejection> {
        (self.known_kind()?.check)(self, budget)
    }

    fn known_kind(&self) -> Result<&'static Kind, Rejection> {
        let kind = KINDS.iter().find(|kind| kind.name == self.kind());
        kind.ok_or_else(|| Rejection::Invalid(format!("no argument has the kind {:?}", self.kind())))
    }

    fn argument<A: Argument>(&self) -> Result<A, Rejection> {
        let argument = match &self.0 {
            Contents::Version1 { file, .. } => file.argument(),
            Contents::Version2(file) => A::deserialize(&file.argument),
        };
        argument.map_err(|error| Rejection::Invalid(format!("the argument cannot be read: {error}")))
    }

    fn derive_claim_as<A: Argument>(&self, budget: &Budget) -> Result<Claim, Rejection> {
        let argument = without_comments(self.argument::<A>()?);
        Ok(argument.claim(&Game::of(self.subject(), budget)?))
    }

    fn check_as<A: Argument>(&self, budget: &Budget) -> Result<(), Rejection> {
        let argument: A = self.argument()?;
        let game = Game::of(self.subject(), budget)?;
        match &self.0 {
            Contents::Version1 { file, .. } => {
                let as_written = argument.claim(&game);
                file.states(check(argument, &game, budget)?.claim(), &as_written)
            }
            Contents::Version2(file) => file.claims(check(argument, &game, budget)?.claim()),
        }
    }
}

impl File {
    /// Succeeds if the stored claim is `established`.
    fn claims(&self, established: &Claim) -> Result<(), Rejection> {
        if self.claim == *established {
            return Ok(());
        }
        let json = serde_json::to_string(established).expect("a claim is plain data");
        Err(Rejection::Invalid(format!("the argument shows another claim: {json}")))
    }
}
