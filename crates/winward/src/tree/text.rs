//! A game graph as text, JSON and DOT.

use std::fmt;

use serde_json::json;

use super::{Node, Tree};
use crate::Outcome;
use crate::solve::{limit_word, outcome_word};

fn quoted(text: &str) -> String {
    format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;").replace('\n', "\\l"))
}

impl Tree {
    /// `nodes`, each with its `position`, `outcome` and `moves`.
    pub fn to_json(&self) -> serde_json::Value {
        let node = |node: &Node| {
            let moves =
                node.edges.iter().map(|edge| json!({"move": edge.spelling, "to": edge.to, "best": edge.is_best}));
            json!({"position": node.position.one_line(), "outcome": outcome_word(node.outcome), "cut_off": node.is_cut_off, "moves": moves.collect::<Vec<_>>()})
        };
        json!({"nodes": self.nodes.iter().map(node).collect::<Vec<_>>(), "limit": self.limit.map(limit_word)})
    }

    /// The graph for Graphviz.
    pub fn to_dot(&self) -> String {
        let mut dot = format!(
            "digraph {{\n  label={};\n  node [fontname=monospace];\n",
            quoted(self.nodes[0].position.rules().title())
        );
        for (number, node) in self.nodes.iter().enumerate() {
            let shape = node.outcome.map_or("plaintext", |outcome| ["box", "plaintext", "ellipse"][outcome as usize]);
            dot += &format!(
                "  n{number} [shape={shape}, label={}];\n",
                quoted(&format!(
                    "{}{}\n",
                    node.position,
                    node.footnote().map_or(String::new(), |note| format!("\n{note}"))
                ))
            );
            for edge in &node.edges {
                dot += &format!(
                    "  n{number} -> n{} [label={}{}];\n",
                    edge.to,
                    quoted(&edge.spelling),
                    if edge.is_best { ", color=\"black:invis:black\"" } else { "" }
                );
            }
        }
        dot + "}\n"
    }

    fn write_below(
        &self,
        f: &mut fmt::Formatter<'_>,
        number: usize,
        indent: &str,
        is_shown: &mut [bool],
    ) -> fmt::Result {
        let node = &self.nodes[number];
        let (open, close) =
            node.outcome.map_or(("?", "?"), |outcome| [("[", "]"), ("", ""), ("(", ")")][outcome as usize]);
        write!(f, "{open}{}{close}", node.position.one_line())?;
        if std::mem::replace(&mut is_shown[number], true) && !node.edges.is_empty() {
            return f.write_str(", as above");
        }
        f.write_str(if node.is_cut_off { " …" } else { "" })?;
        for (index, edge) in node.edges.iter().enumerate() {
            let (branch, below) = if index + 1 == node.edges.len() { ('└', ' ') } else { ('├', '│') };
            write!(f, "\n{indent}{branch}{} {}: ", if edge.is_best { '═' } else { '─' }, edge.spelling)?;
            self.write_below(f, edge.to, &format!("{indent}{below}  "), is_shown)?;
        }
        Ok(())
    }
}

impl Node {
    /// What the outline alone does not tell.
    pub(super) fn footnote(&self) -> Option<String> {
        let rules = self.position.rules();
        let mover = (!rules.is_impartial()).then(|| format!("{} to move", rules.player_name(self.position.mover())));
        let notes: Vec<String> = mover
            .into_iter()
            .chain(self.outcome.is_none().then(|| "unknown".to_owned()))
            .chain(self.is_cut_off.then(|| "…".to_owned()))
            .collect();
        (!notes.is_empty()).then(|| notes.join(" "))
    }
}

impl fmt::Display for Tree {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.write_below(f, 0, "", &mut vec![false; self.nodes.len()])?;
        let drawn =
            if self.nodes.iter().any(|node| node.outcome == Some(Outcome::Draw)) { ", a bare one drawn" } else { "" };
        write!(f, "\nFor the player to move, (a position) is won, [one] is lost{drawn}. ═ marks the best moves.")
    }
}
