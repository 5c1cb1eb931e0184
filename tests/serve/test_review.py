import csv
import gzip
import io
import json
from contextlib import closing

import pytest

from umbrage.serve.store import uploads
from umbrage.serve.store.database import Database
from umbrage.tables import open_table

ABUSE = "You are a fucking idiot."
THREAT = "I will find you and kill you."
KIND = "Thanks, that fixed it!"
FRENCH = "Je pense que cette proposition est vraiment intéressante pour nous tous."


def table(*texts, separator=","):
    output = io.StringIO()
    rows = [(f"00{number}", text) for number, text in enumerate(texts, 1)]
    csv.writer(output, delimiter=separator).writerows([("id", "text"), *rows])
    return output.getvalue()


def texts(queue):
    return [comment["text"] for comment in queue["comments"]]


def decide(server, **fields):
    return server.http.post("/v1/decisions", json=fields)


def exported(server):
    with open_table(io.BytesIO(server.http.get("/v1/export").content), name="d.csv") as rows:
        return [row.cells for row in rows]


def on_disk(server):
    return b"".join(file.read_bytes() for file in server.database.parent.glob("umbrage.db*"))


def test_a_misspelt_label_is_not_an_empty_queue(server):
    assert texts(server.queue(label="threat")) == []
    assert "threat" in server.queue(label="threats")["error"]["message"]


def test_the_queue_is_ordered_and_filtered(server):
    upload = server.scanned(table(KIND, FRENCH, "", THREAT, ABUSE))
    assert (upload["rows"], upload["flagged"], upload["unchecked"]) == (5, 2, 1)
    worst = server.queue()
    assert (set(texts(worst)[:2]), texts(worst)[2:]) == ({ABUSE, THREAT}, [FRENCH, KIND])
    assert (worst["comments"][-1]["row"], worst["comments"][-1]["context"]) == (1, {"id": "001"})
    assert texts(server.queue(order="uncertain"))[0] == FRENCH
    assert texts(server.queue(label="threat")) == [THREAT]
    assert texts(server.queue(label=":unchecked")) == [FRENCH]
    assert texts(server.queue(limit=1, offset=3)) == [KIND]
    other = server.scanned(table("Good morning to you all"))
    assert server.queue(upload=other["id"])["counts"] == {":all": 1}


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("excel.csv", ("Export of May\n\n" + table(ABUSE, KIND, separator=";")).encode("utf-16")),
        (
            "dump.jsonl.gz",
            gzip.compress(b'{"body": "%s"}\n{"body": "%s"}' % (ABUSE.encode(), KIND.encode())),
        ),
    ],
    ids=["excel", "dump"],
)
def test_files_are_read_as_scan_reads_them(server, name, content):
    server.scanned(content, name=name)
    assert texts(server.queue()) == [ABUSE, KIND]


@pytest.mark.parametrize(("encoding", "code"), [("cp1251", 202), ("nonsense", 422), ("hex", 422)])
def test_an_encoding_can_be_named(server, encoding, code):
    assert server.upload(table("спасибо").encode("cp1251"), encoding=encoding).status_code == code


def test_half_an_emoji_does_not_stop_an_upload(server):
    server.scanned(json.dumps([{"text": "so good \ud83d", "by \ud83d": "\ud83d"}]), name="a.json")
    assert texts(server.queue()) == ["so good \ufffd"]


def test_a_damaged_file_is_refused_whole(server):
    response = server.upload('{"text": "zebra crossing"}\n' * 700 + "{oops\n", name="a.jsonl")
    assert response.status_code == 422
    assert "line 701" in response.json()["error"]["message"]
    assert server.http.get("/v1/uploads").json() == []
    assert server.queue()["counts"] == {}


def test_a_decision_leaves_the_queue_and_undo_puts_it_back(server):
    server.scanned(table(ABUSE, KIND))
    comment_id = server.queue()["comments"][0]["id"]
    decide(server, comment_id=comment_id, abusive=False)
    decision = decide(server, comment_id=comment_id, abusive=True).json()
    assert (texts(server.queue()), server.decisions()) == ([KIND], [decision])
    assert server.http.delete(f"/v1/decisions/{decision['id']}").status_code == 204
    assert (texts(server.queue()), server.decisions()) == ([ABUSE, KIND], [])


