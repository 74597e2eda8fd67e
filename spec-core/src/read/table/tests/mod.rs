mod reading;
mod round_trip;

use super::Table;
use crate::error::Error;
use crate::read::TableRows;
use crate::spec::Spec;

fn read(spec: &Spec, table: impl AsRef<[u8]>) -> Result<TableRows, Error> {
    Table::from_bytes(table.as_ref())?.rows(&spec.model)
}
