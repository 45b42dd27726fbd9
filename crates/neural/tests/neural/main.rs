mod checkpoint;
mod dpgnn;
mod encoder;
mod hub;
mod parity;
mod server;
mod tiny;
mod training;
