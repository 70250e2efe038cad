//! Tables for programs: JSON, CSV and OEIS b-files.

use serde_json::json;
use winward_answer::Tally;
use winward_core::Outcome;
use winward_lang::{Diagnostic, Error};

use super::{Line, Sheet};
use crate::notation::{number_json, value_json};
use crate::words::{limit_word, outcome_word};

/// A cell that begins with a sign and is no whole number gets an apostrophe, or a spreadsheet would work it out.
fn as_text(cell: String) -> String {
    let is_a_formula =
        cell.strip_prefix(['+', '-']).is_some_and(|rest| !rest.bytes().all(|byte| byte.is_ascii_digit()));
    if is_a_formula { format!("'{cell}") } else { cell }
}

impl Sheet<'_> {
    /// The fields that `winward table --json` prints.
    pub fn to_json(&self) -> serde_json::Value {
        let mut json = self.summary_json();
        if !self.selection.summary {
            json["rows"] = self.lines.iter().map(|line| self.line_json(line)).collect();
        }
        json
    }

    /// The same as text, which for many rows takes a small part of the memory.
    pub fn to_json_text(&self) -> String {
        let mut text = self.summary_json().to_string();
        if !self.selection.summary {
            text.replace_range(text.len() - 1.., r#","rows":["#);
            for (at, line) in self.lines.iter().enumerate() {
                text.extend([if at == 0 { "" } else { "," }, &self.line_json(line).to_string()]);
            }
            text += "]}";
        }
        text
    }

    fn summary_json(&self) -> serde_json::Value {
        let Tally { win, lose, draw, unknown } = &self.tally;
        let [win, lose, draw, unknown] = [win, lose, draw, unknown].map(number_json);
        let mut json = json!({
            "counts": {"win": win, "lose": lose, "draw": draw, "unknown": unknown},
            "engine": self.engine,
            "assumes": self.assumes,
            "limit": self.limit.map(limit_word),
        });
        if self.wanted.grundy {
            json["max_grundy"] = json!(self.max_grundy.as_ref().map(number_json));
            json["grundy_counts"] =
                json!(self.grundy_counts.map(|counts| counts.iter().map(number_json).collect::<Vec<_>>()));
        }
        if self.shows_temperatures() {
            json["hottest"] = json!(self.hottest.as_ref().map(|line| self.line_json(line)));
        }
        if self.selection.sum.is_some() {
            json["sum"] = json!(self.sum.map(number_json));
        }
        json
    }

    fn line_json(&self, line: &Line<'_>) -> serde_json::Value {
        let names = self.starts.names().into_iter().map(str::to_owned);
        let at: serde_json::Map<_, _> = names.zip(self.starts.at(line.ordinal).iter().map(value_json)).collect();
        let mut json = json!({"at": at, "outcome": outcome_word(line.outcome)});
        if self.shows_margins() {
            json["margin"] = json!(line.margin);
        }
        if self.shows_all_best_moves() {
            json["best"] = json!(line.best);
        }
        if self.wanted.grundy {
            json["grundy"] = json!(line.grundy.as_ref().map(number_json));
        }
        if self.shows_remoteness() {
            json["remoteness"] = json!(line.remoteness);
        }
        if self.shows_temperatures() {
            crate::value::add_fields(&mut json, line.assessment.and_then(|own| own.appraisal()));
        } else if let Some(field) = self.value_heading() {
            json[field] = json!(line.assessment.map(crate::value::short));
        }
        json
    }

    /// The rows under a heading; for a summary, the counts and any sum. No cell can start a spreadsheet's formula.
    pub fn to_csv(&self) -> String {
        let mut writer = csv::Writer::from_writer(Vec::new());
        let Tally { win, lose, draw, unknown } = &self.tally;
        let written = if self.selection.summary {
            let sum = self.selection.sum.as_ref().map(|_| self.sum.map_or(String::new(), ToString::to_string));
            let heading = ["win", "lose", "draw", "unknown"].into_iter().chain(sum.as_ref().map(|_| "sum"));
            let counts = [win, lose, draw, unknown].map(ToString::to_string).into_iter().chain(sum.clone());
            writer.write_record(heading).and_then(|()| writer.write_record(counts))
        } else {
            self.records().try_for_each(|record| writer.write_record(record.into_iter().map(as_text)))
        };
        written.expect("each record has every column, and memory takes any write");
        String::from_utf8_lossy(&writer.into_inner().expect("memory takes any write")).into_owned()
    }

    /// An OEIS b-file, for a table with one range. With one outcome selected, the terms are the starts that have it.
    pub fn to_bfile(&self) -> Result<String, Error> {
        if self.starts.ranges().len() != 1 || self.selection.summary {
            return Err(Diagnostic::new("a b-file is one sequence: give exactly one range, and no summary").into());
        }
        if self.wanted.theory.is_some() {
            return Err(Diagnostic::new("a b-file holds whole numbers, which values are not: use --format csv").into());
        }
        // A b-file has no way to say "unknown", so it ends at the first.
        let known = self.lines.iter().take_while(|line| self.first_unknown.is_none_or(|first| line.ordinal < first));
        // Nor may its indices skip.
        let has_gaps = self.lines.windows(2).any(|pair| pair[1].ordinal != pair[0].ordinal + 1);
        let mut text = String::new();
        for (line, count) in known.zip(1..) {
            let start = &self.starts.exact_numbers(line.ordinal)[0];
            let Some(term) = self.term(line) else { break };
            text += &match self.selection.only {
                Some(_) => format!("{count} {start}\n"),
                None if has_gaps => format!("{count} {term}\n"),
                None => format!("{start} {term}\n"),
            };
        }
        Ok(text)
    }

    /// The margin; the Grundy value or the remoteness if it was asked for, with -1 for endless play; or else 0 for a loss,
    /// 1 for a win and 2 for a draw.
    fn term(&self, line: &Line<'_>) -> Option<String> {
        if self.shows_margins() {
            return line.margin.map(|margin| margin.to_string());
        }
        let outcome = line.outcome?;
        Some(match (&line.grundy, line.remoteness, outcome) {
            (Some(value), ..) => value.to_string(),
            (None, Some(moves), _) => moves.to_string(),
            _ if self.shows_remoteness() && self.limit.is_some() && self.selection.only.is_none() => return None,
            _ if self.shows_remoteness() => "-1".to_owned(),
            (.., Outcome::Lose) => "0".to_owned(),
            (.., Outcome::Win) => "1".to_owned(),
            (.., Outcome::Draw) => "2".to_owned(),
        })
    }
}
