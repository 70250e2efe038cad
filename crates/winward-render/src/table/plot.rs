//! A table as a picture: a strip or a scatter for one range, and a grid for two.

use winward_core::Outcome;
use winward_lang::Diagnostic;

use super::{Line, Sheet};
use crate::notation::title;
use crate::picture::{BLUE, Colour, GREY, INK, ORANGE, PALE, Paint, Picture, WHITE, width_of};

const MOST_POINTS: u64 = 300_000;
const LONGEST_STRIP: u64 = 600;
/// Room for the labels on the left and below.
const MARGIN: f64 = 56.0;

/// Lost is dark, drawn is middling and won is pale, so that the three stay apart in print.
fn shade(outcome: Option<Outcome>) -> Colour {
    outcome.map_or(WHITE, |outcome| [BLUE, ORANGE, PALE][outcome as usize])
}

/// From pale for 0 to dark for 1.
fn ramp(share: f64) -> Colour {
    [16, 8, 0]
        .map(|shift| {
            ((f64::from(PALE >> shift & 255) * (1.0 - share) + f64::from(0x002a52 >> shift & 255u32) * share) as u32)
                << shift
        })
        .iter()
        .sum()
}

fn legend(entries: &[(Colour, String)]) -> Picture {
    let mut picture = Picture::new(MARGIN, 30.0);
    for (colour, label) in entries {
        picture.rectangle((picture.size.0, 8.0), (14.0, 14.0), Paint::outlined(*colour, GREY));
        picture.text((picture.size.0 + 18.0 + width_of(label, 12.0) / 2.0, 15.0), label, 12.0, INK);
        picture.size.0 += width_of(label, 12.0) + 34.0;
    }
    picture
}

/// About ten round numbers from `first` to `last`.
fn ticks(first: i64, last: i64) -> impl Iterator<Item = i64> {
    let steps = (0..18).flat_map(|power| [1, 2, 5].map(|digit| digit * 10i64.pow(power)));
    let step = steps.into_iter().find(|&step| last.abs_diff(first) / step as u64 <= 12).unwrap_or(i64::MAX);
    (first.div_euclid(step)..=last.div_euclid(step))
        .filter_map(move |multiple| multiple.checked_mul(step))
        .filter(move |&tick| tick >= first)
}

/// The shortest period that the later half of `rows` shows at least twice over, and the row from which it holds.
fn apparent_period<T: PartialEq>(rows: &[T]) -> Option<(usize, usize)> {
    let from =
        |period: usize| (period..rows.len()).rfind(|&at| rows[at] != rows[at - period]).map_or(0, |at| at + 1 - period);
    (1..=(rows.len() / 3).min(5000))
        .map(|period| (period, from(period)))
        .find(|&(period, from)| from <= rows.len() / 2 && from + 3 * period <= rows.len())
}

