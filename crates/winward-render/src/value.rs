//! What a game is worth in sums: as sentences, as fields and as a thermograph.

use std::cmp::Ordering;

use serde_json::json;
use winward_answer::{Assessment, Position, Theory};
use winward_core::Player;
use winward_values::smith::Smith;
use winward_values::{Appraisal, Class, Dyadic};

use crate::picture::{BLUE, GREY, INK, Picture, RED, width_of};

/// The value, the genus or Smith's value alone.
pub fn short(assessment: &Assessment) -> String {
    match assessment {
        Assessment::Value(appraisal) => appraisal.written.text.clone(),
        Assessment::Genus(genus) => genus.to_string(),
        Assessment::Smith(smith) => smith.to_string(),
    }
}

/// The field that holds [`short`].
pub fn field(theory: Theory, is_misere: bool) -> &'static str {
    match (theory, is_misere) {
        (Theory::Conway, false) => "value",
        (Theory::Conway, true) => "genus",
        (Theory::Smith, _) => "smith",
    }
}

/// Adds to `json` the fields of a value, each of which is null if that is not known.
pub fn add_fields(json: &mut serde_json::Value, appraisal: Option<&Appraisal>) {
    json["value"] = json!(appraisal.map(|own| &own.written.text));
    json["shortened"] = json!(appraisal.map(|own| own.written.is_shortened));
    json["class"] = json!(appraisal.map(|own| own.class.letter()));
    json["temperature"] = json!(appraisal.map(|own| own.thermograph.temperature.to_string()));
    json["mean"] = json!(appraisal.map(|own| own.thermograph.mean.to_string()));
    json["stops"] = json!(appraisal.map(|own| own.stops.each_ref().map(Dyadic::to_string)));
    json["atomic_weight"] = json!(appraisal.and_then(|own| own.atomic_weight.as_ref()).map(|own| &own.text));
}

/// `=`, `<`, `>` or `||`.
pub fn relation_sign(relation: Option<Ordering>) -> &'static str {
    relation.map_or("||", |order| ["<", "=", ">"][(order as i8 + 1) as usize])
}

/// The sentence that says how a game stands to the value written `other`.
pub fn relation(relation: Option<Ordering>, other: &str) -> String {
    let words =
        relation.map_or("confused with", |order| ["less than", "equal to", "greater than"][(order as i8 + 1) as usize]);
    format!("It is {words} {other}.")
}

/// Who wins a game of this class, as a clause.
pub(crate) fn winner(class: Class, position: &Position) -> String {
    match class {
        Class::Left => format!("{} wins whoever starts", position.player_name(Player::First)),
        Class::Right => format!("{} wins whoever starts", position.player_name(Player::Second)),
        Class::Next => "whoever starts wins".to_owned(),
        Class::Previous => "whoever starts loses".to_owned(),
    }
}

/// What `position` is worth, in sentences.
pub fn sentences(assessment: &Assessment, position: &Position) -> Vec<String> {
    let appraisal = match assessment {
        Assessment::Genus(genus) => return vec![format!("The genus is {genus}.")],
        Assessment::Smith(smith @ Smith::Finite(_)) => {
            return vec![format!("Smith's value is {smith}: it plays like a Nim heap of that size.")];
        }
        Assessment::Smith(smith) => return vec![format!("Smith's value is {smith}: it plays like no Nim heap.")],
        Assessment::Value(appraisal) => appraisal,
    };
    let Appraisal { written, class, stops: [left, right], thermograph, atomic_weight, .. } = &**appraisal;
    let mut lines = vec![format!("The value is {written}, so {}.", winner(*class, position))];
    lines
        .extend(written.is_shortened.then(|| "It is too long to print whole: … stands for deeper options.".to_owned()));
    if thermograph.temperature > Dyadic::ZERO {
        lines.push(format!(
            "Its temperature is {} and its mean {}. Play stops at {left} if {} starts, and at {right} if {} does.",
            thermograph.temperature,
            thermograph.mean,
            position.player_name(Player::First),
            position.player_name(Player::Second),
        ));
    }
    let weight = atomic_weight.as_ref().filter(|_| !position.is_impartial() && *class != Class::Previous);
    lines.extend(weight.map(|weight| format!("It is all small, with atomic weight {weight}.")));
    lines
}

