mod dpgnn;
mod encoder;
mod hub;
mod server;
mod tiny;
mod training;
