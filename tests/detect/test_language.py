import pytest

SPANISH = "Mañana vamos a visitar a mis abuelos y después comeremos juntos."


@pytest.mark.parametrize(
    "text",
    [
        SPANISH,
        "Ich habe gestern den ganzen Tag im Garten gearbeitet.",
        "Je pense que tu devrais partir avant la nuit.",
        "Завтра мы поедем к бабушке в деревню.",
        "明天我们一起去图书馆看书吧",
        "நாளை நாங்கள் கடற்கரைக்குச் செல்கிறோம்",
        "غدا سنذهب إلى السوق",
        "спасибо",
    ],
)
def test_another_language_never_reads_as_clean(detector, text):
    verdict = detector.check(text)
    assert verdict.status == "unsupported_language"
    assert verdict.flagged is not False


@pytest.mark.parametrize(
    "text",
    [
        "k",
        "lol",
        "thx m8",
        "gg ez",
        "RIP Diego Maradona",
        "wat r u doin tmrw",
        "😂😂🔥",
        "definately recieved teh pakage",
        "12:30",
        "¯\\_(ツ)_/¯",
        "ｔｈａｎｋｓ ｅｖｅｒｙｏｎｅ",
    ],
)
def test_short_misspelt_and_emoji_english_is_checked(detector, text):
    assert detector.check(text).status == "ok"


def test_a_stated_language_overrides_the_guess(detector):
    assert detector.check(SPANISH, language="en-GB").status == "ok"
    (verdict,) = detector.check_many(["Thanks, that helped!"], language="de")
    assert (verdict.status, verdict.flagged) == ("unsupported_language", None)


def test_abuse_that_is_recognised_all_the_same_stays_flagged(detector):
    assert detector.check("You are a worthless idiot.", language="de").flagged is True


def test_an_unknown_script_is_no_reason_to_flag_but_abuse_beside_it_is(detector):
    for text in ("먕꺾겁 껐주 감사합니다", "蕃墳表ゥオエジ", "நாளை நாங்கள் கடற்கரைக்குச் செல்கிறோம்"):
        assert (detector.check(text).labels, detector.explain(text)) == ([], [])
    mixed = "Завтра мы поедем к бабушке в деревню, you stupid idiot"
    assert detector.check(mixed).flagged
    assert any("idiot" in mixed[span.start : span.end] for span in detector.explain(mixed))
