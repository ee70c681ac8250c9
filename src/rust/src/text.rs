//! Long columns of R's r_strings, read in place.
//!
//! While millions of strings are alive, each of R's garbage collections takes a second, so these
//! functions allocate as little R memory as they can.

use duiker_core::error::Result;
use extendr_api::prelude::{List, Robj, Rstr, Strings, extendr, extendr_module};
use foldhash::HashMap;

use crate::input::{Input, wrong};
use crate::job::respond;
use crate::value::{Value, position};

pub fn r_strings<'a>(input: &'a Input, name: &str) -> Result<&'a [Rstr]> {
    let item = Strings::try_from(input.item(name)?).map(|strings| strings.as_slice());
    item.map_err(|_| wrong(name, "text"))
}

/// Empty for a missing value. The spellings are those of `clean_text()` in R.
pub fn bytes(text: &Rstr) -> &[u8] {
    match AsRef::<str>::as_ref(text).as_bytes() {
        b"NA" | b"NaN" | b"nan" => &[],
        bytes => bytes,
    }
}

/// A `code` for each string, and the `first` row with each code.
#[extendr]
fn rs_index_text(input: List) -> Robj {
    respond(&input, |input| {
        let mut codes: HashMap<usize, i32> = HashMap::default();
        let mut first = Vec::new();
        let code = |(row, text): (usize, &Rstr)| {
            let text: &str = text.as_ref();
            // R keeps one copy of each string, so its address identifies it.
            *codes.entry(text.as_ptr().addr()).or_insert_with(|| {
                first.push(position(row));
                first.len() as i32
            })
        };
        let code = r_strings(input, "text")?
            .iter()
            .enumerate()
            .map(code)
            .collect();
        Ok(Value::list([
            ("code", Value::Integers(code)),
            ("first", Value::Integers(first)),
        ]))
    })
}

#[extendr]
fn rs_blank_rows(input: List) -> Robj {
    respond(&input, |input| {
        let blank = |(row, text)| bytes(text).trim_ascii().is_empty().then(|| position(row));
        let rows = r_strings(input, "text")?.iter().enumerate();
        Ok(Value::Integers(rows.filter_map(blank).collect()))
    })
}

extendr_module! {
    mod text;
    fn rs_index_text;
    fn rs_blank_rows;
}
