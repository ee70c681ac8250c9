//! Reads the named list that R passes. R has validated it, so a failure here is a bug in R/.

use duiker_core::error::{Error, Result};
use duiker_core::mcmc::ChainSettings;
use extendr_api::prelude::{Attributes, CanBeNA, List, Rbool, Rinternals, Robj};

/// R's missing integer.
pub const NA: i32 = i32::MIN;

pub struct Input(Vec<(&'static str, Robj)>);

pub fn wrong(name: &str, expected: &str) -> Error {
    Error::Input(format!("The core needs `{name}` to be {expected}."))
}

impl Input {
    pub fn new(list: &List) -> Self {
        Self(list.iter().collect())
    }

    /// Whether the item is there and not `NULL`.
    pub fn has(&self, name: &str) -> bool {
        self.item(name).is_ok()
    }

    pub fn item(&self, name: &str) -> Result<&Robj> {
        let found = self
            .0
            .iter()
            .find(|(key, item)| *key == name && !item.is_null());
        found
            .map(|(_, item)| item)
            .ok_or_else(|| wrong(name, "given"))
    }

    /// Borrows a double vector or array, without a copy. `NA` is NaN.
    pub fn slice(&self, name: &str) -> Result<&[f64]> {
        self.item(name)?
            .as_real_slice()
            .ok_or_else(|| wrong(name, "double"))
    }

    /// Borrows an integer vector, without a copy.
    pub fn integers(&self, name: &str) -> Result<&[i32]> {
        self.item(name)?
            .as_integer_slice()
            .ok_or_else(|| wrong(name, "integer"))
    }

    /// Copies a double, integer or logical vector or array. `NA` is NaN.
    pub fn numbers(&self, name: &str) -> Result<Vec<f64>> {
        let item = self.item(name)?;
        let widen = |x: i32| {
            if x == NA { f64::NAN } else { f64::from(x) }
        };
        if let Some(integers) = item.as_integer_slice() {
            Ok(integers.iter().copied().map(widen).collect())
        } else if let Some(flags) = item.as_logical_slice() {
            let number = |flag: &Rbool| {
                if flag.is_na() {
                    f64::NAN
                } else {
                    flag.is_true().into()
                }
            };
            Ok(flags.iter().map(number).collect())
        } else {
            self.slice(name).map(<[f64]>::to_vec)
        }
    }

    pub fn number(&self, name: &str) -> Result<f64> {
        match self.numbers(name)?[..] {
            [number] if !number.is_nan() => Ok(number),
            _ => Err(wrong(name, "one number")),
        }
    }

    pub fn pair(&self, name: &str) -> Result<[f64; 2]> {
        self.numbers(name)?
            .try_into()
            .map_err(|_| wrong(name, "two numbers"))
    }

    /// Copies each column of a double matrix.
    pub fn columns(&self, name: &str) -> Result<Vec<Vec<f64>>> {
        let ([rows, columns], values) = (self.dimensions(name)?, self.slice(name)?);
        Ok((0..columns)
            .map(|column| values[column * rows..][..rows].to_vec())
            .collect())
    }

    pub fn count(&self, name: &str) -> Result<usize> {
        self.number(name).map(|number| number as usize)
    }

    pub fn flag(&self, name: &str) -> Result<bool> {
        self.number(name).map(|number| number != 0.0)
    }

    /// R's positions, which start at 1, as indices, which start at 0.
    pub fn indices(&self, name: &str) -> Result<Vec<usize>> {
        let index = |position: f64| (position >= 1.0).then(|| position as usize - 1);
        let indices: Option<_> = self.numbers(name)?.into_iter().map(index).collect();
        indices.ok_or_else(|| wrong(name, "positions from 1"))
    }

    pub fn text(&self, name: &str) -> Result<&str> {
        self.item(name)?
            .as_str()
            .ok_or_else(|| wrong(name, "one string"))
    }

    pub fn texts(&self, name: &str) -> Result<Vec<&str>> {
        self.item(name)?
            .as_str_vector()
            .ok_or_else(|| wrong(name, "text"))
    }

    /// Copies text.
    pub fn strings(&self, name: &str) -> Result<Vec<String>> {
        Ok(self.texts(name)?.into_iter().map(str::to_owned).collect())
    }

    pub fn dimensions<const N: usize>(&self, name: &str) -> Result<[usize; N]> {
        let dim = self.item(name)?.get_attrib("dim");
        let sizes = dim
            .as_ref()
            .and_then(Robj::as_integer_slice)
            .unwrap_or_default();
        let sizes: Vec<usize> = sizes.iter().map(|&size| size as usize).collect();
        sizes
            .try_into()
            .map_err(|_| wrong(name, &format!("an array of {N} dimensions")))
    }

    pub fn list(&self, name: &str) -> Result<Self> {
        Self::nested(self.item(name)?, name)
    }

    /// A list of lists.
    pub fn lists(&self, name: &str) -> Result<Vec<Self>> {
        let outer = self.list(name)?;
        outer
            .0
            .iter()
            .map(|(_, item)| Self::nested(item, name))
            .collect()
    }

    fn nested(item: &Robj, name: &str) -> Result<Self> {
        List::try_from(item)
            .map(|list| Self::new(&list))
            .map_err(|_| wrong(name, "a list"))
    }

    /// The item `settings`, as `chain_settings()` makes it.
    pub fn chain_settings(&self) -> Result<ChainSettings> {
        let settings = self.list("settings")?;
        Ok(ChainSettings {
            chains: settings.count("chains")?,
            warmup: settings.count("iter_warmup")?,
            sampling: settings.count("iter_sampling")?,
            thin: settings.count("thin")?,
            save_warmup: settings.flag("save_warmup")?,
            seed: settings.seed()?,
        })
    }

    pub fn seed(&self) -> Result<u64> {
        self.number("seed").map(|seed| seed as u64)
    }

    /// The item `cores`, or that of `settings`.
    pub fn cores(&self) -> Result<usize> {
        self.count("cores")
            .or_else(|_| self.list("settings")?.count("cores"))
    }
}
