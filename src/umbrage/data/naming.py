"""Name a group in an everyday text about people.

Harmless sentences written for training differ in style from real comments, and a model learns the
style. Real comments with a name put in differ in nothing else.
"""

import re
from random import Random

from umbrage.text import groups

_SOMEBODY = re.compile(
    r"(?P<whose>\b(?:my|our) (?=(?:best |old |new )?(?:friend|brother|sister|mom|mum|dad|mother|"
    r"father|wife|husband|son|daughter|cousin|uncle|aunt|neighbou?r|co-?worker|boss|roommate|"
    r"teacher|family|boyfriend|girlfriend|partner|buddy|parent|kid|grand\w+|doctor)s?\b))"
    r"|\b(?:an? (?:guy|dude|person|friend|fan|student|teenager|adult|parent|player|teacher|"
    r"stranger|user|editor|admin|member|human)|someone|somebody)\b(?!['’]| else)"
    # Not after a verb such as "hate", nor as a subject, where a name would make it prejudice.
    r"|(?P<lead>\b(?:two|several|for|to|with|from|by|among|about|meet|help) )"
    r"(?:(?P<many>people|folks|fans|kids|users|editors|players|friends|students|readers|them)\b"
    # GoEmotions masks people's names.
    r"|him\b|you\b|\[NAME\])(?!['’])",
    re.IGNORECASE,
)


def is_about_people(text: str) -> bool:
    return bool(_SOMEBODY.search(text))


def name_group(text: str, random: Random) -> str:
    def named(somebody: re.Match[str]) -> str:
        if somebody["whose"]:
            return f"{somebody['whose']}{random.choice(groups.ADJECTIVES)} "
        names = groups.NAMES_BY_LABEL if somebody["many"] else groups.ONE_BY_LABEL
        return (somebody["lead"] or "") + random.choice(random.choice(list(names.values())))

    return _SOMEBODY.sub(named, text, count=1)