@pytest.mark.parametrize(
    ("fields", "code"),
    [
        ({}, 422),
        ({"text": KIND, "comment_id": 1}, 422),
        ({"text": KIND, "labels": {"rudeness": True}}, 422),
        ({"text": KIND, "labels": {"threat": True}}, 422),
        ({"comment_id": 10**9}, 404),
    ],
)
def test_an_unclear_decision_is_not_stored(server, fields, code):
    assert decide(server, abusive=False, **fields).status_code == code
    assert server.decisions() == []


def test_deleting_an_upload_erases_its_comments_and_keeps_decisions(start):
    server = start()
    upload = server.scanned(table(ABUSE, "an undecided remark"))
    decide(server, comment_id=server.queue()["comments"][0]["id"], abusive=True)
    assert server.http.delete(f"/v1/uploads/{upload['id']}").status_code == 204
    assert [row["text"] for row in exported(server)] == [ABUSE]
    stored = server.http.post("/v1/check", json={"text": THREAT, "store": True}).json()
    assert [comment["id"] for comment in server.queue()["comments"]] == [stored["comment_id"]]
    assert b"an undecided remark" not in on_disk(server)
    assert THREAT.encode() in on_disk(server)
    assert server.http.delete(f"/v1/comments/{stored['comment_id']}").status_code == 204
    assert texts(server.queue()) == []
    assert THREAT.encode() not in on_disk(server)


def test_an_upload_that_is_being_read_cannot_be_deleted(tmp_path):
    def rows():
        assert not uploads.delete(database, 1)
        yield uploads.Row(1, KIND, "{}")

    with closing(Database(tmp_path / "umbrage.db")) as database:
        upload = uploads.add(database, "comments.csv", rows(), [])
    assert (upload.id, upload.rows) == (1, 1)


def test_the_export_has_the_last_word_on_each_text_and_no_live_formula(server):
    formula = '=HYPERLINK("x")\nsecond line'
    decide(server, text=KIND, abusive=True, labels={"threat": True})
    decide(server, text=KIND, abusive=False)
    decide(server, text=formula, abusive=False)
    decide(server, text=formula, abusive=True)
    decide(server, text=ABUSE, abusive=True, labels={"insult": True})
    assert [(row["text"], row["toxicity"], row["insult"]) for row in exported(server)] == [
        (KIND, "no", "no"),
        (formula, "yes", ""),
        (ABUSE, "yes", "yes"),
    ]
    assert "\"'=HYPERLINK" in server.http.get("/v1/export").text


def test_decisions_and_feedback_train_a_model_that_serves(
    server, start, run, tiny_encoder, tmp_path
):
    import tiny

    rows = {text: label == "spam/money" for text, label in tiny.toy_rows(300)}
    reviewed, suggested = list(rows)[:100], list(rows)[100:]
    server.scanned(table(*reviewed))
    for comment in server.queue(limit=100)["comments"]:
        decide(server, comment_id=comment["id"], abusive=rows[comment["text"]])
    for text in suggested:
        scores = {"TOXICITY": {"summaryScore": {"value": int(rows[text])}}}
        body = {"comment": {"text": text}, "attributeScores": scores}
        server.http.post("/v1alpha1/comments:suggestscore", json=body)
    assert len(exported(server)) == len(rows)
    (tmp_path / "decisions.csv").write_bytes(server.http.get("/v1/export").content)

    arguments = ["decisions.csv", "--label-column", "toxicity", "-o", "ours"]
    trained = run("train", *arguments, "--encoder", tiny_encoder, cwd=tmp_path)
    assert trained.returncode == 0, trained.stderr
    ours = start("--model", "ours")
    assert (
        server.toxicity("thanks the cash is here") < 0.8 < ours.toxicity("thanks the cash is here")
    )
    assert ours.toxicity("thanks the post is here") < 0.8
    assert ours.analyze(THREAT, "THREAT").status_code == 400
