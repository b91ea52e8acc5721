//! The line number and local variable tables of a `Code` attribute (JVMS 4.7.12 to 4.7.14).
//!
//! They are most of a class file's attributes, so they are checked in place and hidden from
//! cafebabe, which would allocate for each and still not check its ranges.

use super::cursor::{Checked, Cursor, ensure};
use super::pool::Pool;

/// The extent of a method's body, within which its tables must stay.
#[derive(Clone, Copy, PartialEq)]
pub struct Body {
    pub code_length: usize,
    pub locals: usize,
}

impl Body {
    pub fn check_lines(self, table: &mut Cursor) -> Checked<()> {
        let last_start = rows(table)?.fold(0, |last, [start, _line]| last.max(start));
        ensure(usize::from(last_start) < self.code_length, "line number out of range")
    }

    /// `slots` checks the type of a variable and gives its size.
    pub fn check_variables(
        self,
        table: &mut Cursor,
        pool: &Pool,
        slots: impl Fn(u16) -> Checked<usize>,
    ) -> Checked<()> {
        for [start, length, name, kind, index] in rows(table)? {
            let (start, end) = (usize::from(start), usize::from(start) + usize::from(length));
            let in_scope = start < self.code_length && end <= self.code_length;
            ensure(in_scope && usize::from(index) + slots(kind)? <= self.locals, "local variable out of range")?;
            pool.check_unqualified_name(name)?;
        }
        Ok(())
    }
}

fn rows<'a, const N: usize>(table: &mut Cursor<'a>) -> Checked<impl Iterator<Item = [u16; N]> + 'a> {
    let count = usize::from(table.u16()?);
    let (cells, _) = table.take(2 * N * count)?.as_chunks::<2>();
    table.finish()?;
    Ok(cells.as_chunks::<N>().0.iter().map(|row| row.map(u16::from_be_bytes)))
}
