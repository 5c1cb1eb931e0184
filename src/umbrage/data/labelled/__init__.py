"""Read people's own labels, however they keep them, into a label tree and examples."""

from umbrage.data.labelled.reading import Labelled, Reading, read_labelled

__all__ = ["Labelled", "Reading", "read_labelled"]