impl Sheet<'_> {
    /// The table as a picture, if one or two ranges vary. It shows Grundy values or remoteness if they were asked for.
    pub fn plot(&self) -> Result<Picture, Diagnostic> {
        let len = self
            .starts
            .count()
            .filter(|&len| len <= MOST_POINTS)
            .ok_or_else(|| Diagnostic::new(format!("a plot holds at most {MOST_POINTS} starts")))?;
        let names: Vec<String> = self.starts.range_names();
        let body = match *self.starts.ranges() {
            [range] if len <= LONGEST_STRIP && self.measure().is_none() => self.strip_plot(&names[0], range),
            [range] => self.scatter(&names[0], range),
            [across, up] => self.grid_plot(&names, across, up),
            _ => return Err(Diagnostic::new("a plot needs one range or two, as in n=0..40")),
        };
        let title = format!(
            "{}: {}",
            title(self.starts.rules()),
            self.measure().unwrap_or("the outcome for the player to move")
        );
        let mut picture = Picture { title: title.clone(), ..Picture::default() };
        picture.place(&Picture::of_text(&title, 15.0), (8.0, 6.0), 1.0);
        picture.append(&body);
        Ok(picture)
    }

    fn measure(&self) -> Option<&'static str> {
        if self.wanted.grundy { Some("Grundy value") } else { self.shows_remoteness().then_some("remoteness") }
    }

    fn outcome_legend(&self) -> Picture {
        let all = [
            (Some(Outcome::Lose), "loses"),
            (Some(Outcome::Draw), "draws"),
            (Some(Outcome::Win), "wins"),
            (None, "unknown"),
        ];
        let shown = all.into_iter().filter(|(outcome, _)| self.lines.iter().any(|row| row.outcome == *outcome));
        legend(&shown.map(|(outcome, label)| (shade(outcome), label.to_owned())).collect::<Vec<_>>())
    }

    /// The period of the rows and the number from which it holds, with a caption that does not call it proved.
    fn period(&self, first: i64) -> Option<(usize, i64, Picture)> {
        let is_whole = self.is_complete() && Some(self.lines.len() as u64) == self.starts.count();
        let (period, from) = apparent_period(
            &self.lines.iter().map(|row| (row.outcome, &row.grundy, row.remoteness)).collect::<Vec<_>>(),
        )
        .filter(|_| is_whole)?;
        let from = first + from as i64;
        Some((
            period,
            from,
            Picture::of_text(&format!("Within this range, the pattern has period {period} from {from} on."), 12.0),
        ))
    }

    /// Lines of cells. Where there is a period, each line holds a whole number of them.
    fn strip_plot(&self, name: &str, (first, last): (i64, i64)) -> Picture {
        const SIDE: f64 = 28.0;
        let period = self.period(first);
        let width =
            period.as_ref().map(|(period, ..)| 30 / period * period).filter(|&width| width > 0).unwrap_or(30) as u64;
        let corner =
            |ordinal: u64| (MARGIN + SIDE * (ordinal % width) as f64, 8.0 + 1.8 * SIDE * (ordinal / width) as f64);
        let mut picture = Picture::new(
            MARGIN + SIDE * width.min(last.abs_diff(first) + 1) as f64 + 10.0,
            corner(last.abs_diff(first)).1 + 1.8 * SIDE,
        );
        picture.text((MARGIN / 2.0, 18.0 + SIDE), name, 12.0, INK);
        for row in &self.lines {
            let (x, y) = corner(row.ordinal);
            let number = first + row.ordinal as i64;
            picture.rectangle((x, y), (SIDE, SIDE), Paint::outlined(shade(row.outcome), GREY));
            picture.text(
                (x + SIDE / 2.0, y + SIDE / 2.0),
                row.letter(),
                14.0,
                if row.outcome == Some(Outcome::Lose) { WHITE } else { INK },
            );
            picture.text(
                (x + SIDE / 2.0, y + SIDE + 10.0),
                number,
                11.0f64.min(42.0 / number.to_string().len() as f64),
                INK,
            );
            if period
                .as_ref()
                .is_some_and(|&(period, from, _)| period > 1 && number >= from && (number - from) % period as i64 == 0)
            {
                picture.line(&[(x, y - 5.0), (x, y + SIDE + 5.0)], INK, 2.5);
            }
        }
        picture.append(&self.outcome_legend());
        period.iter().for_each(|(.., caption)| picture.append(caption));
        picture
    }

    fn scatter(&self, name: &str, (first, last): (i64, i64)) -> Picture {
        const SIZE: (f64, f64) = (720.0, 320.0);
        let value = |row: &Line<'_>| {
            if self.measure().is_some() { row.measured() } else { row.outcome.map(|outcome| outcome as u64) }
        };
        let top = self.lines.iter().filter_map(value).max().unwrap_or(0).max(2);
        let x = |number: i64| {
            MARGIN + 6.0 + (SIZE.0 - 12.0) * number.abs_diff(first) as f64 / last.abs_diff(first).max(1) as f64
        };
        let y = |value: u64| SIZE.1 - (SIZE.1 - 14.0) * value as f64 / top as f64;
        let mut picture = Picture::new(MARGIN + SIZE.0 + 24.0, SIZE.1 + MARGIN);
        let period = self.period(first);
        if let Some(&(period, from, _)) = period.as_ref() {
            let starts =
                (from..=last).step_by(2 * period).take(if last.abs_diff(from) / period as u64 > 60 { 1 } else { 30 });
            starts.for_each(|start| {
                picture.rectangle(
                    (x(start), 8.0),
                    (x(last.min(start + period as i64)) - x(start), SIZE.1),
                    Paint::solid(PALE),
                )
            });
        }
        picture.line(&[(MARGIN, 8.0), (MARGIN, SIZE.1 + 8.0), (MARGIN + SIZE.0, SIZE.1 + 8.0)], INK, 1.0);
        ticks(first, last).for_each(|tick| picture.text((x(tick), SIZE.1 + 20.0), tick, 11.0, INK));
        for tick in ticks(0, top as i64) {
            picture.text(
                (MARGIN - 22.0, y(tick as u64)),
                if self.measure().is_some() {
                    tick.to_string()
                } else {
                    ["loses", "draws", "wins"][tick as usize].to_owned()
                },
                11.0,
                INK,
            );
        }
        picture.text((MARGIN + SIZE.0 / 2.0, SIZE.1 + 40.0), name, 13.0, INK);
        for (row, value) in self.lines.iter().filter_map(|row| Some((row, value(row)?))) {
            picture.circle(
                (x(first + row.ordinal as i64), y(value)),
                if self.lines.len() > 1000 { 1.0 } else { 2.5 },
                Paint::solid(BLUE),
            );
        }
        period.iter().for_each(|(.., caption)| picture.append(caption));
        picture
    }

    fn grid_plot(&self, names: &[String], across: (i64, i64), up: (i64, i64)) -> Picture {
        let [cols, rows] = [across, up].map(|(first, last)| last.abs_diff(first) + 1);
        let side = (600.0 / cols.max(rows) as f64).min(28.0);
        let value = |row: &Line<'_>| row.measured();
        let bottom = 26.0 + side * rows as f64;
        let top = self.lines.iter().filter_map(value).max().unwrap_or(0).max(1);
        let mut picture = Picture::new(MARGIN + side * cols as f64 + 16.0, bottom + 44.0);
        for row in &self.lines {
            let x = MARGIN + side * (row.ordinal / rows) as f64;
            let y = bottom - side * (row.ordinal % rows + 1) as f64;
            let share = value(row).map(|value| value as f64 / top as f64);
            let fill = if self.measure().is_some() { share.map_or(WHITE, ramp) } else { shade(row.outcome) };
            picture.rectangle(
                (x, y),
                (side, side),
                if side >= 10.0 { Paint::outlined(fill, WHITE) } else { Paint::solid(fill) },
            );
            if let Some(label) = value(row)
                .map(|value| value.to_string())
                .or((row.outcome != Some(Outcome::Win)).then(|| row.letter()))
                .filter(|_| side >= 16.0)
            {
                picture.text(
                    (x + side / 2.0, y + side / 2.0),
                    label,
                    0.45 * side,
                    if fill == BLUE || share > Some(0.5) { WHITE } else { INK },
                );
            }
        }
        picture.rectangle((MARGIN, 26.0), (side * cols as f64, bottom - 26.0), Paint::line(INK, 1.0));
        ticks(across.0, across.1).for_each(|tick| {
            picture.text((MARGIN + side * ((tick - across.0) as f64 + 0.5), bottom + 12.0), tick, 11.0, INK)
        });
        ticks(up.0, up.1).for_each(|tick| {
            picture.text((MARGIN - 16.0, bottom - side * ((tick - up.0) as f64 + 0.5)), tick, 11.0, INK)
        });
        picture.text((MARGIN + side * cols as f64 / 2.0, bottom + 32.0), &names[0], 13.0, INK);
        picture.text((MARGIN.max(width_of(&names[1], 13.0)) / 2.0 + 8.0, 12.0), &names[1], 13.0, INK);
        picture.append(&if self.measure().is_some() {
            legend(&[0, top / 2, top].map(|value| (ramp(value as f64 / top as f64), value.to_string())))
        } else {
            self.outcome_legend()
        });
        picture
    }
}
