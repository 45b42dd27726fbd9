//! Other tools' formats.
use crate::{
    Error, Format,
    read::{intake::Intake, records::Records},
};
pub fn recognise(_: &clausa_corpus::Meta) -> Option<Format> {
    None
}
pub fn read(format: Format, _: &mut Records, _: &mut Intake) -> Result<(), Error> {
    Err(Error::NotReadable(format))
}
pub mod documents {
    use super::*;
    pub fn read(_: &[crate::read::folder::Entry], _: &str, _: &mut Intake) -> Result<bool, Error> {
        Ok(false)
    }
    pub fn read_brat_pair(_: &std::path::Path, _: &mut Intake) -> Result<(), Error> {
        Err(Error::NotReadable(Format::Brat))
    }
}
