"""Decisions as a file that `umbrage train` takes as it is."""

import csv
import io

from umbrage.serve.store import decisions
from umbrage.serve.store.database import Database
from umbrage.tables import escape_formula

_WORDS = {True: "yes", False: "no", None: ""}
# Their prefix tells our reader that they are no labels, and that formulas have been escaped.
_RECORD_COLUMNS = ("umbrage_origin", "umbrage_row", "umbrage_decided_at")


def decisions_csv(database: Database) -> bytes:
    decided = list(decisions.by_text(database))
    # A label that has never been given could teach nothing.
    given = {label for each in decided for label, holds in each.labels.items() if holds}
    labels = [decisions.ABUSIVE, *sorted(given - {decisions.ABUSIVE})]
    rows = [["text", *labels, *_RECORD_COLUMNS]]
    for each in decided:
        answers = (_WORDS[each.labels.get(label)] for label in labels)
        rows.append([each.text, *answers, each.origin, str(each.row or ""), each.decided_at])
    output = io.StringIO()
    csv.writer(output).writerows(map(escape_formula, row) for row in rows)
    # Without the mark, Excel reads UTF-8 as a local code page.
    return output.getvalue().encode("utf-8-sig")
