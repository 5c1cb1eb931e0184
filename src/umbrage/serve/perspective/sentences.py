"""Cut a comment into sentences, with the offsets that JavaScript and Java count."""

import math
import re
from itertools import accumulate, pairwise
from typing import NamedTuple

from umbrage.serve import limits

_GAP = re.compile(r"""(?:(?<=[.!?…])|(?<=[.!?…]["'”’)\]]))\s+|(?<=[。！？])\s*|\n\s*""")


class Sentence(NamedTuple):
    text: str
    begin: int
    end: int


def whole(text: str) -> list[Sentence]:
    return [Sentence(text, 0, _utf16_length(text))]


def sentences(text: str) -> list[Sentence]:
    """They cover the whole text. Past the limit on spans, neighbours share one."""
    first_word = len(text) - len(text.lstrip())
    starts = [0, *(gap.end() for gap in _GAP.finditer(text, first_word + 1))]
    starts = [start for start in dict.fromkeys(starts) if start < len(text)]
    starts = starts[:: math.ceil(len(starts) / limits.PERSPECTIVE_SPANS)]
    pieces = [text[start:end] for start, end in pairwise([*starts, len(text)])]
    edges = pairwise(accumulate(map(_utf16_length, pieces), initial=0))
    return [Sentence(piece, *edge) for piece, edge in zip(pieces, edges, strict=True)]


def _utf16_length(text: str) -> int:
    return len(text.encode("utf-16-le")) // 2
