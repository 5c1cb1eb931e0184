import json
from concurrent.futures import ThreadPoolExecutor

import pytest
import schemathesis
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st
from prometheus_client.parser import text_string_to_metric_families
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import (
    content_type_conformance,
    response_schema_conformance,
    status_code_conformance,
)

ABUSE = "You are a fucking idiot."
FRENCH = "Je pense que cette proposition est vraiment intéressante pour nous tous."


def test_verdicts_are_the_librarys(server, detector):
    texts = [ABUSE, "Thanks, that fixed it!", "", FRENCH, *(f"reply {n}" for n in range(120))]
    expected = [detector.check(text).as_dict() for text in texts]
    assert server.http.post("/v1/check", json={"text": ABUSE}).json() == expected[0]
    assert server.http.post("/v1/check/batch", json={"texts": texts}).json()["results"] == expected
    assert server.http.post("/v1/check/batch", json={"texts": []}).json() == {"results": []}


def test_requests_that_arrive_together_each_get_their_own_answer(server):
    bodies = [
        {"text": f"{text} {number}", **options}
        for number in range(4)
        for text in (ABUSE, FRENCH)
        for options in ({}, {"language": "en"}, {"explain": True})
    ]

    def check(body):
        return server.http.post("/v1/check", json=body).json()

    with ThreadPoolExecutor(len(bodies)) as pool:
        together = list(pool.map(check, bodies))
    assert together == list(map(check, bodies))


def test_a_stated_language_replaces_the_guess(server):
    def status(**fields):
        return server.http.post("/v1/check", json={"text": FRENCH, **fields}).json()["status"]

    assert (status(), status(language="en")) == ("unsupported_language", "ok")


def test_explanations_point_into_the_text(server):
    text = f"🙂🙂 {ABUSE}"
    spans = server.http.post("/v1/check", json={"text": text, "explain": True}).json()["spans"]
    assert any("idiot" in span["text"] for span in spans)
    assert all(text[span["start"] : span["end"]] == span["text"] for span in spans)


def test_the_model_is_described_with_the_policy_in_force(keyed_server):
    details = keyed_server.http.get("/v1/model").json()
    labels = {label["name"]: label for label in details["labels"]}
    assert labels["threat"]["threshold"] == 1
    assert (labels["insult"]["flags"], labels["profanity"]["flags"]) == (True, False)
    assert "IDENTITY_ATTACK" in details["perspective_attributes"]


def test_metrics_count_requests_and_texts_but_not_callers_paths(server):
    def read():
        families = text_string_to_metric_families(server.http.get("/metrics").text)
        return {
            (sample.name, *sorted(sample.labels.values())): sample.value
            for family in families
            for sample in family.samples
        }

    before = read()
    server.http.post("/v1/check/batch", json={"texts": [ABUSE, ABUSE]})
    server.http.delete("/v1/decisions/987654")
    server.http.get("/987654")
    after = read()
    for key, rise in {
        ("umbrage_texts_total", "flagged"): 2,
        ("umbrage_requests_total", "/v1/check/batch", "200"): 1,
        ("umbrage_requests_total", "/v1/decisions/{decision_id}", "404"): 1,
    }.items():
        assert after[key] - before.get(key, 0) == rise
    assert "987654" not in str(list(after))


@pytest.mark.parametrize(
    "body",
    [b"", b"{", b"[]", b'{"text": 5}', b'{"text": "a", "explian": true}', b"[" * 100_000, b"\xff"],
    ids=lambda body: repr(body[:20]),
)
def test_malformed_bodies_are_refused_with_a_reason(server, body):
    response = server.http.post("/v1/check", content=body)
    assert response.status_code == 422
    assert response.json()["error"]["message"]


@given(
    st.text(st.sampled_from(["\\", "u", "d", "8", "0", "\ud83d", "\ude00", "😀", '"']), max_size=9)
)
def test_text_survives_whatever_escapes_it_needs(shared_server, text):
    text = f"x{text}"
    body = json.dumps({"text": text, "abusive": False})
    stored = shared_server.http.post("/v1/decisions", content=body).json()["text"]
    assert stored == text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def test_generated_requests_get_the_answers_that_the_specification_gives(start):
    server = start()
    schema = schemathesis.openapi.from_url(f"{server.url}/openapi.json")
    checks = [
        not_a_server_error,
        status_code_conformance,
        content_type_conformance,
        response_schema_conformance,
    ]
    operations = [result.ok() for result in schema.get_all_operations()]
    assert len(operations) > 15
    for operation in operations:
        cases = st.one_of(operation.as_strategy(mode) for mode in schemathesis.GenerationMode)

        @settings(max_examples=12, phases=[Phase.generate], suppress_health_check=HealthCheck)
        @given(cases)
        def call(case):
            case.call_and_validate(checks=checks)

        call()
