//! The way in for a model that is written with PICT's options in mind.

use std::path::Path;

use crate::error::{Error, Notes};
use crate::front::Spec;
use crate::read::{PictSyntax, read_file, read_pict};

impl Spec {
    /// Reads a file as a PICT model, whatever it looks like. As in PICT, no lock is honoured.
    ///
    /// [`Spec::from_path`] reads a model too, where it has the default syntax.
    #[doc(hidden)]
    pub fn from_pict(path: impl AsRef<Path>, syntax: PictSyntax) -> Result<Spec, Error> {
        Spec::new(read_pict(read_file(path.as_ref())?, syntax, Notes::default())?)
    }
}
