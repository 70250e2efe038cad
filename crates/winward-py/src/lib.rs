//! The native half of the Python package. Results cross as JSON and text, and `python/winward` gives them their types.

mod job;

use pyo3::prelude::*;
use pyo3::types::PyBytes;
use serde_json::json;
use winward::{Approach, Ask, Certificate, Error, GameValue, Goal, Outcome, Player, Pruning, Rules, Selection};

use self::job::{Limits, raised, run};

/// In the order of the numbers by which they cross.
const OUTCOMES: [Outcome; 3] = [Outcome::Lose, Outcome::Draw, Outcome::Win];

/// A result's fields as JSON, its text, and its certificate.
type Reply = (String, String, Option<String>);

fn reply(json: serde_json::Value, text: impl ToString, certificate: Option<&Certificate>) -> Reply {
    (json.to_string(), text.to_string(), certificate.map(Certificate::to_json))
}

fn ask(flags: &[String]) -> Ask {
    let has = |flag: &str| flags.iter().any(|own| own == flag);
    Ask::new()
        .moves(has("moves"))
        .grundy(has("grundy"))
        .value(has("value"))
        .smith(has("smith"))
        .remoteness(has("remoteness"))
        .all(has("all"))
        .certificate(has("certificate"))
}

/// Parsed rules.
#[pyclass(frozen, name = "Rules")]
struct NativeRules(Rules);

#[pymethods]
impl NativeRules {
    /// Without `text`, `name` is a path, a bundled name or an octal code.
    #[new]
    fn new(py: Python<'_>, name: &str, text: Option<&str>, limits: Limits) -> PyResult<Self> {
        run(py, &limits, |options| match text {
            Some(text) => Rules::parse_within(name, text, options),
            None => Rules::load_within(name, options),
        })
        .map(Self)
    }

    fn is_for_points(&self) -> bool {
        self.0.is_for_points()
    }

    fn about(&self) -> (&str, &str, &str) {
        (self.0.title(), self.0.description(), self.0.text())
    }
}

/// One of Conway's values.
#[pyclass(frozen, eq, hash, name = "Value")]
#[derive(PartialEq, Hash)]
struct NativeValue(GameValue);

#[pymethods]
impl NativeValue {
    #[new]
    fn new(py: Python<'_>, text: &str, limits: Limits) -> PyResult<Self> {
        run(py, &limits, |options| GameValue::parse(text, options)).map(Self)
    }

    fn plus(&self, py: Python<'_>, other: &Self, limits: Limits) -> PyResult<Self> {
        run(py, &limits, |options| self.0.plus(&other.0, options)).map(Self)
    }

    fn negative(&self, py: Python<'_>, limits: Limits) -> PyResult<Self> {
        run(py, &limits, |options| self.0.negative(options)).map(Self)
    }

    /// -1, 0 or 1; none if they are confused.
    fn compare(&self, py: Python<'_>, other: &Self, limits: Limits) -> PyResult<Option<i8>> {
        run(py, &limits, |options| Ok(self.0.compare(&other.0, options)?.map(|order| order as i8)))
    }

    fn fields(&self) -> String {
        self.0.to_json().to_string()
    }

    fn thermograph(&self) -> (String, String) {
        let picture = self.0.thermograph();
        (picture.to_svg(), picture.to_latex())
    }

    fn rules(&self, py: Python<'_>, limits: Limits) -> PyResult<NativeRules> {
        run(py, &limits, |options| self.0.rules(options)).map(NativeRules)
    }
}

/// A game or a sum of games, and where it starts.
#[pyclass(frozen)]
struct Setup(winward::Setup);

#[pymethods]
impl Setup {
    #[new]
    fn new(
        py: Python<'_>,
        parts: Vec<(Py<NativeRules>, Vec<(String, String)>)>,
        misere: bool,
        turn: i64,
        after: &str,
    ) -> PyResult<Self> {
        let turn = Player::from_number(turn).ok_or_else(|| raised(py, &Error::input("the turn must be 1 or 2")))?;
        let mut sum: Option<winward::Setup> = None;
        for (rules, settings) in parts {
            let rules = rules.get().0.clone();
            let mut setup = match sum {
                Some(earlier) => earlier.plus(rules),
                None => winward::Setup::new(rules),
            };
            for (name, value) in settings {
                setup = setup.set(&name, value);
            }
            sum = Some(setup);
        }
        let sum = sum.ok_or_else(|| raised(py, &Error::input("a sum needs at least one game")))?;
        Ok(Self(sum.misere(misere).turn(turn).after(after)))
    }

