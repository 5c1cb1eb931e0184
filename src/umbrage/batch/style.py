"""The format that an output takes."""

from umbrage.batch.plan import Task
from umbrage.batch.settings import Settings
from umbrage.tables import Table
from umbrage.tables.formats import compression_of, format_of
from umbrage.tables.writing import Style


def choose_style(task: Task, table: Table, settings: Settings) -> Style:
    name = task.output.name if task.output else ""
    like_input = table.contents.format
    if like_input == "txt" or (like_input in ("xlsx", "parquet") and not task.is_file):
        like_input = "csv"
    form = settings.output_format or format_of(name) or like_input
    if task.named_by_user or form != "csv":
        return Style(form, compression_of(name), settings.escape)
    # The result beside the input has to open in the spreadsheet that saved the input.
    separator = ";" if table.contents.separator == ";" else None
    marked = table.encoding not in ("ascii", "utf-8")
    return Style(form, compression_of(name), settings.escape, separator, marked)
