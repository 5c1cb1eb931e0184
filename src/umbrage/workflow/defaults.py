"""The recipe for a user's own labels, from the encoder and the number of rows."""

from umbrage.recipe.architecture import Architecture, Head
from umbrage.recipe.base import StoredMember
from umbrage.recipe.schema import Member
from umbrage.recipe.stage import Loss, Stage

_WINDOW = 128
_SMALL_SET, _LARGE_SET = 2000, 20_000
# At a MiniLM's width. Wider encoders need smaller steps.
_LEARNING_RATE, _WIDTH = 1e-4, 384
# Twice the bundled model's: an early head that has seen few rows is surer than it should be.
_EXIT_MARGIN = 3.0


def default_architecture(
    encoder: str, base: StoredMember | None, longest: int | None
) -> Architecture:
    """`longest` is the most tokens that the encoder takes."""
    if base is None:
        window = min(_WINDOW, longest or _WINDOW)
        return Architecture(encoder=encoder, head=Head(hidden=()), window=window)
    # The stored encoder is already pruned.
    changes = {"encoder": encoder, "layers": None, "feed_forward": None}
    return base.architecture.model_copy(update=changes)


def default_member(
    architecture: Architecture, base: StoredMember | None, width: int, rows: int, epochs: int | None
) -> Member:
    """`width` is the encoder's hidden size, and `rows` the number of training rows."""
    stage = Stage(
        probe=True,
        epochs=epochs or (4 if rows < _LARGE_SET else 2),
        patience=2,
        batch_size=16 if rows < _SMALL_SET else 32,
        learning_rate=_LEARNING_RATE * (_WIDTH / width) ** 1.5,
        warmup=0.1,
        loss=Loss(balance=0.5, sublabel_balance=0.5),
    )
    member = Member(network=architecture, stages=(stage,), exit_margin=_EXIT_MARGIN)
    return member.model_copy(update={"normaliser": base.entry.normaliser}) if base else member