    fn solve(&self, py: Python<'_>, flags: Vec<String>, limits: Limits) -> PyResult<Reply> {
        run(py, &limits, |options| self.0.solve(&ask(&flags), options))
            .map(|answer| reply(answer.to_json(), &answer, answer.certificate.as_ref()))
    }

    fn value(&self, py: Python<'_>, limits: Limits) -> PyResult<NativeValue> {
        run(py, &limits, |options| {
            let answer = self.0.solve(&Ask::new().value(true), options)?;
            let no_value = || answer.limit.map_or(Error::input("in misère play there is only the genus"), Error::from);
            answer.value.clone().map(NativeValue).ok_or_else(no_value)
        })
    }

    fn quotient(&self, py: Python<'_>, last: Option<u64>, limits: Limits) -> PyResult<Reply> {
        run(py, &limits, |options| self.0.quotient(last, options))
            .map(|own| reply(own.to_json(), &own, Some(&own.certificate)))
    }

    fn table(
        &self,
        py: Python<'_>,
        flags: Vec<String>,
        condition: Option<String>,
        only: Option<usize>,
        term: Option<String>,
        limits: Limits,
    ) -> PyResult<NativeTable> {
        let mut selection = Selection::new().summary(flags.iter().any(|flag| flag == "summary"));
        if let Some(term) = term {
            selection = selection.sum(term);
        }
        if let Some(condition) = condition {
            selection = selection.condition(condition);
        }
        if let Some(&outcome) = only.and_then(|number| OUTCOMES.get(number)) {
            selection = selection.only(outcome);
        }
        run(py, &limits, |options| self.0.table(&ask(&flags), &selection, options)).map(NativeTable)
    }

    /// The reply for all theorems together, and then for each.
    fn prove(
        &self,
        py: Python<'_>,
        claim: Option<String>,
        grundy: bool,
        scope: (Vec<String>, Option<String>, bool),
        limits: Limits,
    ) -> PyResult<Vec<Reply>> {
        let (free, condition, any_length) = scope;
        let mut goal = Goal::new().grundy(grundy).any_length(any_length);
        if let Some(condition) = condition {
            goal = goal.condition(condition);
        }
        if let Some(claim) = claim {
            goal = goal.claim(claim);
        }
        for name in free {
            goal = goal.free(name);
        }
        let proofs = run(py, &limits, |options| self.0.prove_each(&goal, options))?;
        let each = proofs.rows.iter().map(|(_, proof)| reply(proof.to_json(), proof, proof.certificate.as_ref()));
        Ok([reply(proofs.to_json(), &proofs, None)].into_iter().chain(each).collect())
    }

    fn strategy(&self, py: Python<'_>, name: Option<&str>, certificate: bool, limits: Limits) -> PyResult<Reply> {
        let found = run(py, &limits, |options| match name {
            Some(name) => self.0.check_strategy(name, certificate, options),
            None => self.0.find_strategy(options),
        })?;
        Ok(reply(found.to_json(), &found, found.certificate.as_ref()))
    }

    fn check(&self, py: Python<'_>, limits: Limits) -> PyResult<Reply> {
        run(py, &limits, |options| self.0.check(options)).map(|check| reply(check.to_json(), &check, None))
    }

    fn position(&self, py: Python<'_>, limits: Limits) -> PyResult<Reply> {
        run(py, &limits, |options| {
            let position = self.0.position(options)?;
            let json = json!({
                "parts": position.values_json(),
                "mover": position.mover().number(),
                "points": position.points(options)?,
                "ending": position.ending(options)?.map(Outcome::word),
            });
            Ok(reply(json, &position, None))
        })
    }

    fn moves(&self, py: Python<'_>, limits: Limits) -> PyResult<Vec<String>> {
        run(py, &limits, |options| {
            Ok(self.0.position(options)?.moves(options)?.into_iter().map(|(spelling, _)| spelling).collect())
        })
    }

    fn picture(&self, py: Python<'_>, limits: Limits) -> PyResult<(String, String)> {
        run(py, &limits, |options| self.0.position(options)?.picture(options))
            .map(|picture| (picture.to_svg(), picture.to_latex()))
    }

