//! The shape of a state variable, which play never changes.

use winward_lang::Value;

/// The lengths of a value's lists.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Shape {
    Number,
    /// So many entries, all of one shape.
    Uniform(usize, Box<Shape>),
    /// Entries of several shapes, each with how many numbers come before it.
    Ragged(Vec<(usize, Shape)>),
    /// A list of numbers whose length is left open, to read the rules for every length at once.
    Open,
}

impl Shape {
    /// The shape of `value`, whose lists nest `depth` deep. It does not look at the numbers.
    pub(crate) fn of(value: &Value, depth: u8) -> Self {
        let Some(list) = value.as_list() else { return Self::Number };
        if depth <= 1 {
            return Self::Uniform(list.len() as usize, Box::new(Self::Number));
        }
        let shapes: Vec<Self> = list.iter().map(|entry| Self::of(&entry, depth - 1)).collect();
        if shapes.iter().all(|shape| *shape == shapes[0]) {
            let each = shapes.first().cloned().unwrap_or(Self::Uniform(0, Box::new(Self::Number)));
            return Self::Uniform(shapes.len(), Box::new(each));
        }
        let mut before = 0;
        let placed = |shape: Self| {
            before += shape.numbers();
            (before - shape.numbers(), shape)
        };
        Self::Ragged(shapes.into_iter().map(placed).collect())
    }

    /// How many numbers it holds. An open list counts as empty.
    pub(crate) fn numbers(&self) -> usize {
        match self {
            Self::Number => 1,
            Self::Uniform(len, each) => len * each.numbers(),
            Self::Ragged(entries) => entries.last().map_or(0, |(before, last)| before + last.numbers()),
            Self::Open => 0,
        }
    }

    /// The length, if it is a list of a fixed length.
    pub(crate) fn len(&self) -> Option<usize> {
        match self {
            Self::Uniform(len, _) => Some(*len),
            Self::Ragged(entries) => Some(entries.len()),
            Self::Number | Self::Open => None,
        }
    }

    /// The shape of the entry at `index`, or of any entry if the index is not known.
    pub(crate) fn entry(&self, index: Option<i64>) -> Option<&Self> {
        match self {
            Self::Number => None,
            Self::Uniform(_, each) => Some(each),
            Self::Ragged(entries) => entries.get(usize::try_from(index?).ok()?).map(|(_, shape)| shape),
            Self::Open => Some(&Self::Number),
        }
    }

    /// Whether so many indices always lead to a number.
    pub(crate) fn has_depth(&self, depth: usize) -> bool {
        match (self, depth.checked_sub(1)) {
            (Self::Number, less) => less.is_none(),
            (_, None) => false,
            (Self::Uniform(_, each), Some(less)) => each.has_depth(less),
            (Self::Ragged(entries), Some(less)) => entries.iter().all(|(_, shape)| shape.has_depth(less)),
            (Self::Open, Some(less)) => less == 0,
        }
    }

    /// How many numbers come before the one at these indices, if they lead to one.
    #[inline]
    pub(crate) fn place(&self, indices: impl IntoIterator<Item = Option<i64>>) -> Option<usize> {
        let mut shape = self;
        let mut place = 0;
        for index in indices {
            let index = usize::try_from(index?).ok()?;
            let before;
            (before, shape) = match shape {
                Self::Uniform(len, each) if index < *len => (index * each.numbers(), &**each),
                Self::Ragged(entries) => entries.get(index).map(|(before, shape)| (*before, shape))?,
                _ => return None,
            };
            place += before;
        }
        matches!(shape, Self::Number).then_some(place)
    }

    /// The rows and columns of a rectangular grid, or of a list as one row.
    pub(crate) fn rectangle(&self) -> Option<(usize, usize)> {
        let Self::Uniform(len, each) = self else { return None };
        match &**each {
            Self::Number => Some((1, *len)),
            Self::Uniform(cols, cell) if **cell == Self::Number => Some((*len, *cols)),
            _ => None,
        }
    }
}
