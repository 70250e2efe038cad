//! A graph with a number or a truth at each vertex.
//!
//! The layout is stress majorisation (Gansner, Koren and North, 2004): each vertex moves in turn to where its distances
//! to the others best match the lengths of the paths to them. It starts from a circle, so it is the same on every run,
//! and depends on the graph alone, so vertices stay put during play. A round takes time quadratic in the vertices.

use std::collections::VecDeque;
use std::f64::consts::TAU;

use winward_lang::Value;
use winward_lang::adjacency::{Edge, edges_of};

use super::boards::Entries;
use super::places::{Kind, Outline};
use super::{GREY, INK, PALE, Paint, Picture, Point, WHITE};

const MOST_VERTICES: usize = 120;
const ROUNDS: usize = 60;
const EDGE_LENGTH: f64 = 56.0;
const RADIUS: f64 = 13.0;
const MARGIN: f64 = 28.0;

/// The drawing, if `graph` is one and `marks` has an entry for each vertex. A vertex whose entry is 0 or false is pale.
pub(super) fn vertices(graph: &Value, marks: &Value, entries: Entries) -> Option<Picture> {
    let order = graph.as_list()?.len() as usize;
    let is_boolean = marks.as_list()?.get(0)?.as_bool().is_some();
    let marks = marks.leaves();
    if marks.len() != order || order > MOST_VERTICES {
        return None;
    }
    let edges = Vec::from_iter(edges_of(graph).ok()?);
    let centres = layout(order, &edges);
    let [width, height] =
        [|at: &Point| at.0, |at: &Point| at.1].map(|side| centres.iter().map(side).fold(0.0, f64::max));
    let mut picture = Picture::new(width + MARGIN, height + MARGIN);
    for [a, b] in edges {
        picture.line(&[centres[a], centres[b]], GREY, 1.5);
    }
    for (vertex, (&centre, mark)) in centres.iter().zip(marks).enumerate() {
        picture.offer(Kind::Item(vertex), &[vertex as i64], mark, String::new(), Outline::Circle(centre, RADIUS + 3.0));
        let is_faint = mark == 0 && is_boolean;
        picture.circle(
            centre,
            RADIUS,
            if is_faint { Paint::outlined(PALE, GREY) } else { Paint::outlined(WHITE, INK) },
        );
        match mark {
            _ if is_boolean => {}
            0 if entries == Entries::Pieces => {}
            1 | 2 if entries == Entries::Pieces => picture.piece(centre, mark),
            _ => picture.text(centre, mark, 13.0, INK),
        }
        let label = if is_boolean { centre } else { (centre.0 + RADIUS + 3.0, centre.1 - RADIUS - 3.0) };
        picture.text(
            label,
            vertex,
            if is_boolean { 13.0 } else { 10.0 },
            if is_boolean && !is_faint { INK } else { GREY },
        );
    }
    Some(picture)
}

/// The centre of each vertex, with a margin above and to the left of all.
fn layout(order: usize, edges: &[Edge]) -> Vec<Point> {
    let distances = distances(order, edges);
    let radius = EDGE_LENGTH * order as f64 / TAU;
    let angles = (0..order).map(|vertex| TAU * vertex as f64 / order as f64);
    let mut centres: Vec<Point> = angles.map(|angle| (radius * angle.sin(), -radius * angle.cos())).collect();
    for vertex in (0..order).cycle().take(if order > 1 { ROUNDS * order } else { 0 }) {
        let own = centres[vertex];
        let mut pull = (0.0, 0.0);
        let mut total_weight = 0.0;
        for other in (0..order).filter(|&other| other != vertex) {
            let wanted = EDGE_LENGTH * distances[vertex][other] as f64;
            let (x, y) = centres[other];
            let stretch = wanted / (own.0 - x).hypot(own.1 - y).max(1e-6);
            let weight = wanted.powi(-2);
            pull.0 += weight * (x + stretch * (own.0 - x));
            pull.1 += weight * (y + stretch * (own.1 - y));
            total_weight += weight;
        }
        centres[vertex] = (pull.0 / total_weight, pull.1 / total_weight);
    }
    let left = centres.iter().map(|at| at.0).fold(f64::INFINITY, f64::min);
    let top = centres.iter().map(|at| at.1).fold(f64::INFINITY, f64::min);
    centres.into_iter().map(|(x, y)| (x - left + MARGIN, y - top + MARGIN)).collect()
}

/// The edges on a shortest path between each two vertices. Where there is none, it is one more than the longest.
fn distances(order: usize, edges: &[Edge]) -> Vec<Vec<usize>> {
    let mut neighbours = vec![Vec::new(); order];
    for &[a, b] in edges {
        neighbours[a].push(b);
        neighbours[b].push(a);
    }
    let from = |start: usize| {
        let mut found = vec![None; order];
        let mut queue = VecDeque::from([(start, 0)]);
        while let Some((vertex, distance)) = queue.pop_front() {
            if found[vertex].is_none() {
                found[vertex] = Some(distance);
                queue.extend(neighbours[vertex].iter().map(|&next| (next, distance + 1)));
            }
        }
        found
    };
    let found: Vec<Vec<Option<usize>>> = (0..order).map(from).collect();
    let beyond = found.iter().flatten().flatten().max().map_or(1, |longest| longest + 1);
    found.into_iter().map(|row| row.into_iter().map(|distance| distance.unwrap_or(beyond)).collect()).collect()
}
