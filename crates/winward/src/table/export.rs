//! Tables for programs: JSON, CSV and OEIS b-files.

use serde_json::json;

use crate::solve::{limit_word, number_json, outcome_word};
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
        let mut json = self.summary_json();
        if !self.selection.summary {
            json["rows"] = self.rows.iter().map(|row| self.row_json(row)).collect();
        }
        json
    }

    /// The same as text, which for many rows takes a small part of the memory.
    pub fn to_json_text(&self) -> String {
        let mut text = self.summary_json().to_string();
        if !self.selection.summary {
            text.replace_range(text.len() - 1.., r#","rows":["#);
            for (at, row) in self.rows.iter().enumerate() {
                text.extend([if at == 0 { "" } else { "," }, &self.row_json(row).to_string()]);
            }
            text += "]}";
        }
        text
    }

    fn summary_json(&self) -> serde_json::Value {
        let [win, lose, draw, unknown] = self.count_texts().map(|count| number_json(&count));
        let counts = json!({"win": win, "lose": lose, "draw": draw, "unknown": unknown});
        let mut json = json!({"counts": counts, "engine": self.engine, "assumes": self.assumes, "limit": self.limit.map(limit_word)});
        if self.ask.grundy {
            json["max_grundy"] = json!(self.max_grundy);
        }
        json
    }

    /// The wins, losses, draws and unknown starts.
    pub(super) fn count_texts(&self) -> [String; 4] {
        let [win, lose, draw] =
            self.exact_counts.clone().unwrap_or([self.counts.win, self.counts.lose, self.counts.draw].map(Into::into));
        [win, lose, draw, self.counts.unknown.into()].map(|count| count.to_string())
    }

    fn row_json(&self, row: &Row) -> serde_json::Value {
        let at: serde_json::Map<_, _> =
            self.starts.varied().map(str::to_owned).zip(self.at(row).iter().map(value_json)).collect();
        let mut json = json!({"at": at, "outcome": outcome_word(row.outcome)});
        if self.ask.moves {
            json["best"] = json!(row.best);
        }
        if self.ask.grundy {
            json["grundy"] = json!(row.grundy);
        }
        if self.ask.remoteness {
            json["remoteness"] = json!(row.remoteness);
        }
        json
    }

    /// The heading and then each row, as text.
    pub(super) fn records(&self) -> impl Iterator<Item = Vec<String>> {
        let shown = |cells: [String; 4]| {
            cells
                .into_iter()
                .zip([true, self.ask.grundy, self.ask.remoteness, self.ask.moves])
                .filter_map(|(cell, is_shown)| is_shown.then_some(cell))
        };
        let heading = self
            .starts
            .varied()
            .map(str::to_owned)
            .chain(shown(["outcome", "grundy", "remoteness", "best"].map(str::to_owned)))
            .collect();
        [heading].into_iter().chain(self.rows.iter().map(move |row| {
            let [grundy, remoteness] =
                [row.grundy, row.remoteness].map(|number| number.map_or(String::new(), |number| number.to_string()));
            let best = row.best.as_ref().map_or("unknown".to_owned(), |best| best.join(" "));
            self.at(row)
                .iter()
                .map(Value::to_string)
                .chain(shown([outcome_word(row.outcome).to_owned(), grundy, remoteness, best]))
                .collect()
        }))
    }

    /// The rows under a heading; for a summary, the counts. No cell can start a spreadsheet's formula: each is a
    /// number, a list or begins with a name.
    pub fn to_csv(&self) -> String {
        let mut writer = csv::Writer::from_writer(Vec::new());

        let written = if self.selection.summary {
            writer
                .write_record(["win", "lose", "draw", "unknown"])
                .and_then(|()| writer.write_record(self.count_texts()))
        } else {
            self.records().try_for_each(|record| writer.write_record(record))
        };
        written.expect("each record has every column, and memory takes any write");
        String::from_utf8_lossy(&writer.into_inner().expect("memory takes any write")).into_owned()
    }

    /// An OEIS b-file, for a table with one range. With one outcome selected, the terms are the starts that have it.
    /// Otherwise they are the Grundy value or the remoteness if it was asked for, or 0 for a loss, 1 for a win and 2 for a draw.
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
                _ if let Some(value) = row.grundy => (number, value as i64),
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
