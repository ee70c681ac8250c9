//! The families of detection functions.

use std::ops::Range;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum KeyForm {
    HalfNormal,
    HazardRate,
    Uniform,
}

/// A family of detection functions.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Key {
    pub form: KeyForm,
    /// The number of cosine adjustments.
    pub cosines: usize,
    /// Whether it levels off above zero, as when a near animal trips the camera for a far one.
    pub floored: bool,
}

impl Key {
    /// The orders of the cosines. A key with a scale has no need of the first.
    pub fn orders(self) -> Range<usize> {
        let first = if self.form == KeyForm::Uniform { 1 } else { 2 };
        first..first + self.cosines
    }
}
