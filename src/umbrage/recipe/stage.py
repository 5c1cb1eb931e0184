"""One run of the training loop."""

from typing import Literal

from pydantic import Field, NonNegativeFloat, PositiveFloat, PositiveInt

from umbrage.schema import Strict


class Loss(Strict):
    name: Literal["cross_entropy"] = "cross_entropy"
    balance: float = Field(0.0, ge=0, le=1)
    """Top-level classes are weighted by their rarity to this power."""
    sublabel_balance: float = Field(0.0, ge=0, le=1)
    """The same, for the labels below them."""
    weights: dict[str, NonNegativeFloat] = {}
    """How much a top-level label counts, with its sub-labels; 1 by default."""
    evidence: NonNegativeFloat = 0.1
    """The weight of learning which words carry each label."""


class Augmentation(Strict):
    name: Literal["bury", "name_group", "swap_group", "typo"]
    share: float = Field(gt=0, le=1)
    """The chance that a drawn row is changed."""
    sources: tuple[str, ...] = ()
    """The sources that it applies to; all by default."""


class Stage(Strict):
    epochs: PositiveInt = 1
    mix: dict[str, PositiveFloat] = {}
    """Passes over each named source in one epoch. By default, one over everything."""
    most_words: PositiveInt | None = None
    """Leave out longer rows, which cost more than they teach."""
    augment: tuple[Augmentation, ...] = ()
    loss: Loss = Loss()
    batch_size: PositiveInt = 32
    learning_rate: PositiveFloat = 1e-4
    final_rate: float = Field(0.0, ge=0, le=1)
    """The share of the learning rate that is left at the last step."""
    head_rate: PositiveFloat = 4.0
    """The heads' learning rate, as a multiple of the encoder's."""
    embedding_rate: PositiveFloat = 1.0
    """The same, for word embeddings."""
    warmup: float = Field(0.05, ge=0, lt=1)
    weight_decay: NonNegativeFloat = 0.01
    patience: PositiveInt | None = None
    """Stop after this many epochs without a gain on dev, and keep the best."""
