"""Write one trained member into a model folder."""

import json
from pathlib import Path

from umbrage.bundle import MemberEntry, Reference
from umbrage.bundle.folder import MemberFiles
from umbrage.bundle.manifest import Windows
from umbrage.export.fused import fused_graph
from umbrage.recipe.schema import Member
from umbrage.runtime.member import MemberScorer
from umbrage.train.member import TrainedMember

# Fixed texts, so that a model folder holds none of the texts that it was trained on.
_REFERENCE_TEXTS = ("Thank you, that was a helpful answer.", "Shut up, you worthless idiot.")


def export_member(trained: TrainedMember, member: Member, folder: Path) -> MemberEntry:
    network = trained.network
    files = MemberFiles.within(folder, member.name)
    files.graph.parent.mkdir(parents=True)
    files.graph.write_bytes(fused_graph(network).SerializeToString())
    files.tokenizer.write_text(trained.tokenizer.to_str(), "utf-8")
    trained.normaliser.lexicon.write(files.lexicon)
    shape = {
        # The encoder's name may be a path on the trainer's machine.
        "architecture": network.architecture.model_dump(mode="json")
        | {"encoder": Path(network.architecture.encoder).name},
        "config": network.encoder.config.to_diff_dict(),
    }
    files.network.write_text(json.dumps(shape, indent=1), "utf-8")

    window = network.architecture.window
    entry = MemberEntry(
        name=member.name,
        normaliser=member.normaliser,
        windows=member.windows or Windows(whole=window, size=window, overlap=window // 4),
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
