from collections import Counter

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from umbrage.data.examples import Example
from umbrage.data.splitting import duplicate_key, hold_out, leaked

BOTH = ("dev", "test")


def rows(texts, labels, split="train"):
    pairs = zip(texts, labels, strict=True)
    return [Example(text, np.array(label, np.float32, ndmin=1), split) for text, label in pairs]


def numbered(labels):
    return rows(map(str, range(len(labels))), labels)


def test_each_class_is_shared_out_in_proportion():
    split = hold_out(numbered([[1, 1]] * 8 + [[1, 0]] * 80 + [[0, 0]] * 800), BOTH, seed=0)
    counts = Counter((row.split, int(row.targets.sum())) for row in split)
    for name, eighths in {"train": 6, "dev": 1, "test": 1}.items():
        assert [counts[name, labels] for labels in (2, 1, 0)] == [eighths * n for n in (1, 10, 100)]


def test_a_class_of_one_row_is_trained_on():
    for seed in range(10):
        assert hold_out(numbered([1] + [0] * 50), BOTH, seed)[0].split == "train"


def test_the_seed_decides_the_split():
    first, again, other = (
        [row.split for row in hold_out(numbered([0, 1] * 50), BOTH, seed)] for seed in (1, 1, 2)
    )
    assert first == again != other


def test_rows_that_are_held_out_already_stay():
    split = hold_out([*numbered([0, 1] * 20), *rows("ab", [0, 1], "test")], ["dev"], seed=0)
    assert [row.text for row in split if row.split == "test"] == ["a", "b"]


@given(
    st.lists(
        st.tuples(st.integers(0, 40), st.booleans(), st.sampled_from([*"abcdef", *[""] * 9])),
        min_size=1,
    )
)
def test_duplicates_and_groups_stay_together(table):
    texts = [
        f"Text {number}!" if at % 2 else f"text  {number}" for at, (number, *_) in enumerate(table)
    ]
    groups = [group for *_, group in table]
    split = hold_out(rows(texts, [label for _, label, _ in table]), BOTH, 0, groups)
    assert [row.text for row in split] == texts
    for keys in ([number + 1 for number, *_ in table], groups):
        places = {(key, row.split) for key, row in zip(keys, split, strict=True) if key}
        assert len(places) == len({key for key in keys if key})


def test_texts_of_signs_alone_are_not_all_duplicates():
    assert len(set(map(duplicate_key, ["???", "!!!", "😀", "😡", "கல்", "கால்"]))) == 6


def test_a_leak_is_a_held_out_copy_of_a_training_text():
    examples = [*rows(["Go away."], [1]), *rows(["go away", "come back"], [1, 0], "test")]
    assert leaked(examples) == [1]
