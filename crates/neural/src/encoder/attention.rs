//! Self-attention within each sequence, by any [`Path`].

use candle_core::{DType, Device, Result, Tensor};

use super::Input;
use super::MASKED;
#[cfg(feature = "cuda")]
use super::cuda;
use super::input::Packing;
use super::kernels::{Attend, MeanShares, Mix, Shares};
use super::operations::Path;

/// Made once for a batch, and used by every layer.
pub(super) struct Attention<'a> {
    input: &'a Input,
    path: Path,
    /// Whether some sequence has several groups, which take in nothing from each other.
    has_groups: bool,
    /// Where sequences are padded, what hides that, and what hides other groups too:
    /// [sequences, 1, longest, longest].
    masks: Vec<Tensor>,
}

impl<'a> Attention<'a> {
    pub fn new(input: &'a Input, path: Path, dtype: DType) -> Result<Self> {
        let has_groups = input.packing.groups.iter().any(|&group| group != 0);
        let mut masks = Vec::new();
        if path != Path::Cpu {
            for by_group in [false, true].into_iter().take(1 + usize::from(has_groups)) {
                masks.push(mask(&input.packing, by_group, input.ids.device())?.to_dtype(dtype)?);
            }
        }
        Ok(Self { input, path, has_groups, masks })
    }

    /// Each token's mix of the values, and the shares over whole sequences, for [`Self::mean`].
    pub fn attend(&self, [queries, keys, values]: &[Tensor; 3]) -> Result<(Tensor, Tensor)> {
        let shares = self.shares(queries, keys, false)?;
        let used = if self.has_groups { self.shares(queries, keys, true)? } else { shares.clone() };
        let mix = match self.path {
            Path::Cpu => used.apply_op2(values, Mix(self.input.packing.clone()))?,
            #[cfg(feature = "cuda")]
            Path::Cuda => cuda::mix(&used, values)?,
            Path::Plain => {
                let by_head = used.matmul(&self.by_head(values)?)?;
                self.input.unpad(&by_head.transpose(1, 2)?.flatten_from(2)?)?
            }
        };
        Ok((mix, shares))
    }

    /// The mix alone.
    pub fn mix(&self, all @ [queries, keys, values]: &[Tensor; 3]) -> Result<Tensor> {
        if self.path != Path::Cpu || all.iter().any(Tensor::track_op) {
            return self.attend(all).map(|(mix, _)| mix);
        }
        let shares = Shares { packing: self.input.packing.clone(), by_group: self.has_groups };
        queries.apply_op3_no_bwd(keys, values, &Attend(shares))
    }

    /// Over the heads: [sequences, longest, longest].
    pub fn mean(&self, shares: &Tensor) -> Result<Tensor> {
        match self.path {
            Path::Cpu => shares.apply_op1(MeanShares(self.input.packing.clone())),
            #[cfg(feature = "cuda")]
            Path::Cuda => cuda::mean_shares(shares),
            Path::Plain => shares.mean(1),
        }
    }

    fn shares(&self, queries: &Tensor, keys: &Tensor, by_group: bool) -> Result<Tensor> {
        let packing = self.input.packing.clone();
        let mask = || &self.masks[usize::from(by_group)];
        match self.path {
            Path::Cpu => queries.apply_op2(keys, Shares { packing, by_group }),
            #[cfg(feature = "cuda")]
            Path::Cuda => cuda::shares(queries, keys, mask(), packing.heads),
            Path::Plain => {
                let scale = ((packing.width / packing.heads) as f64).powf(-0.5);
                let scores = (self.by_head(queries)?.matmul(&self.by_head(keys)?.t()?)? * scale)?;
                self.path.softmax(&scores.broadcast_add(mask())?)
            }
        }
    }

    /// [sequences, heads, longest, the width of a head]
    fn by_head(&self, states: &Tensor) -> Result<Tensor> {
        let packing = &self.input.packing;
        let shape = (packing.rows.len(), packing.longest(), packing.heads, ());
        self.input.pad(states)?.reshape(shape)?.transpose(1, 2)?.contiguous()
    }
}

fn mask(packing: &Packing, by_group: bool, device: &Device) -> Result<Tensor> {
    let longest = packing.longest();
    let mut cells = Vec::with_capacity(packing.rows.len() * longest * longest);
    for rows in &packing.rows {
        let groups = &packing.groups[rows.clone()];
        for query in 0..longest {
            let own = groups.get(query).filter(|_| by_group);
            let sees =
                |key| groups.get(key).is_some_and(|group| own.is_none_or(|own| own == group));
            cells.extend((0..longest).map(|key| if sees(key) { 0.0 } else { MASKED }));
        }
    }
    Tensor::from_vec(cells, (packing.rows.len(), 1, longest, longest), device)
}
