//! A table as a picture: a strip or a scatter for one range, and a grid for two.

use winward_core::Outcome;
use winward_lang::Diagnostic;

use super::{Line, Sheet};
use crate::notation::title;
use crate::picture::{BLUE, Colour, GREY, INK, ORANGE, PALE, Paint, Picture, WHITE, width_of};

const MOST_POINTS: u64 = 300_000;
const MOST_THERMOGRAPHS: usize = 64;
const LONGEST_STRIP: u64 = 600;
/// Room for the labels on the left and below.
const MARGIN: f64 = 56.0;
/// Sizes of text.
const TICK: f64 = 11.0;
const AXIS_NAME: f64 = 13.0;

/// Lost is dark, drawn is middling and won is pale, so that the three stay apart in print.
fn shade(outcome: Option<Outcome>) -> Colour {
    outcome.map_or(WHITE, |outcome| [BLUE, ORANGE, PALE][outcome as usize])
}

/// From pale for 0 to dark for 1.
fn ramp(share: f64) -> Colour {
    const NAVY: Colour = 0x002a52;
    let channel = |shift: u32| {
        let [pale, dark] = [PALE, NAVY].map(|colour| f64::from(colour >> shift & 255));
        ((pale * (1.0 - share) + dark * share) as Colour) << shift
    };
    channel(16) | channel(8) | channel(0)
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

/// A repetition that a table shows, and that nothing proves.
#[derive(Clone, Copy)]
struct ApparentPeriod {
    length: usize,
    /// The number from which it holds.
    from: i64,
}

impl ApparentPeriod {
    /// The shortest that the later half of `rows` shows, at least three times over. The rows begin at the number `first`.
    fn of<T: PartialEq>(rows: &[T], first: i64) -> Option<Self> {
        const LONGEST: usize = 5000;
        (1..=(rows.len() / 3).min(LONGEST)).find_map(|length| {
            let last_exception = (length..rows.len()).rfind(|&at| rows[at] != rows[at - length]);
            let start = last_exception.map_or(0, |at| at + 1 - length);
            let is_convincing = start <= rows.len() / 2 && start + 3 * length <= rows.len();
            is_convincing.then(|| Self { length, from: first + start as i64 })
        })
    }

    fn begins_at(self, number: i64) -> bool {
        number >= self.from && (number - self.from) % self.length as i64 == 0
    }

    fn caption(self) -> Picture {
        let Self { length, from } = self;
        Picture::of_text(&format!("Within this range, the pattern has period {length} from {from} on."), 12.0)
    }
}

impl Sheet<'_> {
    /// The table as a picture, if one or two ranges vary. It shows margins, or else what was asked for.
    pub fn plot(&self) -> Result<Picture, Diagnostic> {
        if self.wanted.theory.is_some() {
            return self.thermographs();
        }
        let Some(count) = self.starts.count().filter(|&count| count <= MOST_POINTS) else {
            return Err(Diagnostic::new(format!("a plot holds at most {MOST_POINTS} starts")));
        };
        let names: Vec<String> = self.starts.range_names();
        let body = match *self.starts.ranges() {
            [range] if count <= LONGEST_STRIP && self.measure().is_none() => self.strip_plot(&names[0], range),
            [range] => self.scatter(&names[0], range),
            [across, up] => self.grid_plot(&names, across, up),
            _ => return Err(Diagnostic::new("a plot needs one range or two, as in n=0..40")),
        };
        let subject = self.measure().unwrap_or("the outcome for the player to move");
        let title = format!("{}: {subject}", title(self.starts.rules()));
        let mut picture = Picture { title: title.clone(), ..Picture::default() };
        picture.place(&Picture::of_text(&title, 15.0), (8.0, 6.0), 1.0);
        picture.append(&body);
        Ok(picture)
    }

    fn thermographs(&self) -> Result<Picture, Diagnostic> {
        if !self.shows_temperatures() {
            return Err(Diagnostic::new("only the values of normal play have thermographs"));
        } else if self.lines.len() > MOST_THERMOGRAPHS {
            return Err(Diagnostic::new(format!("a plot holds at most {MOST_THERMOGRAPHS} thermographs"))
                .with_help("keep fewer starts with --where"));
        }
        let known: Vec<_> =
            self.lines.iter().filter_map(|line| Some((self.start_of(line), line.assessment?.appraisal()?))).collect();
        Ok(crate::value::thermographs(title(self.starts.rules()), &known))
    }

    fn measure(&self) -> Option<&'static str> {
        let all = [
            (self.shows_margins(), "margin"),
            (self.wanted.grundy, "Grundy value"),
            (self.shows_remoteness(), "remoteness"),
        ];
        all.into_iter().find_map(|(is_shown, name)| is_shown.then_some(name))
    }

    /// The least and the greatest of `values`, of 0, and of `least_top`.
    fn extent(&self, value: impl Fn(&Line<'_>) -> Option<i64>, least_top: i64) -> (i64, i64) {
        self.lines
            .iter()
            .filter_map(value)
            .fold((0, least_top), |(least, most), value| (least.min(value), most.max(value)))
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

    /// Only a table with no row missing or unknown shows a period.
    fn period(&self, first: i64) -> Option<ApparentPeriod> {
        if !self.is_complete() || Some(self.lines.len() as u64) != self.starts.count() {
            return None;
        }
        let rows: Vec<_> =
            self.lines.iter().map(|row| (row.outcome, &row.grundy, row.remoteness, row.margin)).collect();
        ApparentPeriod::of(&rows, first)
    }

    /// Lines of cells. Where there is a period, each line holds a whole number of them, with a bar before each.
    fn strip_plot(&self, name: &str, (first, last): (i64, i64)) -> Picture {
        const SIDE: f64 = 28.0;
        const LINE_HEIGHT: f64 = 1.8 * SIDE;
        const WIDEST: usize = 30;
        let period = self.period(first);
        let per_line = match period {
            Some(ApparentPeriod { length, .. }) if length <= WIDEST => WIDEST / length * length,
            _ => WIDEST,
        } as u64;
        let corner = |ordinal: u64| {
            (MARGIN + SIDE * (ordinal % per_line) as f64, 8.0 + LINE_HEIGHT * (ordinal / per_line) as f64)
        };
        let last_ordinal = last.abs_diff(first);
        let width = MARGIN + SIDE * per_line.min(last_ordinal + 1) as f64 + 10.0;
        let mut picture = Picture::new(width, corner(last_ordinal).1 + LINE_HEIGHT);
        picture.text((MARGIN / 2.0, 18.0 + SIDE), name, 12.0, INK);
        for row in &self.lines {
            let (x, y) = corner(row.ordinal);
            let number = first + row.ordinal as i64;
            let ink = if row.outcome == Some(Outcome::Lose) { WHITE } else { INK };
            let size_that_fits = 1.5 * SIDE / number.to_string().len() as f64;
            picture.rectangle((x, y), (SIDE, SIDE), Paint::outlined(shade(row.outcome), GREY));
            picture.text((x + SIDE / 2.0, y + SIDE / 2.0), row.letter(), 14.0, ink);
            picture.text((x + SIDE / 2.0, y + SIDE + 10.0), number, size_that_fits.min(TICK), INK);
            if period.is_some_and(|period| period.length > 1 && period.begins_at(number)) {
                picture.line(&[(x, y - 5.0), (x, y + SIDE + 5.0)], INK, 2.5);
            }
        }
        picture.append(&self.outcome_legend());
        if let Some(period) = period {
            picture.append(&period.caption());
        }
        picture
    }

    /// A dot for each row. Where there is a period, every other repetition is shaded.
    fn scatter(&self, name: &str, (first, last): (i64, i64)) -> Picture {
        const WIDTH: f64 = 720.0;
        const HEIGHT: f64 = 320.0;
        const MOST_BANDS: usize = 30;
        let is_measured = self.measure().is_some();
        let value = |row: &Line<'_>| if is_measured { row.measured() } else { row.outcome.map(|known| known as i64) };
        let (bottom, top) = self.extent(value, 2);
        let span = last.abs_diff(first).max(1);
        let x = |number: i64| MARGIN + 6.0 + (WIDTH - 12.0) * number.abs_diff(first) as f64 / span as f64;
        let y = |value: i64| HEIGHT - (HEIGHT - 14.0) * value.abs_diff(bottom) as f64 / top.abs_diff(bottom) as f64;
        let mut picture = Picture::new(MARGIN + WIDTH + 24.0, HEIGHT + MARGIN);

        let period = self.period(first);
        if let Some(ApparentPeriod { length, from }) = period {
            let is_crowded = last.abs_diff(from) / length as u64 > 2 * MOST_BANDS as u64;
            for start in (from..=last).step_by(2 * length).take(if is_crowded { 1 } else { MOST_BANDS }) {
                let end = last.min(start.saturating_add(length as i64));
                picture.rectangle((x(start), 8.0), (x(end) - x(start), HEIGHT), Paint::solid(PALE));
            }
        }

        picture.line(&[(MARGIN, 8.0), (MARGIN, HEIGHT + 8.0), (MARGIN + WIDTH, HEIGHT + 8.0)], INK, 1.0);
        for tick in ticks(first, last) {
            picture.text((x(tick), HEIGHT + 20.0), tick, TICK, INK);
        }
        for tick in ticks(bottom, top) {
            let label = if is_measured { tick.to_string() } else { ["loses", "draws", "wins"][tick as usize].into() };
            picture.text((MARGIN - 22.0, y(tick)), label, TICK, INK);
        }
        picture.text((MARGIN + WIDTH / 2.0, HEIGHT + 40.0), name, AXIS_NAME, INK);

        let radius = if self.lines.len() > 1000 { 1.0 } else { 2.5 };
        for row in &self.lines {
            if let Some(value) = value(row) {
                picture.circle((x(first + row.ordinal as i64), y(value)), radius, Paint::solid(BLUE));
            }
        }
        if let Some(period) = period {
            picture.append(&period.caption());
        }
        picture
    }

    /// A cell for each row, with the first range across and the second upwards.
    fn grid_plot(&self, names: &[String], across: (i64, i64), up: (i64, i64)) -> Picture {
        const TOP: f64 = 26.0;
        let [cols, rows] = [across, up].map(|(first, last)| last.abs_diff(first) + 1);
        let side = (600.0 / cols.max(rows) as f64).min(28.0);
        let width = side * cols as f64;
        let bottom = TOP + side * rows as f64;
        let (least, greatest) = self.extent(|line| line.measured(), 1);
        let share_of = |value: i64| value.abs_diff(least) as f64 / greatest.abs_diff(least) as f64;
        let mut picture = Picture::new(MARGIN + width + 16.0, bottom + 44.0);

        for row in &self.lines {
            let x = MARGIN + side * (row.ordinal / rows) as f64;
            let y = bottom - side * (row.ordinal % rows + 1) as f64;
            let share = row.measured().map(share_of);
            let fill = if self.measure().is_some() { share.map_or(WHITE, ramp) } else { shade(row.outcome) };
            let paint = if side >= 10.0 { Paint::outlined(fill, WHITE) } else { Paint::solid(fill) };
            picture.rectangle((x, y), (side, side), paint);
            // Most cells are won, and the others stand out better if those are left blank.
            let is_blank = side < 16.0 || share.is_none() && row.outcome == Some(Outcome::Win);
            if !is_blank {
                let label = row.measured().map_or_else(|| row.letter(), |value| value.to_string());
                let ink = if fill == BLUE || share > Some(0.5) { WHITE } else { INK };
                picture.text((x + side / 2.0, y + side / 2.0), label, 0.45 * side, ink);
            }
        }

        picture.rectangle((MARGIN, TOP), (width, bottom - TOP), Paint::line(INK, 1.0));
        for tick in ticks(across.0, across.1) {
            picture.text((MARGIN + side * ((tick - across.0) as f64 + 0.5), bottom + 12.0), tick, TICK, INK);
        }
        for tick in ticks(up.0, up.1) {
            picture.text((MARGIN - 16.0, bottom - side * ((tick - up.0) as f64 + 0.5)), tick, TICK, INK);
        }
        picture.text((MARGIN + width / 2.0, bottom + 32.0), &names[0], AXIS_NAME, INK);
        picture.text((MARGIN.max(width_of(&names[1], AXIS_NAME)) / 2.0 + 8.0, 12.0), &names[1], AXIS_NAME, INK);
        picture.append(&match self.measure() {
            Some(_) => legend(
                &[least, least.midpoint(greatest), greatest].map(|value| (ramp(share_of(value)), value.to_string())),
            ),
            None => self.outcome_legend(),
        });
        picture
    }
}
