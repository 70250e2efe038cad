//! Types with unknown parts, and making two of them equal.
//!
//! The only way to build a type is "list of", so a type is a leaf and a depth, and unifying is subtracting depths. An
//! unknown that would have to contain itself shows as equal leaves at different depths, so no other check is needed.

use crate::tree::Type;

/// A leaf inside `depth` levels of list.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Ty {
    pub(super) depth: usize,
    leaf: Leaf,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Leaf {
    Number,
    Boolean,
    /// It may turn out to be any type, a list too.
    Unknown(usize),
}

/// What is known of a type, without the identity of its unknown part.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Outline {
    pub(super) depth: usize,
    pub(super) boolean: Option<bool>,
}

impl Outline {
    pub(super) const UNKNOWN: Self = Self { depth: 0, boolean: None };
}

impl Ty {
    pub(super) const NUMBER: Self = Self { depth: 0, leaf: Leaf::Number };
    pub(super) const BOOLEAN: Self = Self { depth: 0, leaf: Leaf::Boolean };

    /// The type of a list of these.
    pub(super) fn listed(self) -> Self {
        self.at_depth(self.depth + 1)
    }

    pub(super) fn at_depth(self, depth: usize) -> Self {
        Self { depth, ..self }
    }

    pub(super) fn is_open(self) -> bool {
        matches!(self.leaf, Leaf::Unknown(_))
    }
}

impl From<Type> for Ty {
    fn from(ty: Type) -> Self {
        if ty.boolean { Self::BOOLEAN } else { Self::NUMBER }.at_depth(ty.depth.into())
    }
}

/// What each unknown has been found to be, if anything.
#[derive(Default)]
pub(super) struct Unifier(Vec<Option<Ty>>);

impl Unifier {
    pub(super) fn fresh(&mut self) -> Ty {
        self.0.push(None);
        Ty { depth: 0, leaf: Leaf::Unknown(self.0.len() - 1) }
    }

    /// `ty` with all that is known of it filled in.
    pub(super) fn resolved(&self, mut ty: Ty) -> Ty {
        while let Leaf::Unknown(id) = ty.leaf
            && let Some(inner) = self.0[id]
        {
            ty = inner.at_depth(ty.depth + inner.depth);
        }
        ty
    }

    /// Makes the two equal, if they can be.
    pub(super) fn unify(&mut self, a: Ty, b: Ty) -> bool {
        let a = self.resolved(a);
        let b = self.resolved(b);
        if a.leaf == b.leaf {
            return a.depth == b.depth;
        }
        // Binding the younger unknown keeps the chains that `resolved` follows short.
        let age = |ty: Ty| if let Leaf::Unknown(id) = ty.leaf { id } else { 0 };
        for (open, other) in if age(a) > age(b) { [(a, b), (b, a)] } else { [(b, a), (a, b)] } {
            if let Leaf::Unknown(id) = open.leaf
                && other.depth >= open.depth
            {
                self.0[id] = Some(other.at_depth(other.depth - open.depth));
                return true;
            }
        }
        false
    }

    pub(super) fn outline(&self, ty: Ty) -> Outline {
        let ty = self.resolved(ty);
        Outline { depth: ty.depth, boolean: (!ty.is_open()).then_some(ty.leaf == Leaf::Boolean) }
    }

    pub(super) fn instance_of(&mut self, outline: Outline) -> Ty {
        match outline.boolean {
            None => self.fresh(),
            Some(true) => Ty::BOOLEAN,
            Some(false) => Ty::NUMBER,
        }
        .at_depth(outline.depth)
    }

    /// The final type. What is still unknown, such as the entries of `[]`, is a number.
    pub(super) fn settled(&self, ty: Ty) -> Type {
        let outline = self.outline(ty);
        Type { depth: outline.depth.min(u8::MAX.into()) as u8, boolean: outline.boolean == Some(true) }
    }

    pub(super) fn describe(&self, ty: Ty) -> String {
        match self.outline(ty) {
            Outline { depth: 1, boolean: None } => "a list".to_owned(),
            Outline { depth: 2, boolean: None } => "a list of lists".to_owned(),
            _ => self.settled(ty).to_string(),
        }
    }
}
