"""What a scan did not check, it names."""

import json


def test_titles_and_nested_replies(scan, tmp_path):
    post = {"title": "A long title", "body": "what a day", "replies": [{"body": "so it was"}]}
    (tmp_path / "in.jsonl").write_text(json.dumps(post | {"author": "Ann van Lee"}))
    assert "Did not check the texts in: title, replies." in scan("in.jsonl").out


def test_a_text_that_a_spreadsheet_destroyed(scan, read, tmp_path):
    (tmp_path / "in.csv").write_text("id,text\n1,what a day\n2,#NAME?\n")
    assert "#NAME?. The first is line 3" in scan("in.csv").out
    assert read(tmp_path / "in.umbrage.csv")[1]["umbrage_flagged"] == ""


def test_a_folders_files_in_other_formats(scan, comments, tmp_path):
    (tmp_path / "march.xls").write_bytes(b"old")
    assert "in other formats (1): march.xls" in scan(".").out
