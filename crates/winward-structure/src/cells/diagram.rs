//! Functions of a few cells with small domains, as reduced, ordered decision diagrams.
//!
//! A term becomes a diagram by giving its first cell each value in turn and simplifying. Cells are tested in order,
//! needless tests are left out, and equal parts are shared. So a function has just one diagram however it was spelt, and
//! two functions are equal if their diagrams have the same number.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::term::{Builder, Inputs, Op, Term};

/// Building and walking a diagram recurse once for each cell.
pub(crate) const MOST_CELLS: usize = 512;

/// A cell's value, as its place among the values that cells can have. In a condition's diagram, 0 or 1.
pub(crate) type Code = u8;

/// A function, by its number in one [`Diagrams`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Diagram(u32);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Node {
    Leaf(Code),
    /// The function for each code of the cell. They test only later cells.
    Test {
        cell: usize,
        branches: Vec<Diagram>,
    },
}

/// A store of diagrams over cells that all have the same possible values.
#[derive(Clone, Debug, Default)]
pub(crate) struct Diagrams {
    nodes: Vec<Node>,
    numbers: FxHashMap<Node, Diagram>,
    restrictions: FxHashMap<(Diagram, usize, Code), Diagram>,
}

impl Diagrams {
    pub(crate) fn node(&self, diagram: Diagram) -> &Node {
        &self.nodes[diagram.0 as usize]
    }

    /// A measure of the work done and of the memory used.
    pub(crate) fn size(&self) -> usize {
        self.nodes.len() + self.restrictions.len()
    }

    fn intern(&mut self, node: Node) -> Diagram {
        if let Node::Test { branches, .. } = &node
            && branches.iter().all(|branch| *branch == branches[0])
        {
            return branches[0];
        }
        *self.numbers.entry(node).or_insert_with_key(|node| {
            self.nodes.push(node.clone());
            Diagram(self.nodes.len() as u32 - 1)
        })
    }

    /// The diagram of `term` where its cells range over `values`, with `leaf` giving the code of each result. Nothing
    /// if the term reads anything else, or lacks a value somewhere.
    pub(crate) fn of_term(
        &mut self,
        builder: &Builder<'_>,
        term: &Term,
        values: &[i64],
        leaf: &mut impl FnMut(i64) -> Code,
    ) -> Option<Diagram> {
        (term.cells().len() <= MOST_CELLS).then_some(())?;
        self.expand(builder, term, values, leaf, &mut FxHashMap::default())
    }

    fn expand(
        &mut self,
        builder: &Builder<'_>,
        term: &Term,
        values: &[i64],
        leaf: &mut impl FnMut(i64) -> Code,
        known: &mut FxHashMap<Term, Diagram>,
    ) -> Option<Diagram> {
        if let Some(number) = term.as_number() {
            return Some(self.intern(Node::Leaf(leaf(number))));
        } else if let Some(&diagram) = known.get(term) {
            return Some(diagram);
        }
        let cell = *term.cells().first()?;
        let mut branches = Vec::with_capacity(values.len());
        for &value in values {
            let is_it = |leaf: &Op| matches!(leaf, Op::Cell(own, _) if *own == cell);
            let rest = builder.substitute(term, Inputs::CELLS, |leaf| is_it(leaf).then(|| Term::number(value)));
            branches.push(self.expand(builder, &rest, values, leaf, known)?);
        }
        let diagram = self.intern(Node::Test { cell, branches });
        known.insert(term.clone(), diagram);
        Some(diagram)
    }

    /// The function with `cell` fixed at `code`.
    pub(crate) fn restricted(&mut self, diagram: Diagram, cell: usize, code: Code) -> Diagram {
        let (tested, branches) = match self.node(diagram) {
            Node::Test { cell: tested, branches } if *tested == cell => return branches[usize::from(code)],
            Node::Test { cell: tested, branches } if *tested < cell => (*tested, branches.clone()),
            _ => return diagram,
        };
        if let Some(&known) = self.restrictions.get(&(diagram, cell, code)) {
            return known;
        }
        let branches = branches.into_iter().map(|branch| self.restricted(branch, cell, code)).collect();
        let restricted = self.intern(Node::Test { cell: tested, branches });
        self.restrictions.insert((diagram, cell, code), restricted);
        restricted
    }

    /// The function of new cells 0, 1, 2, … that stand for the old `cells`, which include all that it reads. A new
    /// cell with some code counts as the old one with `recode[code]`, and each result goes through `leaf`.
    pub(crate) fn renamed(
        &mut self,
        diagram: Diagram,
        cells: &[usize],
        recode: &[Code],
        leaf: &impl Fn(Code) -> Code,
    ) -> Diagram {
        fn from(
            this: &mut Diagrams,
            (diagram, cell): (Diagram, usize),
            renaming: (&[usize], &[Code], &impl Fn(Code) -> Code),
            known: &mut FxHashMap<(Diagram, usize), Diagram>,
        ) -> Diagram {
            let (cells, recode, leaf) = renaming;
            if let Node::Leaf(code) = *this.node(diagram) {
                return this.intern(Node::Leaf(leaf(code)));
            } else if let Some(&renamed) = known.get(&(diagram, cell)) {
                return renamed;
            }
            let branch = |&code: &Code| {
                let rest = this.restricted(diagram, cells[cell], code);
                from(this, (rest, cell + 1), renaming, known)
            };
            let branches = recode.iter().map(branch).collect();
            let renamed = this.intern(Node::Test { cell, branches });
            known.insert((diagram, cell), renamed);
            renamed
        }
        from(self, (diagram, 0), (cells, recode, leaf), &mut FxHashMap::default())
    }

    /// The result for the codes that `code_of` gives, or its failure to give one.
    pub(crate) fn result<E>(
        &self,
        mut diagram: Diagram,
        mut code_of: impl FnMut(usize) -> Result<Code, E>,
    ) -> Result<Code, E> {
        loop {
            match self.node(diagram) {
                Node::Leaf(code) => return Ok(*code),
                Node::Test { cell, branches } => diagram = branches[usize::from(code_of(*cell)?)],
            }
        }
    }

    /// The nodes that can be reached where each cell has a code that `is_possible` allows.
    pub(crate) fn reachable(&self, diagram: Diagram, is_possible: impl Fn(usize, Code) -> bool) -> Vec<&Node> {
        let mut seen = FxHashSet::from_iter([diagram]);
        let mut nodes = vec![self.node(diagram)];
        let mut done = 0;
        while let Some(&node) = nodes.get(done) {
            done += 1;
            let Node::Test { cell, branches } = node else { continue };
            let possible = branches.iter().zip(0..).filter(|&(_, code)| is_possible(*cell, code));
            nodes.extend(possible.filter(|(branch, _)| seen.insert(**branch)).map(|(branch, _)| self.node(*branch)));
        }
        nodes
    }

    /// The results that the function can have where each cell has a code that `is_possible` allows.
    pub(crate) fn results(&self, diagram: Diagram, is_possible: impl Fn(usize, Code) -> bool) -> Vec<Code> {
        let leaf = |node: &Node| if let Node::Leaf(code) = node { Some(*code) } else { None };
        self.reachable(diagram, is_possible).into_iter().filter_map(leaf).collect()
    }

    /// The cells on which the function depends, some perhaps more than once.
    pub(crate) fn cells(&self, diagram: Diagram) -> Vec<usize> {
        let tested = |node: &Node| if let Node::Test { cell, .. } = node { Some(*cell) } else { None };
        self.reachable(diagram, |_, _| true).into_iter().filter_map(tested).collect()
    }
}
