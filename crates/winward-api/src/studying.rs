//! Tables, trees, values, explanations and proofs.

use serde_json::{Value, json};
use winward::{Approach, Ask, Certificate, Edge, Error, Node, Options, Outcome, Position, Pruning, Selection};

use crate::Request;
use crate::playing::MOST_MOVES;

/// The rows that are sent, of which a page can show no more.
const MOST_ROWS: usize = 2000;
/// With the position itself, the most that a tree holds.
const MOST_BRANCHES: usize = 299;

/// What the board calls each move. At a limit there are none, and the page keeps the rules' spelling.
fn names(position: &Position, options: &Options) -> Value {
    let names = position.move_names(MOST_MOVES, options).unwrap_or_default();
    names.into_iter().map(|(spelling, name)| json!({"move": spelling, "name": name})).collect()
}

/// The value with its thermograph, and how it comes about; in misère play, the genus.
pub(crate) fn value(request: &Request, options: &Options) -> Result<Value, Error> {
    let position = request.setup(options)?.position(options)?;
    let answer = position.solve(&Ask::new().value(!request.smith).smith(request.smith), options)?;
    let mut json = answer.to_json();
    json["text"] = json!(answer.to_string());
    json["names"] = names(&position, options);
    if let Some(value) = &answer.value {
        json["svg"] = json!(value.thermograph().to_svg());
        json["blocks"] = position.explain(Approach::Value, options)?.to_json()["blocks"].take();
    }
    Ok(json)
}

/// The plot and the CSV show every row, and the rest only the first.
pub(crate) fn table(request: &Request, options: &Options) -> Result<Value, Error> {
    let mut table = request.start(options)?.table(
        &Ask::new().grundy(request.grundy).value(request.value),
        &Selection::new(),
        options,
    )?;
    let svg = table.plot().ok().map(|plot| plot.to_svg());
    let csv = table.to_csv();
    let has_more = table.rows.len() > MOST_ROWS;
    table.rows.truncate(MOST_ROWS);
    let mut json = table.to_json();
    json["svg"] = json!(svg);
    json["csv"] = json!(csv);
    json["text"] = json!(table.to_string());
    let (cells, summary) = table.to_cells();
    json["cells"] = json!(cells);
    json["summary"] = json!(summary);
    json["names"] = json!(table.names());
    json["more"] = json!(has_more);
    Ok(json)
}

/// The position and those one move away. At the start, a picture too: of the whole graph, if it is small.
pub(crate) fn tree(request: &Request, options: &Options) -> Result<Value, Error> {
    let position = request.setup(options)?.position(options)?;
    let near = position.tree(Pruning::new().depth(1), options)?;
    let mut json = near.to_json();
    if request.moves.is_empty() {
        json["svg"] = json!(position.tree(Pruning::new(), options).unwrap_or(near).picture().to_svg());
    }
    Ok(json)
}

/// The position, and each move with the position that it leads to, as a tree that is unfolded by hand shows them.
pub(crate) fn branches(request: &Request, options: &Options) -> Result<Value, Error> {
    let position = request.setup(options)?.position(options)?;
    let names = position.move_names(MOST_BRANCHES + 1, options)?;
    if names.len() > MOST_BRANCHES {
        let remedy = "Make some moves first, or choose a smaller start.";
        return Err(Error::input(format!("A tree shows at most {MOST_BRANCHES} moves from one position. {remedy}")));
    }
    let tree = position.tree(Pruning::new().depth(1), options)?;
    let node = |node: &Node| {
        let brief = node.in_brief();
        json!({
            "text": node.position.one_line(),
            "svg": brief.as_ref().err().map(|picture| picture.to_svg()),
            "label": brief.ok(),
            "mover": node.position.mover().number(),
            "outcome": node.outcome.map_or("unknown", Outcome::word),
            "margin": node.margin.map(|margin| margin.to_string()),
            "is_over": node.edges.is_empty() && !node.is_cut_off,
        })
    };
    let branch = |edge: &Edge| {
        let name =
            names.iter().find(|(spelling, _)| *spelling == edge.spelling).map_or(&edge.spelling, |(_, name)| name);
        let gains = edge.gains.map(|gains| gains.map(|own| own.to_string()));
        json!({"move": edge.spelling, "name": name, "best": edge.is_best, "gains": gains, "node": node(&tree.nodes[edge.to])})
    };
    let branches: Vec<Value> = tree.nodes[0].edges.iter().map(branch).collect();
    Ok(json!({"node": node(&tree.nodes[0]), "branches": branches, "limit": tree.to_json()["limit"].take()}))
}

pub(crate) fn explain(request: &Request, options: &Options) -> Result<Value, Error> {
    let position = request.setup(options)?.position(options)?;
    let explanation = match request.approach.as_deref() {
        None if request.grundy => position.explain(Approach::Grundy, options),
        None | Some("best") => position.explain(Approach::Best, options),
        Some("theorem") => position.explain(Approach::Theorem, options),
        Some("family") => position.explain_for(&request.goal(), options),
        Some("backwards") => position.explain(Approach::Backwards, options),
        Some("grundy") => position.explain(Approach::Grundy, options),
        Some("value") => position.explain(Approach::Value, options),
        Some(_) => Err(Error::input("the approach is best, theorem, family, backwards, grundy or value")),
    }?;
    let mut json = explanation.to_json();
    json["names"] = names(&position, options);
    json["html"] = json!(explanation.to_html());
    json["markdown"] = json!(explanation.to_markdown());
    json["latex"] = json!(explanation.to_latex());
    Ok(json)
}

pub(crate) fn prove(request: &Request, options: &Options) -> Result<Value, Error> {
    let proof = request.start(options)?.prove(&request.goal(), options)?;
    let picture = proof.automaton.as_ref().and_then(|_| proof.picture());
    let mut json = proof.to_json();
    json["text"] = json!(proof.to_string());
    json["certificate"] = json!(proof.certificate.as_ref().map(Certificate::to_json));
    json["svg"] = json!(picture.map(|picture| picture.to_svg()));
    // The counterexample as text too, since JavaScript's numbers cannot hold every value.
    json["settings"] = match proof.counterexample {
        Some(found) => found.values.iter().map(|(name, value)| json!([name, value.to_string()])).collect(),
        None => Value::Null,
    };
    Ok(json)
}

pub(crate) fn verify(request: &Request, options: &Options) -> Result<Value, Error> {
    let certificate = Certificate::parse(&request.certificate, options)?;
    certificate.verify(options)?;
    Ok(json!({
        "valid": true,
        "statement": certificate.statement(),
        "rules": certificate.rules(),
        "settings": certificate.settings(),
    }))
}
