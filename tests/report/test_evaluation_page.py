import csv
from html.parser import HTMLParser

import pytest
from tiny import toy_rows

import umbrage
from umbrage import UmbrageError
from umbrage.evaluate import evaluate_file
from umbrage.report.evaluation import write_evaluation
from umbrage.report.page import check_destination

ATTACK = '<img src="http://example.org/x"><script>alert(1)</script>'


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.attributes, self.text = set(), set(), ""
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.attributes |= dict(attributes).keys()

    def handle_data(self, data):
        self.text += data


@pytest.fixture(scope="module")
def page(tiny_model, tmp_path_factory):
    folder = tmp_path_factory.mktemp("report")
    rows = [(text, "<i>bad" if label else "ok") for text, label in toy_rows(120, seed=4)]
    rows += [(text, "ok") for text, label in rows[:30] if label != "ok"]
    rows = [(f"{ATTACK} \x07", "ok"), (f"{ATTACK} \x07", "<i>bad"), *rows]
    with (folder / "labels.csv").open("w", newline="") as file:
        csv.writer(file).writerows([("text", "label"), *rows])
    evaluation = evaluate_file(folder / "labels.csv", detector=umbrage.load(tiny_model))
    write_evaluation(evaluation, folder / "page.html")
    return Page((folder / "page.html").read_text("utf-8"))


def test_the_page_fetches_nothing_and_shows_comments_as_text(page):
    assert {"svg", "polyline", "circle"} <= page.tags
    assert not page.tags & {"script", "img", "link", "i"}
    assert not page.attributes & {"src", "href"}
    assert ATTACK in page.text
    assert "\x07" not in page.text


def test_wrong_labels_are_pointed_out(page):
    planted = [text for text, label in list(toy_rows(120, seed=4))[:30] if label]
    doubtful, conflicts = page.text.partition("Likely wrong labels")[2].split("labelled both ways")
    assert sum(text in doubtful for text in planted) >= 3
    assert planted[0] in conflicts


def test_a_report_never_replaces_data(tmp_path):
    data = tmp_path / "labels.csv"
    data.write_text("text,label\n")
    for path in (data, tmp_path, tmp_path / "missing" / "page.html"):
        with pytest.raises(UmbrageError, match="report"):
            check_destination(path)
