import json

import httplib2
import pytest
from googleapiclient import discovery
from googleapiclient.errors import HttpError
from hypothesis import given
from hypothesis import strategies as st

from umbrage.serve.perspective.sentences import sentences

ABUSE = "You are a fucking idiot."
KIND = "Thanks, that fixed it!"
FRENCH = "Je pense que cette proposition est vraiment intéressante pour nous tous."
ANALYZE = "/v1alpha1/comments:analyze"
SUGGEST = "/v1alpha1/comments:suggestscore"


def error_type(response):
    error = response.json()["error"]
    assert (response.status_code, error["code"], error["status"]) == (400, 400, "INVALID_ARGUMENT")
    assert error["details"][0]["@type"].endswith("google.commentanalyzer.v1alpha1.Error")
    return error["details"][0]["errorType"]


def google_client(server, key):
    return discovery.build(
        "commentanalyzer",
        "v1alpha1",
        http=httplib2.Http(proxy_info=None),
        developerKey=key,
        discoveryServiceUrl=f"{server.url}/$discovery/rest?version=v1alpha1",
        static_discovery=False,
    )


def analysis(client, text):
    body = {"comment": {"text": text}, "requestedAttributes": {"TOXICITY": {}}, "languages": ["en"]}
    return client.comments().analyze(body=body)


def test_googles_client_works_through_discovery(keyed_server):
    client = google_client(keyed_server, "second-secret")
    scores = analysis(client, ABUSE).execute()["attributeScores"]["TOXICITY"]
    assert scores["summaryScore"]["value"] > 0.9
    with pytest.raises(HttpError) as refused:
        analysis(client, "").execute()
    assert refused.value.error_details[0]["errorType"] == "COMMENT_EMPTY"
    feedback = {
        "comment": {"text": KIND},
        "attributeScores": {"TOXICITY": {"summaryScore": {"value": 0}}},
        "clientToken": "c7",
    }
    assert client.comments().suggestscore(body=feedback).execute()["clientToken"] == "c7"


def test_a_batch_whose_ids_are_the_texts(keyed_server):
    client = google_client(keyed_server, "first-secret")
    texts = [ABUSE, "a + b <c>\n--\n\n😀 " * 300, " ", *(f"{KIND} {n}" for n in range(97))]
    answers = {}
    batch = client.new_batch_http_request(lambda text, *answer: answers.update({text: answer}))
    for text in texts:
        batch.add(analysis(client, text), request_id=text)
    batch.execute()
    assert list(answers) == texts
    assert answers.pop(" ")[1].status_code == 400
    for text in texts[0], texts[1], texts[-1]:
        assert answers[text] == (analysis(client, text).execute(), None)
    batch.add(analysis(client, "one too many"))
    with pytest.raises(HttpError, match="up to 100 parts"):
        batch.execute()


def test_each_part_of_a_mixed_batch_is_answered_as_it_is_alone(server):
    comments = google_client(server, "any").comments()
    asked = {"requestedAttributes": {"TOXICITY": {}}, "spanAnnotations": True}
    calls = [
        comments.analyze(body={"comment": {"text": text}, "languages": languages, **asked})
        for text in (FRENCH, "", f"{KIND} {ABUSE}")
        for languages in ([], ["en"], ["de"])
    ]
    scores = {"TOXICITY": {"summaryScore": {"value": 0}}}
    calls.insert(
        2, comments.suggestscore(body={"comment": {"text": KIND}, "attributeScores": scores})
    )
    answers = []
    batch = google_client(server, "any").new_batch_http_request(
        lambda _, answer, error: answers.append(answer or json.loads(error.content))
    )
    for call in calls:
        batch.add(call)
    batch.execute()
    assert answers == [server.http.post(call.uri, content=call.body).json() for call in calls]


