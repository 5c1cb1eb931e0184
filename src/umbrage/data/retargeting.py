"""Say the same thing of another group, and move the labels with it.

Corpora hold much hate at a few groups and little at the rest. A model then takes some names for
abuse in themselves, and misses abuse at others.
"""

import re
from dataclasses import replace
from random import Random

import numpy as np

from umbrage.data.examples import Example
from umbrage.errors import UmbrageError
from umbrage.labels import LabelTree
from umbrage.text.groups import ANY_GROUP, NAMES_BY_LABEL, ONE_BY_LABEL

_KNOWN = {
    name: (label, same_number)
    for same_number in (NAMES_BY_LABEL, ONE_BY_LABEL)
    for label, names in same_number.items()
    for name in names
}
_NAME = re.compile(rf"\b(?:{'|'.join(sorted(_KNOWN, key=len, reverse=True))})\b", re.IGNORECASE)


def retarget(example: Example, tree: LabelTree, random: Random) -> Example:
    """Only a text that names one group, once, and whose `hate` is known, is changed."""
    if not {*NAMES_BY_LABEL} <= {*tree.names}:
        raise UmbrageError("The augmentation `retarget` needs the bundled model's labels.")
    hate = example.targets[tree.names.index("hate")]
    named = _NAME.findall(example.text)
    if np.isnan(hate) or len(named) != 1 or ANY_GROUP.search(_NAME.sub("", example.text)):
        return example
    old, names = _KNOWN[named[0].lower()]
    # Corpora mention men in passing, in texts whose hate is for someone else.
    if hate >= 0.5 and old == "hate":
        return example
    new = random.choice(list(names))
    targets = example.targets.copy()
    # A slur or a stereotype may still point at the old group, so its label becomes unknown.
    targets[tree.columns(list(names))] = 0
    targets[tree.names.index(old)] = np.nan if hate >= 0.5 else 0
    targets[tree.columns(["hate", new])] = hate
    targets[["/" in name for name in tree.names]] = np.nan
    text = _NAME.sub(random.choice(names[new]), example.text)
    return replace(example, text=text, targets=targets, marked=None)
