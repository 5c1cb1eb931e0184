"""Bytes to lines of text."""

import codecs
import io
import re
from collections.abc import Iterator

from umbrage.errors import UmbrageError
from umbrage.tables import limits
from umbrage.tables.rows import Context, Row

_BLOCK = 1 << 16
# Among all its encodings, chardet takes a short Western file for Czech.
_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")
_FIRST_LINE_PAST_ASCII = re.compile(rb"[\x80-\xff][^\n]*\n?")
_RUN_PAST_ASCII = re.compile(rb"[\x80-\xff]{4,}")
# No decoder gives a lone surrogate, so one can stand for bytes that were not text.
_UNDECODED = "\udcff"
codecs.register_error("umbrage.mark", lambda error: (_UNDECODED, getattr(error, "end", 0)))


def read_text(stream: io.BufferedReader, context: Context) -> Iterator[str]:
    """The text in pieces. ASCII reads alike in most encodings, so the choice waits for more."""
    decoder = _decoder(context.hints.encoding, context) if context.hints.encoding else None
    while block := stream.read1(_BLOCK):
        if decoder is None and (not block.isascii() or block.count(0) > len(block) // 4):
            block += stream.readline(_BLOCK)
            decoder = _decoder(_name_encoding(block, context), context)
        if context.encoding == "cp1252" and not context.hints.encoding:
            _refuse_other_scripts(block, context)
        try:
            yield decoder.decode(block) if decoder else block.decode("ascii")
        except UnicodeError as error:
            raise UmbrageError(
                f"{context.name} is not in {context.encoding}: {error}.\nLeave out --encoding."
            ) from error
    if decoder:
        yield decoder.decode(b"", final=True)


def split_lines(pieces: Iterator[str], context: Context) -> Iterator[str]:
    """Lines with their ends, which may be LF, CRLF or CR."""
    unfinished: list[str] = []
    length, count = 0, 0
    for piece in pieces:
        unfinished.append(piece)
        length += len(piece)
        if "\n" in piece or "\r" in piece:
            lines = io.StringIO("".join(unfinished), newline="").readlines()
            unfinished = [] if lines[-1].endswith("\n") else [lines.pop()]
            length = sum(map(len, unfinished))
            count += len(lines)
            yield from lines
        if length > limits.LINE_CHARACTERS:
            raise too_long(count + 1, context)
    yield from io.StringIO("".join(unfinished), newline="")


def too_long(line: int, context: Context) -> UmbrageError:
    return context.error(
        line,
        f"the row is longer than the limit of {limits.LINE_CHARACTERS:,} characters.\n"
        "Shorten or remove it.",
    )


def mark_undecoded(row: Row, text: str, context: Context) -> Row:
    """`text` is what the row was read from."""
    if _UNDECODED in text:
        row.damage = f"it has bytes that are not {context.encoding} (--encoding names another)"
        for name, cell in row.cells.items():
            if isinstance(cell, str):
                row.cells[name] = cell.replace(_UNDECODED, "\ufffd")
    return row


def _name_encoding(block: bytes, context: Context) -> str:
    import chardet

    # One telling line decides, so that a damaged line further on cannot garble the whole file.
    telling = _FIRST_LINE_PAST_ASCII.search(block)
    sample = block[: telling.end()] if telling else block
    found = chardet.detect(sample, include_encodings=_ENCODINGS, compat_names=False)["encoding"]
    if found == "cp1252":
        context.notes.append("Read as Windows-1252. If letters look wrong, use --encoding.")
    return found or "utf-8"


def _refuse_other_scripts(block: bytes, context: Context) -> None:
    """Read as Windows-1252, another script gives words of accented letters alone: "ïðèâåò"."""
    import chardet

    runs = _RUN_PAST_ASCII.findall(block)
    for word in (run.decode("cp1252", "replace") for run in runs):
        if len(set(filter(str.isalpha, word))) >= 3:
            # Related code pages are too alike to choose between them unasked.
            likely = chardet.detect(b" ".join(runs), compat_names=False)["encoding"]
            raise UmbrageError(
                f"{context.name} is not in UTF-8, and in Windows-1252 it reads '{word[:20]}'.\n"
                f"It may be {likely or 'cp1251'}. Name the right one with --encoding, "
                "or save the file as UTF-8."
            )


def _decoder(encoding: str, context: Context) -> codecs.IncrementalDecoder:
    try:
        "".encode(encoding)
        context.encoding = codecs.lookup(encoding).name
    except (LookupError, UnicodeError) as error:
        raise UmbrageError(
            f"'{encoding}' is not an encoding.\nTry utf-8, utf-16, cp1252 or cp1251."
        ) from error
    name = "utf-8-sig" if context.encoding == "utf-8" else context.encoding
    return codecs.getincrementaldecoder(name)("umbrage.mark")
