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
