"""Read a Reddit thread, as its address with `.json` added gives it: listings in listings."""

from collections.abc import Iterator
from typing import Any

from umbrage.tables.rows import Contents, Context, Row


def is_listing(value: Any) -> bool:
    match value:
        case {"kind": "Listing", "data": {"children": list()}}:
            return True
    return False


def read_thread(listings: Iterator[Row], context: Context) -> Contents:
    return Contents("json", _rows(listings, context), text="body")


def _rows(listings: Iterator[Row], context: Context) -> Iterator[Row]:
    context.notes.append("Read as a Reddit thread. The post's 'body' is its title and its text.")
    is_partial = False
    for listing in listings:
        if listing.damage or not is_listing(listing.cells):
            yield listing
            continue
        for fields in _entries(listing.cells):
            # A "load more comments" link has the ids of comments, and no text.
            if fields["kind"] == "more":
                is_partial = True
            else:
                yield Row(listing.line, fields, is_object=True)
    if is_partial:
        context.notes.append("The thread has more comments, which Reddit left out of this file.")


def _entries(listing: dict[str, Any]) -> Iterator[dict[str, Any]]:
    """In the order of the page: each comment, and then its replies."""
    for child in listing["data"]["children"]:
        match child:
            case {"kind": kind, "data": dict(data)}:
                fields = {"kind": kind, **data}
            case _:
                fields = {"kind": None, "data": child}
        replies = fields.pop("replies", None)
        if "title" in fields and "body" not in fields:
            fields["body"] = f"{fields.pop('title')}\n{fields.pop('selftext', '') or ''}".strip()
        yield fields
        if is_listing(replies):
            yield from _entries(replies)
