"""The shape of one network."""

from typing import Literal

from pydantic import Field, PositiveFloat, PositiveInt

from umbrage.schema import Strict


class Head(Strict):
    name: Literal["dense", "layer_norm"] = "dense"
    hidden: tuple[PositiveInt, ...] = (256,)
    """The widths of the layers before the last."""
    dropout: float = Field(0.0, ge=0, lt=1)


class Architecture(Strict):
    encoder: str
    """A Hugging Face name or folder."""
    layers: tuple[int, ...] | None = None
    """The encoder's layers to keep, counted from 0; all by default. For BERT encoders."""
    feed_forward: PositiveInt | None = None
    """Prune each feed-forward block to this width, if it is wider. For BERT encoders."""
    dropout: float | None = Field(None, ge=0, lt=1)
    """Replaces the encoder's own."""
    pooling: Literal["first", "mean", "mean_max", "bigru"] = "mean_max"
    gru_width: PositiveInt = 256
    gru_layers: PositiveInt = 2
    head: Head = Head()
    exits: dict[PositiveInt, PositiveFloat] = {}
    """Early heads: after how many layers, and the weight of each in the loss."""
    window: int = Field(128, ge=16)
    """The most tokens read at once, special ones included."""
