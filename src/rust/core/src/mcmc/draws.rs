//! What a sampler stores: named blocks of values, which keep their names all the way to R.

use std::ops::Range;

pub(super) const DIVERGENT: &str = "divergent__";

/// Some variables that share a name, such as `density[forest]` and `density[slope]`.
#[derive(Clone, Debug)]
pub struct Block {
    pub name: String,
    /// What tells its variables apart. A single number has one label, which is empty.
    pub labels: Vec<String>,
}

impl Block {
    pub fn number(name: &str) -> Self {
        Self {
            name: name.to_owned(),
            labels: vec![String::new()],
        }
    }

    /// Puts `label` in front: `D` becomes `D[fox]`, and `density[slope]` becomes `density[fox,slope]`.
    pub fn qualify(&mut self, label: &str) {
        for own in &mut self.labels {
            let separator = if own.is_empty() { "" } else { "," };
            *own = format!("{label}{separator}{own}");
        }
    }

    pub fn variables(&self) -> impl Iterator<Item = String> {
        self.labels.iter().map(|label| match label.as_str() {
            "" => self.name.clone(),
            label => format!("{}[{label}]", self.name),
        })
    }
}

/// The weights of a bend or a field. They mean nothing one by one, and most bends are out of the
/// model in most draws, so they are kept apart from the variables.
#[derive(Clone, Debug)]
pub struct BasisWeights {
    pub block: Block,
    /// The draws that have them, and the weights in each of those in turn.
    pub draws: Vec<usize>,
    pub values: Vec<f64>,
}

impl BasisWeights {
    pub fn width(&self) -> usize {
        self.values.len() / self.draws.len().max(1)
    }

    pub fn rows(&self) -> impl Iterator<Item = (usize, &[f64])> {
        self.draws
            .iter()
            .copied()
            .zip(self.values.chunks(self.width().max(1)))
    }

    /// The draws of several runs that record the same terms. `place` gives each draw's new number
    /// from that of its run and its own, or leaves it out.
    pub fn merge(runs: &[&[Self]], place: impl Fn(usize, usize) -> Option<usize>) -> Vec<Self> {
        let merge = |(term, first): (usize, &Self)| {
            let (mut draws, mut values) = (Vec::new(), Vec::new());
            for (run, terms) in runs.iter().enumerate() {
                for (draw, weights) in terms[term].rows() {
                    if let Some(draw) = place(run, draw) {
                        draws.push(draw);
                        values.extend(weights);
                    }
                }
            }
            Self {
                block: first.block.clone(),
                draws,
                values,
            }
        };
        runs[0].iter().enumerate().map(merge).collect()
    }
}

/// The draws of one chain, row after row. A sampler records the same blocks in every row.
#[derive(Default)]
pub struct Recorder {
    pub values: Vec<f64>,
    pub basis_weights: Vec<BasisWeights>,
    /// The number of this draw, and how many terms have given their weights in it.
    draw: usize,
    terms: usize,
    /// Names are taken down only when this is there, which is once for a run.
    blocks: Option<Vec<Block>>,
}

impl Recorder {
    pub fn with_capacity(values: usize) -> Self {
        Self {
            values: Vec::with_capacity(values),
            ..Self::default()
        }
    }

    /// The blocks that `record` writes, and how many basis weights.
    pub fn layout(record: impl FnOnce(&mut Self)) -> (Vec<Block>, usize) {
        let mut recorder = Self {
            blocks: Some(Vec::new()),
            ..Self::default()
        };
        record(&mut recorder);
        let weights = recorder.basis_weights.iter().map(|term| term.values.len());
        (recorder.blocks.unwrap_or_default(), weights.sum())
    }

    pub fn end_draw(&mut self) {
        (self.draw, self.terms) = (self.draw + 1, 0);
    }

    /// `weights` is empty if the term is out of the model.
    pub fn basis_weights(&mut self, name: &str, label: &str, weights: &[f64]) {
        if self.draw == 0 {
            let (name, labels) = (name.to_owned(), vec![label.to_owned()]);
            let (block, draws, values) = (Block { name, labels }, Vec::new(), Vec::new());
            self.basis_weights.push(BasisWeights {
                block,
                draws,
                values,
            });
        }
        let own = &mut self.basis_weights[self.terms];
        own.draws.extend((!weights.is_empty()).then_some(self.draw));
        own.values.extend(weights);
        self.terms += 1;
    }

