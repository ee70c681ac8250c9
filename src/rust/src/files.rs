//! Compressed files.

use std::path::PathBuf;

use duiker_core::survey::gzip::unpack;
use extendr_api::prelude::{List, Robj, extendr, extendr_module};

use crate::job::start;
use crate::value::Value;

#[extendr]
fn rs_unpack_gzip(input: List) -> Robj {
    start(&input, |input| {
        let source = PathBuf::from(input.text("source")?);
        let target = PathBuf::from(input.text("target")?);
        let limit = input.number("limit")? as u64;
        Ok(move |monitor: &_| {
            let bytes = unpack(&source, &target, limit, monitor)?;
            Ok(Value::from(bytes as f64))
        })
    })
}

extendr_module! {
    mod files;
    fn rs_unpack_gzip;
}
