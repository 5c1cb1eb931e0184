"""Check, explain and scan through each interface: on each kind of text, and with an ensemble."""

import shutil
from functools import partial
from pathlib import Path

from benchmarks import texts, ways
from benchmarks.part import Setting, Tables, compare
from benchmarks.usage import scratch
from umbrage.bundle import BUNDLED, ModelFolder

# Each usual size is about the same work for the model.
KINDS = {
    "Chat lines (ConvAbuse, GoEmotions)": (texts.chat_lines, 300),
    "Forum posts (Jigsaw)": (texts.forum_posts, 40),
    "Essays of 2,000 words (Unhealthy Comments, joined)": (texts.essays, 1),
    "Texts with emoji (Hatemoji)": (texts.with_emoji, 200),
    "Tamil (LT-EDI)": (texts.tamil, 80),
}
WAYS = {
    "bare model": ways.bare,
    "Python check_many": ways.python,
    "Python check, one thread": partial(ways.python, method="check"),
    "Python explain, one thread": partial(ways.python, method="explain"),
    "CLI scan": ways.cli_scan,
    "CLI scan --explain": partial(ways.cli_scan, options=("--explain",)),
    "CLI check, one thread": ways.cli_check,
    "CLI check --explain, one thread": partial(ways.cli_check, options=("--explain",)),
    "HTTP check": ways.http_check,
    "HTTP check, explained": partial(ways.http_check, explain=True),
    "HTTP batch": ways.http_batch,
    "HTTP upload": ways.http_upload,
}


def kinds_of_text(setting: Setting) -> Tables:
    for kind, (read, usual) in KINDS.items():
        pool = read(setting.data)
        samples = [pool[:size] for size in setting.sizes(usual, min(usual, 10))]
        yield f"{kind}, less start-up", compare(WAYS, samples)


def ensemble(setting: Setting) -> Tables:
    posts = texts.edos_posts(setting.data)
    with scratch() as folder:
        write_twins(folder)
        options = ("--model", folder)
        each = {
            "bare ensemble": partial(ways.bare, model=folder),
            "one bare member": ways.bare,
            "Python check_many": partial(ways.python, model=folder),
            "CLI scan": partial(ways.cli_scan, options=options),
            "HTTP check": partial(ways.http_check, options=options),
            "HTTP batch": partial(ways.http_batch, options=options),
        }
        rows = compare(each, [posts[:size] for size in setting.sizes(120, 20)], baselines=2)
    yield "Two copies of the bundled member, averaged, on EDOS posts, less start-up", rows


def write_twins(folder: Path) -> None:
    bundled = ModelFolder.open(BUNDLED)
    member = bundled.manifest.members[0]
    twins = tuple(member.model_copy(update={"name": name}) for name in ("first", "second"))
    for twin in twins:
        shutil.copytree(BUNDLED / "members" / member.name, folder / "members" / twin.name)
    ModelFolder.seal(folder, bundled.manifest.model_copy(update={"members": twins}))
