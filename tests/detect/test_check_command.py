import json


def test_json_has_the_four_fields_for_each_text(run, detector):
    texts = ["You are a worthless idiot.", "Thanks!"]
    printed = [json.loads(line) for line in run("check", "--json", *texts).stdout.splitlines()]
    assert printed == [detector.check(text).as_dict() for text in texts]
    assert set(printed[0]) == {"scores", "labels", "flagged", "status"}


def test_standard_input_with_reasons(run):
    result = run("check", "--explain", stdin="Thanks!\r\nYou are an idiot\x1b[2J\n")
    lines = result.stdout.splitlines()
    assert lines[:2] == ["ok  Thanks!", "flagged  You are an idiot\\x1b[2J"]
    assert "idiot" in lines[2]
    assert "\x1b" not in result.stdout


def test_a_bad_model_gets_a_message_and_a_failing_exit(run, tmp_path):
    result = run("check", "hello", "--model", tmp_path)
    assert (result.returncode, result.stdout) == (1, "")
    assert "is not a model folder" in result.stderr
    assert "Traceback" not in result.stderr
