//! The ways in which a computation can end early.

#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The input breaks a rule, which the text names.
    #[error("{0}")]
    Input(String),
    /// The input is valid, but the computation could not go on.
    #[error("{0}")]
    Numerical(String),
    #[error("The computation was cancelled.")]
    Cancelled,
}

pub type Result<T> = std::result::Result<T, Error>;

/// Fails with `rule` as an input error unless it `holds`.
pub fn require(holds: bool, rule: &str) -> Result<()> {
    if holds {
        Ok(())
    } else {
        Err(Error::Input(rule.to_owned()))
    }
}

/// Fails unless there is room for so many numbers, where asking for it would end the process.
pub fn require_memory(numbers: usize) -> Result<()> {
    const MOST_NUMBERS: usize = 500_000_000;
    // Results are rearranged once, and copied once more on their way out.
    let has_room = || {
        let mut room = Vec::<f64>::new();
        let found = room.try_reserve_exact(3 * numbers).is_ok();
        std::hint::black_box(room);
        found
    };
    require(
        numbers <= MOST_NUMBERS && has_room(),
        "The draws would take more than 4 GB, or more memory than there is. Ask for fewer \
         iterations or chains.",
    )
}
