"""The shape of one network."""

from typing import Annotated, Literal

from pydantic import Field, NonNegativeInt, PositiveFloat, PositiveInt

from umbrage.errors import UmbrageError
from umbrage.schema import Share, Strict


class Head(Strict):
    name: Literal["dense", "layer_norm"] = "dense"
    hidden: tuple[PositiveInt, ...] = (256,)
    """The widths of the layers before the last."""
    dropout: float = Field(0.0, ge=0, lt=1)


class Architecture(Strict):
    encoder: str
    """A Hugging Face name or folder."""
    layers: Annotated[tuple[NonNegativeInt, ...], Field(min_length=1)] | Share | None = None
    """The encoder's layers to keep: their numbers from 0, or a share from the embeddings up."""
    feed_forward: PositiveInt | None = None
    """Prune each feed-forward block to this width, if it is wider. For BERT and RoBERTa."""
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

    def kept_layers(self, depth: int) -> tuple[int, ...]:
        """Of an encoder with so many."""
        kept = self.layers or 1.0
        if not isinstance(kept, tuple):
            kept = tuple(range(max(1, round(kept * depth))))
        if max(kept) >= depth:
            raise UmbrageError(f"layers: {self.encoder} has only layers 0 to {depth - 1}.")
        if max(self.exits, default=0) >= len(kept):
            raise UmbrageError(
                f"exits: each must come before the last of {self.encoder}'s {len(kept)} layers."
            )
        return kept
