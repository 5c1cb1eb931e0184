import itertools
import multiprocessing
import pickle
from concurrent.futures import ThreadPoolExecutor
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

import umbrage
from umbrage.detect import MAX_TEXT_CHARACTERS

INSULT = "You are a worthless idiot."
POLITE = "The library opens at nine, and the reading room stays open until the evening. "
TEXTS = [INSULT, "Thanks, that helped!", "", POLITE * 12, "Women are too stupid to vote."] * 8


def test_the_bundled_labels(detector):
    assert detector.tree.top_level == (
        *("toxicity", "severe_toxicity", "profanity", "insult", "threat", "hate", "sexism"),
        *("homophobia", "transphobia", "racism", "religious_hate", "xenophobia", "ableism"),
    )
    assert len(detector.tree.leaves("sexism")) == 11


def test_abuse_is_flagged_and_thanks_are_not(detector):
    abuse, thanks = detector.check(INSULT), detector.check("Thanks, that helped!")
    assert (abuse.flagged, abuse.status, "insult" in abuse.labels) == (True, "ok", True)
    assert (thanks.flagged, thanks.status, thanks.labels) == (False, "ok", [])


def test_the_likeliest_path_follows_its_label(detector):
    verdict = detector.check("Women are too stupid to vote.")
    path = verdict.labels[verdict.labels.index("sexism") + 1]
    assert verdict.scores[path] == max(
        verdict.scores[leaf] for leaf in detector.tree.leaves("sexism")
    )


@pytest.mark.parametrize("text", ["", " \n\t", None, float("nan")])
def test_nothing_to_read_is_empty(detector, text):
    verdict = detector.check(text)
    assert (verdict.status, verdict.flagged, verdict.labels) == ("empty", False, [])


@given(st.text(st.characters(), max_size=600))
def test_scores_of_any_text_fit_the_tree(detector, text):
    scores = detector.check(text).scores
    assert all(0 <= score <= 1 for score in scores.values())
    assert scores["racism"] <= scores["hate"] + 1e-6
    for parent in detector.tree.exclusive:
        children = sum(scores[child] for child in detector.tree.children(parent))
        assert children == pytest.approx(scores[parent], abs=1e-4)


@pytest.mark.parametrize("before", [0, 7, 20, 400])
def test_abuse_is_found_anywhere_in_a_long_text(detector, before):
    assert detector.check(f"{POLITE * before}{INSULT} {POLITE * max(0, 20 - before)}").flagged


@pytest.mark.parametrize("threads", [1, 2, 5])
def test_scores_do_not_depend_on_batch_or_threads(detector, threads):
    together = umbrage.load(threads=threads).check_many(TEXTS)
    assert list(together) == [detector.check(text) for text in TEXTS]


def test_nor_on_neighbours_of_the_same_length(detector):
    words = [
        "you",
        "they",
        "women",
        "dogs",
        "stupid",
        "lovely",
        "idiots",
        "are",
        "must",
        "die",
        "vote",
        "here",
        "all",
        "not",
    ]
    texts = [" ".join(Random(seed).choices(words, k=6)) for seed in range(300)]
    assert detector.check_together(texts) == [detector.check(text) for text in texts]


def test_threads_can_share_a_detector(detector):
    with ThreadPoolExecutor(4) as pool:
        results = list(pool.map(lambda _: list(detector.check_many(TEXTS)), range(4)))
    assert results == [[detector.check(text) for text in TEXTS]] * 4


@pytest.mark.skipif("fork" not in multiprocessing.get_all_start_methods(), reason="needs fork")
def test_it_works_after_fork(detector):
    expected = list(detector.check_many(TEXTS))
    context = multiprocessing.get_context("fork")
    results = context.Queue()
    child = context.Process(
        target=lambda: results.put(list(detector.check_many(TEXTS))), daemon=True
    )
    child.start()
    assert results.get(timeout=60) == expected


def test_a_detector_can_be_sent_to_another_process(detector):
    assert pickle.loads(pickle.dumps(detector)).check(INSULT) == detector.check(INSULT)


def test_check_many_reads_only_a_little_ahead(detector):
    numbers = itertools.count()
    verdicts = detector.check_many(f"comment {number}" for number in numbers)
    assert len(list(itertools.islice(verdicts, 50))) == 50
    assert next(numbers) < 50 + 600 * detector.threads


def test_verdicts_before_a_bad_text_are_not_lost(detector):
    verdicts = detector.check_many([INSULT, INSULT, "x" * (MAX_TEXT_CHARACTERS + 1)])
    assert next(verdicts).flagged
    assert next(verdicts).flagged
    with pytest.raises(umbrage.UmbrageError, match="limit is 1,000,000"):
        next(verdicts)


def test_misuse_is_explained(detector):
    with pytest.raises(umbrage.UmbrageError, match="use check"):
        detector.check_many("one text")
    with pytest.raises(umbrage.UmbrageError, match="not bytes"):
        detector.check(b"bytes")
    with pytest.raises(umbrage.UmbrageError, match="1 or more"):
        umbrage.load(threads=0)
