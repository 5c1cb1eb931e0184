import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from umbrage.bundle import BUNDLED, ModelFolder
from umbrage.text import Lexicon, Normaliser, NormaliserSettings

TRICKY = st.lists(
    st.sampled_from([*"ai0 1'.*_@$&;#<>\n\u200b\u0301іＡ😂🏿", "&amp;", "idiot", "<b>", "http://"])
).map("".join)


@pytest.fixture(scope="module")
def normalise():
    lexicon = Lexicon.read(ModelFolder.open(BUNDLED).member_files("main").lexicon)
    return Normaliser(NormaliserSettings(), lexicon)


@pytest.mark.parametrize(
    "disguised",
    [
        "you_idiot",
        "y0u 1d10t",
        "you i d i o t",
        "y o u  i d i o t",
        "you i.d.i.o.t",
        "you id-iot",
        "you idiooooot",
        "yyoouu iiddiioott",
        "you іdіоt",
        "ｙｏｕ ｉｄｉｏｔ",
        "you 𝐢𝐝𝐢𝐨𝐭",
        "ʏᴏᴜ ɪᴅɪᴏᴛ",
        "you id\u200bio\u00adt",
        "you i̶d̶i̶o̶t̶",
        "you&nbsp;&#105;d&#x69;ot",
        "**you** ~~idiot~~",
        "you **id**iot",
        "you <b>id</b>iot",
        "you [idiot](https://example.com/a)",
        "you id*ot",
    ],
)
def test_a_disguise_reads_as_the_plain_text(normalise, disguised):
    assert normalise(disguised) == "you idiot"


@pytest.mark.parametrize(
    "text",
    [
        "it costs $5, or $4.55 in the 1st sale",
        "a Galaxy A55 plays mp3 and h264",
        "steps 1 2 3",
        "the pen-is-mightier rule is well-known",
        "நான் தமிழ் பேசுவேன்",
        "<you idiot>",
    ],
)
def test_other_text_is_left_alone(normalise, text):
    assert normalise(text) == text


@pytest.mark.parametrize("disguised", ["z0rbl4t", "zorblaaaat", "z**orbla**t"])
def test_a_word_that_was_never_seen_is_unmasked_too(normalise, disguised):
    assert normalise(disguised) == "zorblat"


def test_stars_hide_the_rude_word_not_the_common_one(normalise):
    assert normalise("c*nt sh*t") == "cunt shit"


def test_emoji_are_named_once(normalise):
    assert normalise("hi🐒🐒🐒") == "hi monkey"


def test_links_and_names_are_not_read_as_speech(normalise):
    assert normalise("@big_dick99 see https://example.com/kill-all") == "user see url"


def test_removal_instead_of_naming():
    normalise = Normaliser(NormaliserSettings(remove=True), Lexicon())
    assert normalise("@someone look 🐒 https://example.com now") == "look now"


@given(st.one_of(st.text(st.characters()), TRICKY))
@example("a\ud800 b")
def test_every_character_maps_back_into_the_text_in_order(normalise, text):
    normalised, origins = normalise.with_origins(text)
    assert normalised == normalise(text)
    assert len(origins) == len(normalised)
    assert all(0 <= start <= end <= len(text) for start, end in origins)
    assert origins == sorted(origins)
    normalised.encode()


def test_origins_point_at_the_disguised_word(normalise):
    text = "😂 &quot;you&quot; i d i o t!"
    normalised, origins = normalise.with_origins(text)
    start = normalised.index("idiot")
    assert text[origins[start][0] : origins[start + 4][1]] == "i d i o t"
