//! From the trunk's states to the scores of labels and links.

use candle_core::{Result, Tensor, bail};

use super::Reader;
use super::batch::{Batch, Pairs};
use super::plan::{DPGNN, NORMS, field_columns, sway_columns};
use crate::dpgnn::{Graph, Masks, Network, Stack};
use crate::dropout::Dropout;
use crate::encoder::{Transformer, gelu, linear};

/// One reader's pass over one batch.
pub(super) struct Pass<'a> {
    reader: &'a Reader,
    batch: &'a Batch<'a>,
    /// Each adapted layer's states and attention.
    layers: Vec<(Tensor, Tensor)>,
    /// A unit vector for each clause, of what the trunk and the top make of it.
    pub states: Tensor,
    /// The heads' own vector for each clause.
    clauses: Tensor,
}

/// The scores of the head that compares every two clauses.
pub(super) struct Comparison {
    pub pairs: Pairs,
    /// A row for each source, as [`Pairs::by_source`] lays it out.
    pub targets: Tensor,
    /// The same, for the choice among the targets that the labels allow.
    pub choices: Tensor,
    /// [pairs, link types]
    pub types: Tensor,
    /// [pairs, the source's labels, the target's labels]
    pub sway: Option<Tensor>,
}

impl<'a> Pass<'a> {
    pub fn new(
        reader: &'a Reader,
        transformer: &Transformer,
        batch: &'a Batch<'a>,
        trunk: &Tensor,
        dropout: &mut Dropout,
    ) -> Result<Self> {
        let depth = transformer.config.layers;
        let adapted = depth - reader.design.layers..depth;
        let layers = transformer.with(&reader.weights).run(
            &batch.input,
            Some(trunk.clone()),
            adapted,
            dropout,
        )?;
        let standard = |states: &Tensor, [centre, scale]: [&str; 2]| {
            batch
                .pool(states)?
                .broadcast_sub(reader.weight(centre)?)?
                .broadcast_mul(reader.weight(scale)?)
        };
        let top = standard(&layers[layers.len() - 1].0, NORMS[1])?;
        let states = (standard(trunk, NORMS[0])? + top.detach())?;
        let states = states.broadcast_div(&(states.sqr()?.sum_keepdim(1)? + 1e-12)?.sqrt()?)?;

        let alone = Tensor::cat(&[dropout.apply(top)?, batch.places()?], 1)?;
        let alone = gelu(reader.layer("clause", &alone)?)?;
        let context = gelu(reader.layer("context", &dropout.apply(batch.with_context(&alone)?)?)?)?;
        let clauses = dropout.apply((alone + context)?)?;
        Ok(Self { reader, batch, layers, states, clauses })
    }

    /// [clauses, labels]
    pub fn labels(&self) -> Result<Tensor> {
        let names = self.reader.design.labels.iter().map(|id| format!("label.{id}"));
        self.reader.columns(names, &self.clauses)
    }

    /// For each field: [clauses, values].
    pub fn fields(&self) -> Result<Vec<Tensor>> {
        let scores = |field| self.reader.columns(field_columns(field), &self.clauses);
        self.reader.design.fields.iter().map(scores).collect()
    }

    pub fn compare(&self) -> Result<Comparison> {
        let (reader, pairs) = (self.reader, self.batch.pairs()?);
        // Half of each end's vector is added to the other's, and half multiplied.
        let end =
            |name, rows| reader.layer(name, &self.clauses)?.index_select(rows, 0)?.chunk(2, 1);
        let (source, target) = (end("source", &pairs.sources)?, end("target", &pairs.targets)?);
        let product = (&source[1] * &target[1])?;
        let [from, to] =
            [&pairs.sources, &pairs.targets].map(|rows| self.states.index_select(rows, 0));
        // Cosines differ by tenths.
        let likeness = ((from? * to?)?.sum_keepdim(1)? * 4.0)?;
        let joint = reader
            .layer("pair", &Tensor::cat(&[&product, &(&pairs.distances * 3.0)?, &likeness], 1)?)?;
        let features = Tensor::cat(&[gelu(((joint + &source[0])? + &target[0])?)?, product], 1)?;
        let types = reader.design.link_types.iter().map(|id| format!("type.{id}"));
        let by_source = |name: &str| {
            pairs.by_source(&reader.columns([name.to_owned()].into_iter(), &features)?)
        };
        let labels = reader.design.labels.len();
        let sway = || {
            let scores = reader.columns(sway_columns(&reader.design), &features)?;
            scores.reshape(((), labels, labels))
        };
        Ok(Comparison {
            sway: reader.design.has_sway.then(sway).transpose()?,
            targets: by_source("link")?,
            choices: by_source("choice")?,
            types: reader.columns(types, &features)?,
            pairs,
        })
    }

