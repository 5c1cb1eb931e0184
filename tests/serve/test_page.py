import os
import re
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

ABUSE = "You are a fucking idiot."
MARKUP = "<img src=x onerror=document.title=1><b>what a great post</b>"
THREAT = "I will find you and kill you."
FILE = f"author,text\n<i>ann</i>,{MARKUP}\nbo,{ABUSE}\ncy,{THREAT}\n"
expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def browser():
    installed = os.environ.get("CHROMIUM") or shutil.which("chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=installed)


@pytest.fixture
def page(browser):
    """Fails the test on a script error, or on a request to another server."""
    page = browser.new_page()
    faults = []
    page.on("pageerror", faults.append)
    page.on("request", lambda sent: "//127.0.0.1:" in sent.url or faults.append(sent.url))
    yield page
    page.close()
    assert faults == []


def choose_file(page, content, name="comments.csv"):
    file = {"name": name, "mimeType": "text/csv", "buffer": content.encode()}
    page.locator("#file").set_input_files(file)


def test_trying_a_text_marks_its_words_and_stores_nothing(page, server):
    page.goto(f"{server.url}/#try")
    page.get_by_role("textbox").fill(f"🙂🙂🙂 {ABUSE}")
    expect(page.get_by_role("heading", name="Flagged", exact=True)).to_be_visible()
    expect(page.locator("mark").last).to_have_text(re.compile(r"idiot$"))
    page.get_by_role("textbox").fill("Je pense que cette proposition est vraiment intéressante.")
    expect(page.get_by_role("heading", name="Not checked")).to_be_visible()
    assert server.queue()["counts"] == {}


def test_upload_review_by_keyboard_undo_and_export(page, server):
    page.goto(f"{server.url}/#files")
    choose_file(page, FILE, "<u>may.csv")
    expect(page.get_by_text("3 comments scanned · 2 flagged")).to_be_visible()
    page.get_by_role("link", name="Review").click()
    shown, current = page.locator(".comment .text"), page.locator("[aria-current] .text")
    expect(shown).to_have_count(3)
    first, second, _ = shown.all_text_contents()
    for key in "jfk":
        page.keyboard.press(key)
    page.keyboard.press("a")
    expect(current).to_have_text(MARKUP)
    expect(page.locator(".comment").locator("img, i, u, .text b")).to_have_count(0)
    expect(page.get_by_text("1 waiting · 2 decisions saved")).to_be_visible()
    decided = [(each["text"], each["labels"]["toxicity"]) for each in server.decisions()]
    assert decided == [(first, True), (second, False)]

    page.keyboard.press("u")
    expect(current).to_have_text(first)
    page.get_by_role("link", name="Files").click()
    with page.expect_download() as download:
        page.get_by_role("link", name="Export decisions").click()
    exported = download.value.path().read_text("utf-8-sig")
    assert (f"{second},no" in exported, first in exported) == (True, False)


def test_fast_keys_get_through_more_than_a_page(page, server):
    server.scanned("text\n" + "".join(f"nice post number {n}\n" for n in range(45)))
    page.goto(server.url)
    for _ in range(45):
        page.locator("[aria-current] .text").wait_for()
        page.keyboard.press("f")
    expect(page.get_by_text("0 waiting · 45 decisions saved")).to_be_visible()


def test_on_a_phone_filter_blur_and_correct_labels(page, server):
    server.scanned(FILE)
    page.set_viewport_size({"width": 360, "height": 740})
    page.goto(server.url)
    page.get_by_role("switch", name="Blur abuse").check()
    page.reload()
    page.get_by_role("button", name="Threat").click()
    text = page.locator(".comment .text")
    expect(text).to_have_text([THREAT])
    expect(text).to_have_css("filter", re.compile("blur"))
    page.get_by_role("button", name="Reveal").click()
    expect(text).to_have_css("filter", "none")
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    page.get_by_text("Correct the labels").click()
    page.get_by_role("checkbox", name="Ableism").check()
    page.get_by_role("button", name="Abusive").click()
    expect(page.get_by_text("Saved as abusive")).to_be_visible()
    labels = server.decisions()[0]["labels"]
    assert (labels["ableism"], labels["threat"], labels["racism"]) == (True, True, False)


def test_a_decision_that_was_not_saved_comes_back(page, server):
    server.scanned(f"text\n{ABUSE}\n")
    page.goto(server.url)
    page.route("**/v1/decisions", lambda route: route.abort())
    page.get_by_role("button", name="Abusive").click()
    expect(page.get_by_text("Not saved")).to_be_visible()
    expect(page.locator(".comment .text")).to_have_text([ABUSE])


def test_it_asks_which_column_holds_the_comments(page, server):
    page.goto(f"{server.url}/#files")
    choose_file(page, f"question,answer\nWhat do you think of it?,{ABUSE}\n")
    page.get_by_label("Column with the comments").select_option("answer")
    page.get_by_role("button", name="Use this column").click()
    expect(page.get_by_text("1 comment scanned · 1 flagged")).to_be_visible()


def test_signing_in_and_out(page, keyed_server):
    page.goto(keyed_server.url)
    for key, outcome in ("wrong", "That key is not right."), ("first-secret", "Nothing to review"):
        page.get_by_label("API key").fill(key)
        page.keyboard.press("Enter")
        expect(page.get_by_text(outcome)).to_be_visible()
    page.get_by_role("button", name="Sign out").click()
    expect(page.get_by_role("heading", name="Sign in")).to_be_visible()
    page.goto(f"{keyed_server.url}/?key=second-secret")
    expect(page.get_by_text("Nothing to review")).to_be_visible()
    assert "secret" not in page.url


def test_the_api_reference_sends_its_examples(page, server):
    page.goto(f"{server.url}/docs")
    operations = page.locator(".operation:has(textarea)").all()
    assert len(operations) == 5
    for operation in operations:
        operation.locator("summary").click()
        operation.get_by_role("button", name="Send").click()
        expect(operation.locator("pre")).to_contain_text("HTTP 20")
