//! Compiles Clausa's own kernels, in a build for CUDA.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    #[cfg(feature = "cuda")]
    cudaforge::KernelBuilder::new()
        .source_files(["src/encoder/cuda/kernels.cu"])
        .watch(["src/encoder/cuda"])
        .build_ptx()
        .expect("nvcc could not compile the kernels");
}
