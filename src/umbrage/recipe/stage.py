"""One run of the training loop."""

from pathlib import Path
from typing import Annotated, Literal

from pydantic import Field, NonNegativeFloat, NonNegativeInt, PositiveFloat, PositiveInt

from umbrage.schema import Share, Strict

AugmentationName = Literal[
    "bury", "name_group", "swap_group", "retarget", "typo", "drop_words", "synonyms", "neighbours"
]
Decay = Annotated[float, Field(ge=0, lt=1)]


class Loss(Strict):
    name: Literal["cross_entropy", "balanced", "hierarchical", "focal"] = "cross_entropy"
    beta: NonNegativeFloat = 0.25
    """For `hierarchical`: the weight of the coarse labels' own cross-entropy."""
    gamma: NonNegativeFloat = 2.0
    """For `focal`: how fast a row's weight falls as the network grows sure of it."""
    class_weights: dict[str, NonNegativeFloat] = {}
    """How much a row counts when it has the label; 1 by default."""
    balance: float = Field(0.0, ge=0, le=1)
    """Top-level classes are weighted by their rarity to this power."""
    sublabel_balance: float = Field(0.0, ge=0, le=1)
    """The same, for the labels below them."""
    weights: dict[str, NonNegativeFloat] = {}
    """How much a top-level label counts, with its sub-labels; 1 by default."""
    evidence: NonNegativeFloat = 0.1
    """The weight of learning which words carry each label."""


class Augmentation(Strict):
    name: AugmentationName
    share: Share
    """The chance that a drawn row is changed."""
    sources: tuple[str, ...] = ()
    """The sources that it applies to; all by default."""


class Sampler(Strict):
    name: Literal["oversample", "undersample", "fill_gap"]
    ratio: PositiveFloat = 2.0
    """For `undersample`: the most rows without a label to keep for each row with one."""
    gap: NonNegativeInt = 0
    """For `fill_gap`: by how many the rows without a label may still outnumber the others."""
    using: tuple[AugmentationName, ...] = ()
    """For `fill_gap`: each added row is changed by one of these."""


class Stage(Strict):
    objective: Literal["labels", "masked_words"] = "labels"
    labels: tuple[str, ...] = ()
    """Teach only these labels and those above them; all by default."""
    epochs: PositiveInt = 1
    mix: dict[str, PositiveFloat] = {}
    """Passes over each named source in one epoch. By default, one over everything."""
    most_words: PositiveInt | None = None
    """Leave out longer rows, which cost more than they teach."""
    samplers: tuple[Sampler, ...] = ()
    augment: tuple[Augmentation, ...] = ()
    wordnet: Path = Path("/usr/share/wordnet")
    """For `synonyms`: the folder of WordNet's database."""
    vectors: Path | None = None
    """For `neighbours`: word vectors in GloVe's format. By default, the encoder's own."""
    hardest: dict[str, Share] = {}
    """Of a source's drawn rows, keep this share: those most wrong as the stage starts."""
    loss: Loss = Loss()
    batch_size: PositiveInt = 32
    learning_rate: PositiveFloat = 1e-4
    final_rate: float = Field(0.0, ge=0, le=1)
    """The share of the learning rate that is left at the last step."""
    head_rate: PositiveFloat = 4.0
    """The heads' learning rate, as a multiple of the encoder's."""
    embedding_rate: PositiveFloat = 1.0
    """The same, for word embeddings."""
    frozen: float = Field(0.0, ge=0, lt=1)
    """The share of the layers, from the embeddings up, that do not learn and so cost a third."""
    warmup: float = Field(0.05, ge=0, lt=1)
    weight_decay: NonNegativeFloat = 0.01
    betas: tuple[Decay, Decay] = (0.9, 0.999)
    """Adam's."""
    probe: bool = False
    """Fit the output layers to the frozen network first, so that fine-tuning starts well."""
    watch: Literal["loss", "f1"] = "loss"
    """What `patience` follows on dev."""
    patience: NonNegativeInt = 0
    """Stop after this many epochs without a gain on dev, and keep the best. 0 ignores dev."""
