"""Read and write the files that people have: one reader for every command."""

from umbrage.tables.columns import Column
from umbrage.tables.formulas import escape_formula
from umbrage.tables.opening import open_table
from umbrage.tables.rows import Format, Hints, Row
from umbrage.tables.table import Table
from umbrage.tables.writing import write_table

__all__ = [
    "Column",
    "Format",
    "Hints",
    "Row",
    "Table",
    "escape_formula",
    "open_table",
    "write_table",
]
