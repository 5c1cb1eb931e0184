import pytest

import umbrage

INSULT = "You are a worthless idiot."


@pytest.fixture
def with_policy(tmp_path):
    def load(rules):
        (tmp_path / "policy.toml").write_text(rules, "utf-8")
        return umbrage.load(policy=tmp_path / "policy.toml")

    return load


def test_a_threshold_decides_and_says_so(with_policy):
    verdict = with_policy("thresholds = { insult = 1.0 }").check(INSULT)
    assert "insult" not in verdict.labels
    assert verdict.policy == "thresholds"


def test_ignored_labels_do_not_flag(with_policy):
    verdict = with_policy('ignore = ["toxicity", "insult", "hate"]').check(INSULT)
    assert (verdict.flagged, verdict.policy) == (False, "ignore")


def test_a_policy_that_changes_nothing_is_not_mentioned(with_policy, detector):
    lenient = with_policy('ignore = ["threat"]\nflag = ["zorblat"]\nallow = ["widget"]')
    assert lenient.check(INSULT) == detector.check(INSULT)


@pytest.mark.parametrize("typed", ["free coins", "FREE  Coins", "fr33 c0ins", "free c\u200boins"])
def test_a_flagged_term_is_found_under_disguise(with_policy, typed):
    strict = with_policy('flag = ["free coins"]')
    text = f"Get your {typed} here"
    verdict = strict.check(text)
    assert (verdict.flagged, verdict.labels, verdict.policy) == (True, ["policy"], f"flag: {typed}")
    assert [text[span.start : span.end] for span in strict.explain(text)] == [typed]


@pytest.mark.parametrize("typed", ["z0rbl4t", "z o r b l a t", "zorblaaaat"])
def test_so_is_a_term_that_the_model_never_saw(with_policy, typed):
    assert with_policy('flag = ["zorblat"]').check(f"Have you tried {typed}?").flagged


def test_terms_match_whole_words(with_policy):
    assert not with_policy('flag = ["cat"]').check("See the category page.").flagged


def test_an_allowed_term_passes(with_policy, detector):
    text = "You are a bastard."
    verdict = with_policy('allow = ["bastard"]').check(text)
    assert detector.check(text).flagged
    assert (verdict.flagged, verdict.policy) == (False, "allow: bastard")


@pytest.mark.parametrize(
    "text", ["Shut up, you stupid worthless bastard.", "All queers are vermin and should be shot."]
)
def test_an_allowed_term_shields_nothing_around_it(with_policy, text):
    assert with_policy('allow = ["bastard", "queers"]').check(text).flagged


@pytest.mark.parametrize(
    ("rules", "cause"),
    [
        ("treshold = 1", "treshold: unknown key"),
        ("thresholds = { insult = 80 }", "thresholds.insult"),
        ('ignore = ["spam"]', "lacks: spam"),
        ('flag = ["a"]\nallow = ["A"]', "both flags and allows"),
        ("flag = [", "not valid TOML"),
    ],
)
def test_a_faulty_policy_is_refused(with_policy, rules, cause):
    with pytest.raises(umbrage.UmbrageError, match=cause):
        with_policy(rules)
