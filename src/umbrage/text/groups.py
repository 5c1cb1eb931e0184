"""English words for groups of people, for labelling rules, augmentation and reasons."""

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

# By the label that hate at the group gets. Some groups have none but `hate` itself.
NAMES_BY_LABEL = {
    "sexism": ("women", "females", "girls"),
    "homophobia": ("gays", "gay people", "gay men", "lesbians", "homosexuals", "bisexuals"),
    "transphobia": ("trans people", "transgender people", "trans women", "non-binary people"),
    "racism": (
        *("blacks", "black people", "asians", "chinese people", "arabs", "africans", "indians"),
        *("mexicans", "latinos", "white people", "pakistanis"),
    ),
    "religious_hate": (
        *("muslims", "muslim people", "jews", "jewish people", "hindus", "christians"),
        *("atheists", "sikhs", "catholics"),
    ),
    "xenophobia": ("immigrants", "refugees", "migrants", "foreigners", "asylum seekers"),
    "ableism": (
        *("disabled people", "the disabled", "people with disabilities", "autistic people"),
        *("deaf people", "wheelchair users", "mentally ill people", "handicapped people"),
    ),
    "hate": ("men", "old people", "elderly people", "straight people"),
}
ONE_BY_LABEL = {
    "sexism": ("a woman", "a female", "a girl"),
    "homophobia": ("a gay man", "a gay person", "a lesbian", "a homosexual", "a bisexual"),
    "transphobia": ("a trans woman", "a trans person", "a trans man", "a non-binary person"),
    "racism": ("a black man", "a black person", "an asian", "an arab", "a mexican", "a white man"),
    "religious_hate": ("a muslim", "a jew", "a jewish person", "a hindu", "an atheist", "a sikh"),
    "xenophobia": ("an immigrant", "a refugee", "a migrant", "a foreigner"),
    "ableism": ("a disabled person", "an autistic person", "a deaf person", "a wheelchair user"),
    "hate": ("an old person", "an elderly person"),
}