    /// DPGNN's scores for pairs, each a clause of the batch and a clause of its page:
    /// [pairs, classes].
    pub fn judge(&self, pairs: &[(usize, usize)], dropout: &mut Dropout) -> Result<Tensor> {
        let (stack, graphs) = self.stack(pairs)?;
        let masks = Masks::new(&graphs.iter().collect::<Vec<_>>(), stack.states.device())?;
        self.with_network(|network| network.logits(&stack, &masks, dropout))
    }

    pub fn alignment(&self, pair: (usize, usize), words: [usize; 2]) -> Result<Vec<Vec<f32>>> {
        let (stack, graphs) = self.stack(&[pair])?;
        self.with_network(|network| network.alignment(&stack, &graphs[0], words))
    }

    fn with_network<T>(&self, work: impl FnOnce(Network) -> T) -> T {
        work(Network {
            shape: DPGNN,
            weights: &self.reader.weights,
            classes: &self.reader.design.classes(),
        })
    }

    /// Picks each pair's tokens out of the pass over its page, so that no pair is encoded again.
    fn stack(&self, pairs: &[(usize, usize)]) -> Result<(Stack, Vec<Graph>)> {
        let (batch, packing) = (self.batch, &self.batch.input.packing);
        let graph = |&(source, target): &(usize, usize)| {
            let (page, own) = batch.clauses[source];
            let (graph, rows) = batch.pages[page].graph([own, target]);
            (graph, (page, rows))
        };
        let (graphs, members): (Vec<_>, Vec<_>) = pairs.iter().map(graph).unzip();
        let length = graphs.iter().map(Graph::len).max().unwrap_or(0);
        let (longest, depth) = (packing.longest(), self.layers.len());
        let (mut rows, mut cells) = (Vec::new(), Vec::new());
        for (page, own) in &members {
            let padded = || (0..length).map(|at| own[at.min(own.len() - 1)]);
            for layer in 0..depth {
                let start = layer * packing.tokens() + packing.rows[*page].start;
                rows.extend(padded().map(|row| start + row));
                let square = (layer * packing.rows.len() + page) * longest;
                for row in padded() {
                    cells.extend(padded().map(|column| (square + row) * longest + column));
                }
            }
        }
        let probed = self.layers.iter().map(|(states, _)| self.reader.layer("probed", states));
        let states = Tensor::cat(&probed.collect::<Result<Vec<_>>>()?, 0)?;
        let attention: Vec<_> =
            self.layers.iter().map(|(_, attention)| attention.detach()).collect();
        let attention = Tensor::cat(&attention, 0)?.flatten_all()?;
        let pick = |from: Tensor, indices: Vec<usize>| {
            from.index_select(&batch.indices(indices.into_iter())?, 0)?.reshape((
                pairs.len(),
                depth,
                length,
                (),
            ))
        };
        // Padding attends to nothing, as where pairs are encoded on their own.
        let real =
            members.iter().flat_map(|(_, own)| (0..length).map(|at| f32::from(at < own.len())));
        let real =
            Tensor::from_iter(real, states.device())?.reshape((pairs.len(), 1, 1, length))?;
        let attention = pick(attention, cells)?.broadcast_mul(&real)?;
        Ok((Stack { states: pick(states, rows)?, attention }, graphs))
    }
}

impl Reader {
    fn layer(&self, name: &str, input: &Tensor) -> Result<Tensor> {
        let weight = |part| self.weight(&format!("head.{name}.{part}"));
        linear(input, weight("weight")?, weight("bias")?)
    }

    /// One score for each of the named columns, whose last entry is a bias.
    fn columns(&self, names: impl Iterator<Item = String>, input: &Tensor) -> Result<Tensor> {
        let columns = names.map(|name| self.weight(&format!("column.{name}")));
        let (columns, width) =
            (Tensor::cat(&columns.collect::<Result<Vec<_>>>()?, 1)?, input.dim(1)?);
        let scores = input.contiguous()?.matmul(&columns.narrow(0, 0, width)?.contiguous()?)?;
        scores.broadcast_add(&columns.narrow(0, width, 1)?)
    }

    fn weight(&self, name: &str) -> Result<&Tensor> {
        match self.weights.get(name) {
            Some(weight) => Ok(weight),
            None => bail!("the reader has no weight {name}"),
        }
    }
}
