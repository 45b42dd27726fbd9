//! The words' embeddings, read from the encoder's file as they are needed. They are a third of its
//! weights, and a review uses a few hundred rows.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::sync::{Mutex, PoisonError};

use candle_core::{DType, Device, Result, Tensor};

pub(super) const WORD_TABLE: &str = "embeddings.word_embeddings.weight";

pub(crate) struct WordTable {
    /// It stays open, so a download that takes the file's place does not change it.
    file: Mutex<File>,
    /// Where the first row is.
    start: u64,
    dtype: DType,
    width: usize,
}

impl WordTable {
    pub fn new(file: File, start: u64, dtype: DType, width: usize) -> Self {
        Self { file: Mutex::new(file), start, dtype, width }
    }

    /// [ids, width]
    pub fn rows(&self, ids: &Tensor) -> Result<Tensor> {
        let (ids, size) = (ids.to_vec1::<u32>()?, self.width * self.dtype.size_in_bytes());
        let mut bytes = vec![0; ids.len() * size];
        let mut file = self.file.lock().unwrap_or_else(PoisonError::into_inner);
        for (&id, row) in ids.iter().zip(bytes.chunks_exact_mut(size)) {
            file.seek(SeekFrom::Start(self.start + u64::from(id) * size as u64))?;
            file.read_exact(row)?;
        }
        Tensor::from_raw_buffer(&bytes, self.dtype, &[ids.len(), self.width], &Device::Cpu)
    }
}
