"""English words for groups of people, for labelling rules and augmentation."""

import re

ADJECTIVES = (
    *("gay", "lesbian", "bisexual", "queer", "homosexual", "trans", "transgender", "nonbinary"),
    *("black", "white", "asian", "chinese", "indian", "arab", "african", "latino", "mexican"),
    *("pakistani", "polish", "somali", "syrian", "nigerian", "indigenous", "roma", "hispanic"),
    *("muslim", "jewish", "christian", "catholic", "hindu", "sikh", "buddhist", "atheist"),
    *("immigrant", "migrant", "refugee", "disabled", "autistic", "deaf", "blind", "feminist"),
)
PLURALS = (
    *("women", "men", "gays", "lesbians", "muslims", "jews", "christians", "hindus", "sikhs"),
    *("immigrants", "refugees", "migrants", "asians", "africans", "arabs", "mexicans", "feminists"),
)
WOMEN = re.compile(r"\b(?:wom[ae]n|females?|girls?|lad(?:y|ies)|wi[fv]es?|feminists?)\b", re.I)
ANY_GROUP = re.compile(rf"\b(?:{'|'.join(ADJECTIVES + PLURALS)})s?\b|{WOMEN.pattern}", re.I)

NAMES_BY_LABEL = {
    "sexism": ("women", "females", "girls"),
    "homophobia": ("gays", "gay people", "gay men", "lesbians", "homosexuals", "bisexuals"),
    "transphobia": ("trans people", "transgender people", "trans women", "non-binary people"),
    "racism": (
        "blacks",
        "black people",
        "asians",
        "chinese people",
        "arabs",
        "africans",
        "indians",
    ),
    "religious_hate": ("muslims", "muslim people", "jews", "jewish people", "hindus", "christians"),
    "xenophobia": ("immigrants", "refugees", "migrants", "foreigners", "asylum seekers"),
    "ableism": (
        *("disabled people", "the disabled", "people with disabilities", "autistic people"),
        *("deaf people", "wheelchair users", "mentally ill people", "handicapped people"),
    ),
}
