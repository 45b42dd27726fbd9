//! Tries a GPU before any model relies on it.

use std::panic::{UnwindSafe, catch_unwind};

use candle_core::{DType, Device, Result, Tensor};

/// The device, once it has run a kernel and a matrix product, or else why it can't.
///
/// candle loads a kernel at its first use, so a GPU or driver that is too old still opens. And on
/// Metal it panics where there is no GPU, or macOS is older than 15.
pub(crate) fn working(
    open: impl FnOnce() -> Result<Device> + UnwindSafe,
) -> std::result::Result<Device, String> {
    let attempt = || -> Result<Device> {
        let device = open()?;
        let square = (Tensor::ones((2, 2), DType::F32, &device)? + 1.0)?;
        // A GPU reports some errors only when the result is read.
        square.matmul(&square)?.sum_all()?.to_scalar::<f32>()?;
        Ok(device)
    };
    match catch_unwind(attempt) {
        Ok(outcome) => outcome.map_err(|cause| cause.to_string()),
        Err(panic) => {
            let formatted = panic.downcast_ref::<String>().map(String::as_str);
            let message = formatted.or(panic.downcast_ref::<&str>().copied());
            Err(message.unwrap_or("its driver failed").to_owned())
        }
    }
}
