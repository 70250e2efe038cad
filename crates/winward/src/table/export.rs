//! Tables for programs: JSON, CSV and OEIS b-files.

use serde_json::json;

use crate::solve::{counts_json, limit_word, outcome_word};
use crate::{Error, Outcome, Row, Table, Value};

pub(crate) fn value_json(value: &Value) -> serde_json::Value {
    match value {
        Value::Int(number) => json!(number),
        Value::Bool(boolean) => json!(boolean),
        Value::List(list) => list.iter().map(|entry| value_json(&entry)).collect(),
    }
}

impl Table {
    /// The fields that `winward table --json` prints.
    pub fn to_json(&self) -> serde_json::Value {
        let mut json =
            json!({"counts": counts_json(self.counts), "assumes": self.assumes, "limit": self.limit.map(limit_word)});
        json["counts"]["unknown"] = json!(self.counts.unknown);
        if !self.selection.summary {
            json["rows"] = self.rows.iter().map(|row| self.row_json(row)).collect();
        }
        json
    }

    fn row_json(&self, row: &Row) -> serde_json::Value {
        let at: serde_json::Map<_, _> =
            self.starts.varied().map(str::to_owned).zip(self.at(row).iter().map(value_json)).collect();
        let mut json = json!({"at": at, "outcome": outcome_word(row.outcome)});
        if self.ask.moves {
            json["best"] = json!(row.best);
        }
        if self.ask.remoteness {
            json["remoteness"] = json!(row.remoteness);
        }
        json
    }

    /// The heading and then each row, as text.
    pub(super) fn records(&self) -> impl Iterator<Item = Vec<String>> {
        let shown = |cells: [String; 3]| {
            cells
                .into_iter()
                .zip([true, self.ask.remoteness, self.ask.moves])
                .filter_map(|(cell, is_shown)| is_shown.then_some(cell))
        };
        let heading = self
            .starts
            .varied()
            .map(str::to_owned)
            .chain(shown(["outcome", "remoteness", "best"].map(str::to_owned)))
            .collect();
        [heading].into_iter().chain(self.rows.iter().map(move |row| {
            let remoteness = row.remoteness.map_or(String::new(), |moves| moves.to_string());
            let best = row.best.as_ref().map_or("unknown".to_owned(), |best| best.join(" "));
            self.at(row)
                .iter()
                .map(Value::to_string)
                .chain(shown([outcome_word(row.outcome).to_owned(), remoteness, best]))
                .collect()
        }))
    }

    /// The rows under a heading; for a summary, the counts. No cell can start a spreadsheet's formula: each is a
    /// number, a list or begins with a name.
    pub fn to_csv(&self) -> String {
        let mut writer = csv::Writer::from_writer(Vec::new());
        let counts = [self.counts.win, self.counts.lose, self.counts.draw, self.counts.unknown];
        let written = if self.selection.summary {
            writer
                .write_record(["win", "lose", "draw", "unknown"])
                .and_then(|()| writer.write_record(counts.map(|count| count.to_string())))
        } else {
            self.records().try_for_each(|record| writer.write_record(record))
        };
        written.expect("each record has every column, and memory takes any write");
        String::from_utf8_lossy(&writer.into_inner().expect("memory takes any write")).into_owned()
    }

    /// An OEIS b-file, for a table with one range. With one outcome selected, the terms are the starts that have it.
    /// Otherwise they are the remoteness if it was asked for, or 0 for a loss, 1 for a win and 2 for a draw.
    pub fn to_bfile(&self) -> Result<String, Error> {
        if self.starts.ranges.len() != 1 || self.selection.summary {
            return Err(Error::input("a b-file is one sequence: give exactly one range, and no summary"));
        }
        if self.selection.only.is_some() && self.counts.unknown > 0 {
            return Err(self.limit.unwrap_or(crate::Limit::Horizon).into());
        }
        let mut text = String::new();
        for (row, count) in self.rows.iter().zip(1..) {
            let number = self.starts.numbers(row.ordinal)[0];
            let term = match row.outcome {
                // A b-file has no way to say "unknown", so it ends here.
                None => break,
                _ if self.selection.only.is_some() => (count, number),
                _ if self.ask.remoteness => match row.remoteness {
                    Some(moves) => (number, moves as i64),
                    None if self.limit.is_some() => break,
                    None => (number, -1),
                },
                Some(outcome) => (
                    number,
                    [Outcome::Lose, Outcome::Win].iter().position(|&known| known == outcome).unwrap_or(2) as i64,
                ),
            };
            text += &format!("{} {}\n", term.0, term.1);
        }
        Ok(text)
    }
}
