"""Keep text from running as a formula when a CSV or TSV file opens in a spreadsheet."""

import re

# Text that already starts with apostrophes gets one more, so that the escape can be undone.
_RISKY = re.compile(r"'*(?:[\t\r]|\s*[=+\-@])")
_PLAIN_NUMBER = re.compile(r"[-+](?:[0-9]+(?:[.,][0-9]*)?|\.[0-9]+)(?:[eE][-+]?[0-9]+)?")


def escape_formula(cell: str) -> str:
    return f"'{cell}" if _RISKY.match(cell) and not _PLAIN_NUMBER.fullmatch(cell) else cell


def unescape_formula(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and escape_formula(cell[1:]) == cell else cell