    /// The JSON, the text, Markdown, LaTeX and HTML.
    fn explain(
        &self,
        py: Python<'_>,
        approach: &str,
        scope: (Vec<String>, Option<String>),
        limits: Limits,
    ) -> PyResult<[String; 5]> {
        let approach = match approach {
            "grundy" => Approach::Grundy,
            "value" => Approach::Value,
            "theorem" => Approach::Theorem,
            "backwards" => Approach::Backwards,
            _ => Approach::Best,
        };
        let (free, condition) = scope;
        let is_a_family = !free.is_empty() || condition.is_some();
        let goal = condition.into_iter().fold(free.into_iter().fold(Goal::new(), Goal::free), Goal::condition);
        let found = run(py, &limits, |options| match self.0.position(options)? {
            position if is_a_family => position.explain_for(&goal, options),
            position => position.explain(approach, options),
        })?;
        Ok([found.to_json().to_string(), found.to_string(), found.to_markdown(), found.to_latex(), found.to_html()])
    }

    /// The JSON, the text, SVG, LaTeX and DOT.
    fn tree(
        &self,
        py: Python<'_>,
        depth: Option<usize>,
        strategy: bool,
        values: bool,
        limits: Limits,
    ) -> PyResult<[String; 5]> {
        let mut pruning = Pruning::new().strategy(strategy).values(values);
        if let Some(depth) = depth {
            pruning = pruning.depth(depth);
        }
        run(py, &limits, |options| {
            let tree = self.0.position(options)?.tree(pruning, options)?;
            let picture = tree.picture();
            Ok([tree.to_json().to_string(), tree.to_string(), picture.to_svg(), picture.to_latex(), tree.to_dot()])
        })
    }
}

/// A table, whose rows stay on this side until they are asked for.
#[pyclass(frozen, name = "Table")]
struct NativeTable(winward::Table);

#[pymethods]
impl NativeTable {
    fn __len__(&self) -> usize {
        self.0.rows.len()
    }

    /// The table with no more than `most` rows, as `json`, `text`, `csv`, `bfile`, `svg` or `tex`.
    fn written(&self, py: Python<'_>, format: &str, most: Option<usize>) -> PyResult<String> {
        let write = || {
            let mut table = self.0.clone();
            table.rows.truncate(most.unwrap_or(usize::MAX));
            match format {
                "json" => Ok(table.to_json().to_string()),
                "csv" => Ok(table.to_csv()),
                "bfile" => table.to_bfile(),
                "svg" => table.plot().map(|plot| plot.to_svg()),
                "tex" => table.plot().map(|plot| plot.to_latex()),
                _ => Ok(table.to_string()),
            }
        };
        py.detach(write).map_err(|error| raised(py, &error))
    }

    /// Each column of numbers as one buffer of native 64-bit integers, with -1 for what is missing. A missing margin is the
    /// least number.
    fn columns<'py>(&self, py: Python<'py>) -> Vec<(String, Bound<'py, PyBytes>)> {
        let table = &self.0;
        let mut names = table.range_names();
        names.extend(["outcome", "grundy", "remoteness", "margin"].map(str::to_owned));
        let mut buffers = vec![Vec::new(); names.len()];
        py.detach(|| {
            for row in &table.rows {
                let findings = [row.outcome.map(|outcome| outcome as u64), row.grundy, row.remoteness];
                let mut numbers = table.numbers(row);
                numbers.extend(findings.map(|finding| finding.map_or(-1, |number| number as i64)));
                numbers.push(row.margin.unwrap_or(i64::MIN));
                for (buffer, number) in buffers.iter_mut().zip(numbers) {
                    buffer.extend(number.to_ne_bytes());
                }
            }
        });
        names.into_iter().zip(buffers).map(|(name, bytes)| (name, PyBytes::new(py, &bytes))).collect()
    }
}

#[pyfunction]
fn games() -> Vec<&'static str> {
    Rules::bundled_names().collect()
}

#[pyfunction]
fn verify(py: Python<'_>, certificate: &str, limits: Limits) -> PyResult<String> {
    run(py, &limits, |options| {
        let certificate = Certificate::parse(certificate, options)?;
        certificate.verify(options)?;
        Ok(certificate.statement().to_owned())
    })
}

#[pyfunction]
fn main(py: Python<'_>, words: Vec<std::ffi::OsString>) -> u8 {
    py.detach(|| winward_cli::run(words))
}

#[pymodule]
fn _native(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_class::<NativeRules>()?;
    module.add_class::<NativeValue>()?;
    module.add_class::<Setup>()?;
    module.add_class::<NativeTable>()?;
    module.add_function(wrap_pyfunction!(games, module)?)?;
    module.add_function(wrap_pyfunction!(verify, module)?)?;
    module.add_function(wrap_pyfunction!(main, module)?)
}