    pub fn number(&mut self, name: &str, value: f64) {
        self.labelled(name, [""], [value]);
    }

    /// Each part of a sampler that makes Hamiltonian moves says whether this draw's diverged.
    pub fn divergence(&mut self, diverged: bool) {
        self.number(DIVERGENT, diverged.into());
    }

    /// Values that are numbered from 1.
    pub fn vector(&mut self, name: &str, values: &[f64]) {
        self.labelled(name, 1..=values.len(), values.iter().copied());
    }

    pub fn labelled(
        &mut self,
        name: impl ToString,
        labels: impl IntoIterator<Item: ToString>,
        values: impl IntoIterator<Item = f64>,
    ) {
        self.values.extend(values);
        if let Some(blocks) = &mut self.blocks {
            blocks.push(Block {
                name: name.to_string(),
                labels: labels.into_iter().map(|x| x.to_string()).collect(),
            });
        }
    }
}

/// Draws laid out as iterations x chains x variables, iterations varying fastest.
#[derive(Clone, Debug)]
pub struct Draws {
    pub blocks: Vec<Block>,
    pub values: Vec<f64>,
    pub basis_weights: Vec<BasisWeights>,
    pub iterations: usize,
    pub chains: usize,
    /// Seconds of warm-up and of sampling, for each chain.
    pub seconds: Vec<[f64; 2]>,
}

impl Draws {
    /// No variables yet.
    pub fn empty(iterations: usize, chains: usize) -> Self {
        Self {
            blocks: Vec::new(),
            values: Vec::new(),
            basis_weights: Vec::new(),
            iterations,
            chains,
            seconds: vec![[0.0; 2]; chains],
        }
    }

    /// The number of draws of each variable.
    pub fn count(&self) -> usize {
        self.iterations * self.chains
    }

    pub fn variables(&self) -> Vec<String> {
        self.blocks.iter().flat_map(Block::variables).collect()
    }

    /// Each block, and where its draws are in `values`.
    pub fn spans(&self) -> impl Iterator<Item = (&Block, Range<usize>)> {
        self.blocks.iter().scan(0, |end, block| {
            let start = *end;
            *end += block.labels.len() * self.count();
            Some((block, start..*end))
        })
    }

    /// The draws of each variable in the blocks of that name, chain after chain.
    pub fn named<'a>(&'a self, name: &'a str) -> impl Iterator<Item = &'a [f64]> {
        self.spans()
            .filter(move |(block, _)| block.name == name)
            .flat_map(|(_, span)| self.values[span].chunks(self.count()))
    }

    pub fn push(&mut self, block: Block, values: impl IntoIterator<Item = f64>) {
        self.blocks.push(block);
        self.values.extend(values);
    }

    /// Leaves one mark for each draw, of whether any part of the model diverged in it.
    pub fn merge_divergences(&mut self) {
        let spans = self.spans().filter(|(block, _)| block.name == DIVERGENT);
        let spans: Vec<Range<usize>> = spans.map(|(_, span)| span).collect();
        if spans.is_empty() {
            return;
        }
        let mut any = vec![0.0_f64; self.count()];
        for span in spans.into_iter().rev() {
            for (any, own) in any.iter_mut().zip(self.values.drain(span)) {
                *any = any.max(own);
            }
        }
        self.blocks.retain(|block| block.name != DIVERGENT);
        self.push(Block::number(DIVERGENT), any);
    }

    pub fn add_seconds(&mut self, part: &Self) {
        for (whole, part) in self.seconds.iter_mut().zip(&part.seconds) {
            crate::math::add_scaled(whole, 1.0, part);
        }
    }

    /// Takes in a part of the model that was sampled apart, with `label` in front of its own.
    pub fn append(&mut self, mut part: Self, label: Option<&str>) {
        if let Some(label) = label {
            let bases = part.basis_weights.iter_mut().map(|term| &mut term.block);
            part.blocks
                .iter_mut()
                .chain(bases)
                .for_each(|x| x.qualify(label));
        }
        self.add_seconds(&part);
        self.blocks.extend(part.blocks);
        self.values.extend(part.values);
        self.basis_weights.extend(part.basis_weights);
    }
}
