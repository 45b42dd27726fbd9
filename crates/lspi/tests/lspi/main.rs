mod bad_input;
mod chain;
mod guesses;
mod history;
mod learning;
mod reviews;
mod saving;