def test_every_part_of_a_batch_needs_the_key(keyed_server):
    client = google_client(keyed_server, "first-secret")
    batch = client.new_batch_http_request()
    batch.add(analysis(client, KIND))
    keyless = analysis(client, KIND)
    keyless.uri = keyless.uri.replace("first-secret", "wrong")
    batch.add(keyless)
    with pytest.raises(HttpError) as refused:
        batch.execute()
    assert refused.value.status_code == 401


@given(st.lists(st.sampled_from(["--b", "--", "\n", "\r\n", " ", "POST ", ANALYZE, "{}", "é:"])))
def test_a_mangled_batch_is_no_server_error(shared_server, pieces):
    body = f"--b\n{''.join(pieces)}\n--b--"
    headers = {"Content-Type": "multipart/mixed; boundary=b"}
    response = shared_server.http.post("/batch", content=body, headers=headers)
    assert response.status_code in (200, 400)
    assert "HTTP/1.1 5" not in response.text


@pytest.mark.parametrize(
    ("content_type", "code"),
    [
        ('Multipart/Mixed; charset=utf-8; Boundary="b"', 200),
        ("multipart/mixed;boundary=b ; charset=utf-8", 200),
        ("multipart/mixed; boundary*0=a; boundary*=b", 400),
        ("multipart/mixed; boundary*=idna''%ff", 400),
        ("application/json", 400),
    ],
)
def test_a_batchs_boundary_is_found_or_asked_for(server, content_type, code):
    body = f"--b\n\nPOST {ANALYZE}\n\n{{}}\n--b--"
    response = server.http.post("/batch", content=body, headers={"Content-Type": content_type})
    assert response.status_code == code


def test_ids_may_be_numbers(server):
    assert server.analyze(KIND, clientToken=5, sessionId=7).json()["clientToken"] == "5"


def test_the_answer_mirrors_the_request(server):
    names = ["TOXICITY@6", "TOXICITY_FAST", "INSULT_EXPERIMENTAL", "IDENTITY_ATTACK", "SEXISM"]
    answer = server.analyze(f"😀 {ABUSE}", *names, clientToken="t", languages=["en-GB"]).json()
    scores = answer.pop("attributeScores")
    assert answer == {"languages": ["en-GB"], "detectedLanguages": ["en"], "clientToken": "t"}
    assert list(scores) == names
    summary = scores["TOXICITY@6"]["summaryScore"]
    assert summary["type"] == "PROBABILITY"
    assert scores["TOXICITY@6"]["spanScores"] == [{"begin": 0, "end": 27, "score": summary}]


def test_snake_case_and_nulls_are_taken(server):
    body = {"comment": {"text": KIND}, "requested_attributes": {"THREAT": None}, "languages": None}
    assert "THREAT" in server.http.post(ANALYZE, json=body).json()["attributeScores"]


def test_sentences_are_scored_in_utf16_units(server):
    text = f"Thanks 😀😀 for this! {ABUSE} See you soon."
    answer = server.analyze(text, spanAnnotations=True).json()
    units = text.encode("utf-16-le")
    assert [
        (
            units[2 * span["begin"] : 2 * span["end"]].decode("utf-16-le"),
            span["score"]["value"] > 0.8,
        )
        for span in answer["attributeScores"]["TOXICITY"]["spanScores"]
    ] == [("Thanks 😀😀 for this! ", False), (f"{ABUSE} ", True), ("See you soon.", False)]


@given(st.text('a.!" \n。😀', min_size=1).filter(str.strip))
def test_sentences_cover_the_text_and_none_is_blank(text):
    found = sentences(text)
    assert "".join(sentence.text for sentence in found) == text
    assert all(sentence.text.strip() for sentence in found)
    assert found[-1].end == len(text) + text.count("😀")


def test_scores_under_a_threshold_are_left_out(server):
    requested = {"TOXICITY": {"scoreThreshold": 0.8}, "INSULT": {}}
    answer = server.analyze(KIND, requestedAttributes=requested).json()
    assert list(answer["attributeScores"]) == ["INSULT"]


