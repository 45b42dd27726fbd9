mod bad_input;
mod chain;
mod history;
mod learning;
mod reviews;
mod saving;