/// Pixels: the plotted area, and the room around it.
const WIDTH: f64 = 240.0;
const HEIGHT: f64 = 170.0;
const MARGIN: f64 = 56.0;
const LABEL: f64 = 11.0;
const LONGEST_CAPTION: usize = 44;
const IN_A_ROW: usize = 4;

/// Thermographs side by side, each under its caption. By custom the positive numbers lie to the left.
pub fn thermographs(title: &str, all: &[(String, &Appraisal)]) -> Picture {
    let mut picture = Picture { title: title.to_owned(), ..Picture::of_text(title, 15.0) };
    for row in all.chunks(IN_A_ROW) {
        let top = picture.size.1;
        for (column, (caption, appraisal)) in row.iter().enumerate() {
            picture.place(&thermograph(caption, appraisal), (column as f64 * (WIDTH + 2.0 * MARGIN), top), 1.0);
        }
    }
    picture
}

fn shortened(text: &str) -> String {
    if text.chars().count() > LONGEST_CAPTION {
        text.chars().take(LONGEST_CAPTION - 1).chain(['…']).collect()
    } else {
        text.to_owned()
    }
}

fn thermograph(caption: &str, Appraisal { written, stops, thermograph, .. }: &Appraisal) -> Picture {
    let mut picture = Picture::new(WIDTH + 2.0 * MARGIN, HEIGHT + 2.0 * MARGIN);
    let middle = MARGIN + WIDTH / 2.0;
    picture.text((middle, 14.0), shortened(caption), 12.0, INK);
    picture.text((middle, 32.0), shortened(&written.text), 12.0, INK);
    // Both axes have one scale, so that the walls lean by half a right angle.
    let (span, heat) = ((&stops[0] - &stops[1]).to_f64(), thermograph.temperature.to_f64().max(0.0));
    let scale = if heat > 0.0 && span.is_finite() { (0.9 * WIDTH / span).min(0.75 * HEIGHT / heat) } else { 0.0 };
    let at = |temperature: &Dyadic, stop: &Dyadic| {
        let across = if scale > 0.0 { scale * ((stop - &stops[1]).to_f64() - span / 2.0) } else { 0.0 };
        (middle - across, MARGIN + HEIGHT - if scale > 0.0 { scale * temperature.to_f64() } else { 0.0 })
    };
    picture.line(&[(MARGIN, MARGIN), (MARGIN, MARGIN + HEIGHT), (MARGIN + WIDTH, MARGIN + HEIGHT)], GREY, 1.0);
    for (wall, colour) in thermograph.walls.iter().zip([BLUE, RED]) {
        picture.line(&wall.corners().map(|[temperature, stop]| at(temperature, stop)).collect::<Vec<_>>(), colour, 2.0);
    }
    let foot = at(&thermograph.temperature, &thermograph.mean);
    picture.line(&[foot, (foot.0, MARGIN)], INK, 2.0);
    picture.arrowhead(foot, (foot.0, MARGIN - 6.0), INK);
    let mean = shortened(&format!("mean {}", thermograph.mean));
    picture.text((foot.0 + 10.0 + width_of(&mean, LABEL) / 2.0, MARGIN + 6.0), mean, LABEL, INK);
    for stop in &stops[..if heat > 0.0 { 2 } else { 1 }] {
        picture.text((at(&Dyadic::ZERO, stop).0, MARGIN + HEIGHT + 14.0), shortened(&stop.to_string()), LABEL, INK);
    }
    if heat > 0.0 {
        picture.line(&[(MARGIN, foot.1), foot], GREY, 0.5);
    }
    let temperature = shortened(&format!("temperature {}", thermograph.temperature));
    picture.text((middle, MARGIN + HEIGHT + 36.0), temperature, LABEL, INK);
    picture
}
