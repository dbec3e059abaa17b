use std::ops::Deref;

use crate::Color;

/// The colour of each of a field's 256 indices.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Table(pub [Color; 256]);

impl Table {
    pub fn is_opaque(&self) -> bool {
        self.iter().all(|color| color.is_opaque())
    }
}

impl Deref for Table {
    type Target = [Color; 256];

    fn deref(&self) -> &Self::Target {
        &self.0
    }
}
