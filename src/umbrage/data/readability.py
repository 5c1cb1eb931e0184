"""Find the texts that an encoder cannot read, or reads only in part."""

import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence

from tokenizers import Encoding, Tokenizer

from umbrage.data.checkup import counted, listed

MULTILINGUAL_ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
_SAMPLE_CHARACTERS = 2000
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
    rows_of: dict[str, list[int]] = {}
    poorly_read: Counter[str] = Counter()
    long = 0
    for text, row in zip(texts, rows, strict=True):
        sample = text[:_SAMPLE_CHARACTERS]
        encoding = tokenizer.encode(sample, add_special_tokens=False)
        long += len(encoding.ids) > window
        if script := _script(sample):
            rows_of.setdefault(script, []).append(row)
            poorly_read[script] += _is_poorly_read(sample, script, encoding, unknown)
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


def _script(text: str) -> str | None:
    """The script of most letters, which is the first word of their Unicode names."""
    if text.isascii():
        return "LATIN" if any(map(str.isalpha, text)) else None
    scripts = Counter(
        unicodedata.name(each, "").partition(" ")[0] for each in text if each.isalpha()
    )
    return max(scripts, key=scripts.__getitem__, default=None)


def _is_poorly_read(text: str, script: str, encoding: Encoding, unknown: set[int | None]) -> bool:
    letters = len("".join(text.split()))
    places = zip(encoding.ids, encoding.offsets, strict=True)
    lost = sum(end - start for token, (start, end) in places if token in unknown)
    if lost > _UNKNOWN_SHARE * letters:
        return True
    most = _MOST_TOKENS_A_SYLLABLE if script in _SCRIPTS_OF_SYLLABLES else _MOST_TOKENS_A_LETTER
    return script != "LATIN" and len(encoding.ids) > most * letters
