"""Fill a template of `templates/`, and write it."""

import math
import re
from functools import cache
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined

from umbrage.errors import UmbrageError
from umbrage.files import whole_or_nothing
from umbrage.report import charts

_LONGEST_EXCERPT = 600
# Control characters but tabs and line breaks, marks that reorder a line, and lone surrogates.
_UNSHOWABLE = re.compile(
    "[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]"
)


def check_destination(path: Path, *inputs: Path | None) -> None:
    """Before the work that the page will show."""
    if path.is_dir() or not path.parent.is_dir():
        cause = "it is a folder" if path.is_dir() else f"there is no folder {path.parent}"
        raise UmbrageError(f"The report cannot be written to {path}: {cause}.\nName another file.")
    read = any(each and each.exists() and path.exists() and path.samefile(each) for each in inputs)
    if read or (path.is_file() and path.suffix.lower() not in (".html", ".htm")):
        raise UmbrageError(f"The report would overwrite {path}.\nName a file that ends in .html.")


def write_page(path: Path, template: str, **context: object) -> None:
    page = _environment().get_template(template).render(context)
    with whole_or_nothing(path) as partial:
        partial.write_text(_UNSHOWABLE.sub("\ufffd", page), "utf-8")


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("umbrage.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {
        "number": lambda value: _shown(value, ",.0f"),
        "percent": lambda value: _shown(value, ".1%"),
        "score": lambda value: _shown(value, ".2f"),
        "excerpt": _excerpt,
    }
    environment.globals["charts"] = charts
    return environment


def _shown(value: float | None, form: str) -> str:
    return "–" if value is None or math.isnan(value) else format(value, form)


def _excerpt(text: str) -> str:
    if len(text) <= _LONGEST_EXCERPT:
        return text
    return f"{text[:_LONGEST_EXCERPT]}… ({len(text) - _LONGEST_EXCERPT:,} more characters)"
