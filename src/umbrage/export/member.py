"""Write one trained member into a model folder."""

import json
import tempfile
from pathlib import Path

from tokenizers import Tokenizer

from umbrage.bundle import MemberEntry, Reference
from umbrage.bundle.folder import MemberFiles
from umbrage.bundle.manifest import Windows
from umbrage.export.checking import cannot_export, check_export
from umbrage.export.fused import can_fuse, fused_graph
from umbrage.export.ranges import input_ranges
from umbrage.export.traced import traced_graph
from umbrage.recipe.architecture import Architecture
from umbrage.recipe.base import find_base
from umbrage.recipe.schema import Member
from umbrage.runtime.member import MemberScorer
from umbrage.train.member import TrainedMember
from umbrage.train.network import Network

# Fixed texts, so that a model folder holds none of the texts that it was trained on.
_REFERENCE_TEXTS = ("Thank you, that was a helpful answer.", "Shut up, you worthless idiot.")


def export_member(trained: TrainedMember, member: Member, folder: Path) -> MemberEntry:
    network = trained.network
    files = MemberFiles.within(folder, member.name)
    files.graph.parent.mkdir(parents=True)
    _write_graph(network, trained.tokenizer, trained.sample, files.graph)
    files.tokenizer.write_text(trained.tokenizer.to_str(), "utf-8")
    trained.normaliser.lexicon.write(files.lexicon)
    shape = {
        # The encoder's name may be a path on the trainer's machine.
        "architecture": network.architecture.model_dump(mode="json")
        | {"encoder": Path(network.architecture.encoder).name},
        "config": network.encoder.config.to_diff_dict(),
    }
    files.network.write_text(json.dumps(shape, indent=1), "utf-8")

    entry = MemberEntry(
        name=member.name,
        normaliser=member.normaliser,
        windows=member.windows or _default_windows(network.architecture),
        exit_margin=member.exit_margin,
    )
    scorer = MemberScorer(files, entry, network.tree, ())
    references = tuple(
        Reference(text=text, scores=tuple(round(float(score), 4) for score in scores))
        for text, scores in zip(
            _REFERENCE_TEXTS, scorer.score_many(list(_REFERENCE_TEXTS)), strict=True
        )
    )
    return entry.model_copy(update={"references": references})


def try_export(network: Network, tokenizer: Tokenizer) -> None:
    """Raise now what exporting would raise after training."""
    if not can_fuse(network):
        with tempfile.TemporaryDirectory() as folder:
            _write_graph(network, tokenizer, [], Path(folder) / "model.onnx")


def _write_graph(
    network: Network, tokenizer: Tokenizer, sample: list[list[int]], path: Path
) -> None:
    """The int8 graph, fused where it can be, and checked against the float network."""
    window = network.architecture.window
    texts = [f"{text} " * times for text in _REFERENCE_TEXTS for times in (1, 3, window)]
    encoded = (tokenizer.encode(text.strip()).ids for text in ("Hi", *texts))
    checks = [[*ids[:-1][: window - 1], ids[-1]] for ids in encoded]
    try:
        if can_fuse(network):
            graph = fused_graph(network, input_ranges(network, checks + sample))
        else:
            graph = traced_graph(network)
    except RuntimeError as error:
        raise cannot_export(network, str(error)) from error
    path.write_bytes(graph.SerializeToString())
    check_export(network, path, checks)


def _default_windows(architecture: Architecture) -> Windows:
    window = architecture.window
    base = find_base(architecture.encoder)
    if base and base.architecture.window == window:
        return base.entry.windows
    return Windows(whole=window, size=window, overlap=window // 4)
