import pytest
from hypothesis import given
from hypothesis import strategies as st

from umbrage.bundle import BUNDLED, ModelFolder
from umbrage.runtime.tokens import TokenReader

PIECES = [*".,!?' #é", "Idiot", "idiot", "zorblat", "THE", "[SEP]", "明天"]


@pytest.fixture(scope="module")
def tokens():
    return TokenReader(ModelFolder.open(BUNDLED).member_files("main").tokenizer)


@given(st.one_of(st.text(), st.lists(st.sampled_from(PIECES)).map("".join)))
def test_the_short_cuts_give_the_tokenizers_own_ids(tokens, text):
    assert tokens.ids(text) == tokens.encode(text).ids
