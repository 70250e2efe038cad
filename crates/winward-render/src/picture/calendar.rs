//! A date, as a leaf of a calendar.

use super::places::{Kind, Outline};
use super::{BLUE, GREY, INK, Paint, Picture, Point, SNOW, WHITE};

const MONTHS: [&str; 12] = [
    "January",
    "February",
    "March",
    "April",
    "May",
    "June",
    "July",
    "August",
    "September",
    "October",
    "November",
    "December",
];

/// January is month 1. `with_labels`, all the months and days stand beside the leaf.
pub(super) fn date(month: i64, day: i64, year: Option<i64>, with_labels: bool) -> Option<Picture> {
    let name = MONTHS.get(usize::try_from(month).ok()?.checked_sub(1)?)?;
    let mut picture = Picture::new(104.0, if year.is_some() { 104.0 } else { 86.0 });
    picture.rectangle((2.0, 2.0), (100.0, picture.size.1 - 4.0), Paint::outlined(WHITE, INK));
    picture.rectangle((2.0, 2.0), (100.0, 26.0), Paint::outlined(BLUE, INK));
    picture.text((52.0, 15.0), name, 15.0, SNOW);
    picture.text((52.0, 55.0), day, 38.0, INK);
    if let Some(year) = year {
        picture.text((52.0, 89.0), year, 15.0, INK);
    }
    if with_labels {
        let months = choices(0, MONTHS.iter().map(|name| name[..3].to_owned()), month, 6, (32.0, 22.0));
        let days = choices(1, (1..=31).map(|day| day.to_string()), day, 8, (24.0, 22.0));
        picture.place(&months, (110.0, 2.0), 1.0);
        picture.place(&days, (110.0, months.size.1 + 8.0), 1.0);
    }
    Some(picture)
}

/// A box for each of `names`, in lines. They are numbered from 1, and the `chosen` one is filled.
fn choices(group: i64, names: impl Iterator<Item = String>, chosen: i64, in_a_line: i64, size: Point) -> Picture {
    let mut picture = Picture::default();
    for (name, index) in names.zip(0..) {
        let corner = (size.0 * (index % in_a_line) as f64, size.1 * (index / in_a_line) as f64);
        let far_corner = (corner.0 + size.0, corner.1 + size.1);
        let is_chosen = index + 1 == chosen;
        picture.rectangle(corner, size, Paint::outlined(if is_chosen { BLUE } else { WHITE }, GREY));
        let outline = Outline::between(corner, far_corner);
        picture.text(outline.centre(), &name, 11.0, if is_chosen { SNOW } else { INK });
        picture.offer(Kind::Seat, &[group, index + 1], is_chosen.into(), String::new(), outline);
        picture.size = (picture.size.0.max(far_corner.0 + 2.0), far_corner.1 + 2.0);
    }
    picture
}
