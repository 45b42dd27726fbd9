// One module of all the kernels. Each is launched by the Rust file of its header's name.
// Every parameter is eight bytes wide, as `launch.rs` passes them. None sums with atomics, so the
// same training gives the same model.

#define KERNEL extern "C" __global__ void

#include "rows.cuh"

#include "adam.cuh"
#include "attention.cuh"
