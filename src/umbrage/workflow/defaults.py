"""The recipe for a user's own labels, from the encoder and the number of rows."""

import math
from collections.abc import Sequence

from umbrage.data.examples import Example, in_split
from umbrage.recipe.architecture import Architecture, Head
from umbrage.recipe.base import StoredMember
from umbrage.recipe.schema import Member
from umbrage.recipe.stage import Loss, Stage

_WINDOW = 128
_SMALL_SET, _LARGE_SET = 2000, 20_000
_FEWEST_STEPS = 20
# With fewer dev rows, the best epoch is a matter of luck.
_FEWEST_TO_STOP_BY = 150
# At a MiniLM's width. Wider encoders need smaller steps.
_LEARNING_RATE, _WIDTH = 1.5e-4, 384
_LARGEST_RATE = 3e-3
# Wider than the bundled model's: an early head that has seen few rows is surer than it should be.
_EXIT_MARGIN = 3.0


def default_architecture(
    encoder: str, base: StoredMember | None, longest: int | None
) -> Architecture:
    """`longest` is the most tokens that the encoder takes."""
    if base is None:
        window = min(_WINDOW, longest or _WINDOW)
        # On a CPU, dropout is slow, and rules out the fast attention kernel.
        return Architecture(encoder=encoder, head=Head(hidden=()), window=window, dropout=0.0)
    # The stored encoder is already pruned.
    changes = {"encoder": encoder, "layers": None, "feed_forward": None}
    return base.architecture.model_copy(update=changes)


def default_member(
    architecture: Architecture,
    base: StoredMember | None,
    width: int,
    examples: Sequence[Example],
    epochs: int | None,
) -> Member:
    """`width` is the encoder's hidden size."""
    rows = len(in_split(examples, "train"))
    batch_size = 16 if rows < _SMALL_SET else 32
    usual = max(4, math.ceil(_FEWEST_STEPS * batch_size / rows)) if rows < _LARGE_SET else 2
    stage = Stage(
        probe=True,
        epochs=epochs or usual,
        watch="f1",
        patience=2 if len(in_split(examples, "dev")) >= _FEWEST_TO_STOP_BY else 0,
        batch_size=batch_size,
        learning_rate=min(_LEARNING_RATE * (_WIDTH / width) ** 2, _LARGEST_RATE),
        # A forum's own words occur in few rows, so each sight of one has to count.
        embedding_rate=8.0,
        warmup=0.1,
        loss=Loss(balance=0.5, sublabel_balance=0.5),
    )
    member = Member(network=architecture, stages=(stage,), exit_margin=_EXIT_MARGIN)
    return member.model_copy(update={"normaliser": base.entry.normaliser}) if base else member
