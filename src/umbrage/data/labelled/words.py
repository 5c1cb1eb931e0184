"""What the words in a label cell mean."""

import re
import unicodedata
from collections.abc import Collection, Iterable

YES = frozenset(
    {"yes", "y", "true", "t", "1", "x", "✓", "✔", "ja", "oui", "si", "sí"}
    | {"wahr", "vrai", "verdadero"}
)
NO = frozenset({"no", "n", "false", "f", "0", "nein", "non", "falsch", "faux", "falso"})
UNDECIDED = frozenset(
    {"", "-", "?", "n/a", "#n/a", "na", "<na>", "nan", "null", "unlabelled", "unlabeled"}
    | {"maybe", "unsure", "not sure", "unclear", "skip", "skipped", "tbd", "todo", "pending"}
    | {"unknown", "undecided", "uncertain"}
)
FINE = frozenset(
    {"ok", "okay", "fine", "none", "nothing", "neither", "not", "clean", "neutral", "normal", "ham"}
    | {"harmless", "safe", "benign", "good", "civil", "polite", "healthy", "acceptable", "[]"}
    | {"appropriate", "accept", "accepted", "approve", "approved", "allow", "allowed", "keep"}
    | {"kept", "publish", "published", "legit", "legitimate", "inoffensive", "unflagged"}
)
_NEGATED = re.compile(r"(?:not|non|no) ?(.+)")
_ABUSE = re.compile("tox|hat|abus|offen|sexis|racis|phob|harass|bully|spam|anti|harm|flag|violat")
_DECIMAL = re.compile(r"\d*[.,]\d+(?:e-\d+)?|\de-\d+")
_SYNONYMS = {
    "toxicity": ("toxic",),
    "severe toxicity": ("severe toxic", "severely toxic"),
    "profanity": ("profane", "obscene", "obscenity", "swearing"),
    "insult": ("insults", "insulting"),
    "threat": ("threats", "threatening"),
    "hate": ("hateful", "hate speech", "hatespeech", "identity hate", "identity attack"),
    "sexism": ("sexist", "misogyny", "misogynistic", "misogynous"),
    "homophobia": ("homophobic",),
    "transphobia": ("transphobic",),
    "racism": ("racist",),
    "xenophobia": ("xenophobic",),
    "ableism": ("ableist",),
}
_USUAL_NAME = {synonym: name for name, synonyms in _SYNONYMS.items() for synonym in synonyms}
_DECORATION = re.compile(r"^(?:[\d.]+ |(?:is|has|my|own|label) )+| label$")


def fold(value: str) -> str:
    """The same for every way of typing one label: case, spacing, `_` or `-`, 1 or 1.0."""
    plain = unicodedata.normalize("NFKC", value).casefold()
    folded = re.sub(r"(?:[\s_]|-(?!\d))+", " ", plain).rstrip(" .!").strip() or plain.strip()
    return re.sub(r"^(-?\d+)[.,]0+$", r"\1", re.sub(" ?/ ?", "/", folded))


def meaning(name: str) -> str:
    """The same for names that clearly mean one thing, such as `is_toxic` and `toxicity`."""
    bare = _DECORATION.sub("", fold(name)).rstrip("?")
    return _USUAL_NAME.get(bare, bare)


def chance(value: str) -> float | None:
    """A folded yes, no or probability as a number."""
    if value in YES or value in NO:
        return float(value in YES)
    if _DECIMAL.fullmatch(value) and (number := float(value.replace(",", "."))) <= 1:
        return number
    return None


def fine_classes(classes: Collection[str], column: str) -> set[str]:
    """Those of a column's folded classes that clearly mean "fine"."""
    if {"positive", "negative"} & {*classes}:
        return set()
    # Beside other numbers, 0 is only one more code.
    coded = sum(value.lstrip("-").isdigit() for value in classes) > 1
    stems = {value[:4] for value in (*classes, *fold(column).split()) if value not in FINE}

    def denies_abuse(value: str) -> bool:
        denied = _NEGATED.fullmatch(value)
        return bool(denied and (_ABUSE.search(denied[1]) or denied[1][:4] in stems))

    return {
        value
        for value in classes
        if value in FINE or (value in NO and not coded) or denies_abuse(value)
    }


def listed(values: Iterable[str], most: int = 12) -> str:
    """For a message."""
    shown = [f"'{value[:40]}'" for value in values]
    more = f" and {len(shown) - most:,} more" if len(shown) > most else ""
    return ", ".join(shown[:most]) + more
