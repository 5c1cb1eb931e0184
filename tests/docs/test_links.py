import re
from pathlib import Path
from urllib.parse import unquote, urlsplit

import pytest
from markdown_it import MarkdownIt

ROOT = Path(__file__).parents[2]
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), ROOT / "src/umbrage/model/README.md"])


def parse(page):
    return MarkdownIt().parse(page.read_text("utf-8"))


def anchors(page):
    """As GitHub makes them from headings."""
    tokens = parse(page)
    titles = (tokens[at + 1] for at, token in enumerate(tokens) if token.type == "heading_open")
    return {re.sub(r"[^\w -]", "", title.content.lower()).replace(" ", "-") for title in titles}


def resolves(page, link):
    url = urlsplit(link)
    if url.scheme:
        return True
    target = page.parent / unquote(url.path) if url.path else page
    return target.exists() and (not url.fragment or url.fragment in anchors(target))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_relative_links_resolve(page):
    inline = (child for token in parse(page) for child in token.children or ())
    links = filter(None, (child.attrGet("href") or child.attrGet("src") for child in inline))
    assert [link for link in links if not resolves(page, link)] == []
