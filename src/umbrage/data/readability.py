"""Find the texts that an encoder cannot read, or reads only in part."""

import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial

from tokenizers import Encoding, Tokenizer

from umbrage.data.checkup import counted, listed

MULTILINGUAL_ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
_SAMPLE_CHARACTERS = 2000
_MAIN_SHARE, _FEWEST_CHARACTERS = 0.25, 5
_UNKNOWN_SHARE = 0.3
# An encoder that knows a script has pieces of several letters. One that does not spells it out.
_MOST_TOKENS_A_LETTER = 0.7
_SCRIPTS_OF_SYLLABLES = ("CJK", "HIRAGANA", "KATAKANA", "HANGUL")
_MOST_TOKENS_A_SYLLABLE = 1.5
_LONG_SHARE = 0.1


def unreadable_texts(
    texts: Sequence[str], rows: Sequence[int], tokenizer: Tokenizer, window: int
) -> Iterator[str]:
    """`texts` are normalised, as the encoder will get them."""
    unknown = set(map(tokenizer.token_to_id, ("[UNK]", "<unk>")))
    encode = partial(tokenizer.encode, add_special_tokens=False)
    rows_of: dict[str, list[int]] = {}
    poorly_read: Counter[str] = Counter()
    long = 0
    for text, row in zip(texts, rows, strict=True):
        sample = text[:_SAMPLE_CHARACTERS]
        long += len(encode(sample).ids) > window
        for script, words in _main_scripts(sample).items():
            rows_of.setdefault(script, []).append(row)
            poorly_read[script] += _is_poorly_read(words, script, encode(words), unknown)
    for script, found in rows_of.items():
        if poorly_read[script] > len(found) / 2:
            name = "Chinese" if script == "CJK" else script.title()
            yield (
                f"The encoder cannot read the {name} script: {counted(len(found), 'text')} "
                f"(rows {listed(list(map(str, found)))}). The model will learn little from them. "
                f"Use a multilingual one, such as --encoder {MULTILINGUAL_ENCODER}"
            )
    if long > _LONG_SHARE * len(texts):
        yield (
            f"Long texts: {counted(long, 'text')} of over {window} tokens. Training reads only "
            "that much of each, so cut them to the part that the label is about."
        )


def _main_scripts(text: str) -> dict[str, str]:
    """The text's words in each script that makes up much of it."""
    words: dict[str, list[str]] = {}
    for word in text.split():
        # A letter's Unicode name starts with its script. One letter alone is part of a face.
        if len(letters := list(filter(str.isalpha, word))) > 1:
            script = unicodedata.name(letters[len(letters) // 2], "").partition(" ")[0]
            words.setdefault(script, []).append(word)
    parts = {script: " ".join(each) for script, each in words.items()}
    least = max(_FEWEST_CHARACTERS, _MAIN_SHARE * len(text))
    return {script: part for script, part in parts.items() if len(part) >= least}


def _is_poorly_read(text: str, script: str, encoding: Encoding, unknown: set[int | None]) -> bool:
    letters = len("".join(text.split()))
    places = zip(encoding.ids, encoding.offsets, strict=True)
    lost = sum(end - start for token, (start, end) in places if token in unknown)
    if lost > _UNKNOWN_SHARE * letters:
        return True
    most = _MOST_TOKENS_A_SYLLABLE if script in _SCRIPTS_OF_SYLLABLES else _MOST_TOKENS_A_LETTER
    return script != "LATIN" and len(encoding.ids) > most * letters
