import pytest
from hypothesis import given
from hypothesis import strategies as st


def marked(detector, text, label):
    return [text[span.start : span.end] for span in detector.explain(text) if span.label == label]


@pytest.mark.parametrize("word", ["idiot", "1d10t", "i d i o t", "ｉｄｉｏｔ", "id\u200biot"])
def test_the_word_is_marked_as_it_was_typed(detector, word):
    text = f"😀 &quot;Hello&quot;. I read your post twice and you are an {word}, frankly."
    assert marked(detector, text, "toxicity") == [word]


def test_a_word_far_into_a_long_text(detector):
    text = "The museum has a new wing for modern sculpture. " * 30 + "Shut up, you moron."
    assert any("moron" in words for words in marked(detector, text, "insult"))


@pytest.mark.parametrize("group", ["Immigrants", "Muslims", "Women"])
def test_the_reason_for_hate_is_more_than_the_name_of_a_group(detector, group):
    text = f"{group} are parasites and should be thrown out."
    assert any("parasites" in words for words in marked(detector, text, "hate"))


def test_a_harmless_text_has_no_reasons(detector):
    assert detector.explain("Thanks, that helped!") == []


@given(st.text(max_size=30), st.text(max_size=30))
def test_spans_lie_in_the_text_and_match_the_labels(detector, before, after):
    text = f"{before} you stupid idiot {after}"
    verdict, spans = detector.check_and_explain(text)
    assert (verdict, spans) == (detector.check(text), detector.explain(text))
    assert all(0 <= span.start < span.end <= len(text) and 0 <= span.score <= 1 for span in spans)
    top_level = {label for label in verdict.labels if "/" not in label}
    assert {span.label for span in spans} == top_level
