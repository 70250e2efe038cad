//! How an answer was looked for.

use std::fmt;

use winward_core::Limit;
use winward_plan::PlanLog;
use winward_render::plan;

/// A record of the methods that were considered, and of why each was used or passed over. Hand it to
/// [`crate::Options::plan`], ask any questions, and then read it. Clones share one record.
///
/// ```
/// use winward::{Ask, Options, Plan, Rules, Setup};
///
/// let plan = Plan::new();
/// Setup::new(Rules::named("cram")?).set("cols", 4).solve(&Ask::new(), &Options::new().plan(&plan))?;
/// assert_eq!(plan.to_json()[1]["method"], "mirror");
/// assert_eq!(plan.to_json()[1]["status"], "used");
/// # Ok::<(), winward::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Plan(pub(crate) PlanLog);

impl Plan {
    /// An empty record.
    pub fn new() -> Self {
        Self::default()
    }

    /// The `plan` that `--plan --json` prints.
    pub fn to_json(&self) -> serde_json::Value {
        plan::to_json(&self.0.read())
    }

    /// Why `limit` left an answer incomplete: what was tried, what stood in the way of each, and what might help.
    pub fn why_unknown(&self, limit: Limit) -> String {
        plan::why_unknown(&self.0.read(), limit)
    }
}

impl fmt::Display for Plan {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&plan::to_text(&self.0.read()))
    }
}