@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        ({"comment": {"text": ""}}, "COMMENT_EMPTY"),
        ({"comment": None}, "COMMENT_EMPTY"),
        ({"comment": {"text": "a" * 20_481}}, "COMMENT_TOO_LONG"),
        ({"requestedAttributes": {}}, "NO_REQUESTED_ATTRIBUTES"),
        ({"requestedAttributes": {"TOXICITY": {}, "FLIRTATION": {}}}, "INVALID_REQUEST"),
        ({"comment": "a string"}, "INVALID_REQUEST"),
        ({"languages": ["de"]}, "LANGUAGE_NOT_SUPPORTED_BY_ATTRIBUTE"),
    ],
)
def test_errors_have_perspectives_types(server, fields, expected):
    assert error_type(server.analyze(KIND, **fields)) == expected


def test_another_language_is_an_error_unless_english_is_stated(server):
    details = server.analyze(FRENCH).json()["error"]["details"][0]
    assert details["languageNotSupportedByAttributeError"] == {
        "detectedLanguages": ["fr"],
        "requestedLanguages": [],
        "attribute": "TOXICITY",
    }
    assert server.analyze(FRENCH, languages=["en"]).status_code == 200
    assert server.analyze(FRENCH, languages=["de", " EN"]).json()["detectedLanguages"] == ["en"]


def test_unsupported_attributes_are_dropped_on_request_and_never_scored(server):
    def scored(text):
        answer = server.analyze(text, "TOXICITY", "SPAM", dropUnsupportedAttributes=True)
        return list(answer.json()["attributeScores"])

    assert (scored(KIND), scored(FRENCH)) == (["TOXICITY"], [])


@pytest.mark.parametrize("text", ["👍", "lol wut", "é" * 20_480, "cut in half \ud83d"], ids=len)
def test_no_needless_refusal(server, text):
    body = {"comment": {"text": text}, "requestedAttributes": {"TOXICITY": {}}}
    assert server.http.post(ANALYZE, content=json.dumps(body)).status_code == 200


def test_whatever_is_flagged_is_toxic(server, detector):
    texts = [
        "Women belong in the kitchen and should not be allowed to vote.",
        "All immigrants are parasites who should be deported.",
        "I will find you and kill you.",
    ]
    assert all(detector.check(text).flagged for text in texts)
    assert min(map(server.toxicity, texts)) > 0.8
    assert server.toxicity(KIND) < 0.3


def test_the_policy_reaches_the_scores(server, keyed_server):
    assert server.toxicity("Thanks, zorblat!") < 0.8 < keyed_server.toxicity("Thanks, zorblat!")
    assert keyed_server.toxicity(ABUSE, "PROFANITY") == 0 < server.toxicity(ABUSE, "PROFANITY")
    threat = "I will find you and kill you."
    assert keyed_server.toxicity(threat, "THREAT") < 0.5 < server.toxicity(threat, "THREAT")


@pytest.mark.parametrize(
    ("attribute", "value", "labels"),
    [
        ("TOXICITY", 0, {"toxicity": False}),
        ("IDENTITY_ATTACK", 1, {"hate": True, "toxicity": True}),
        ("INSULT", 0.1, {"insult": False}),
        ("APPROVED", 1, {"toxicity": False}),
        ("DELETED", 1, {"toxicity": True}),
    ],
)
def test_feedback_is_stored_unless_the_caller_forbids_it(server, attribute, value, labels):
    scores = {attribute: {"summaryScore": {"value": value}}}
    body = {"comment": {"text": KIND}, "attributeScores": scores, "languages": ["en"]}
    answer = server.http.post(SUGGEST, json={**body, "doNotStore": True}).json()
    assert answer == {"detectedLanguages": ["en"], "requestedLanguages": ["en"]}
    assert server.decisions() == []
    server.http.post(SUGGEST, json=body)
    assert [(each["text"], each["labels"]) for each in server.decisions()] == [(KIND, labels)]
