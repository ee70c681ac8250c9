//! Unpacks a gzip file, which must be whole.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use flate2::read::MultiGzDecoder;

use crate::error::{Error, Result};
use crate::monitor::Monitor;

const STEP_BYTES: u64 = 1 << 22;

/// Gives the number of bytes written, and stops early once that passes `limit`.
pub fn unpack(source: &Path, target: &Path, limit: u64, monitor: &Monitor) -> Result<u64> {
    let failed = |cause: io::Error| Error::Input(cause.to_string());
    let mut source = MultiGzDecoder::new(File::open(source).map_err(failed)?);
    let mut target = File::create(target).map_err(failed)?;
    let mut bytes = 0;
    loop {
        monitor.check()?;
        let step = io::copy(&mut source.by_ref().take(STEP_BYTES), &mut target).map_err(failed)?;
        bytes += step;
        if step == 0 || bytes > limit {
            return Ok(bytes);
        }
    }
}
