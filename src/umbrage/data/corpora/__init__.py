"""One reader for each corpus that a recipe can name."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from pathlib import Path
from random import Random

from umbrage.data.corpora import own_files, patronising, shared_tasks
from umbrage.data.corpora.lines import read_lines
from umbrage.data.corpora.locating import MissingFileError, find, find_companion
from umbrage.data.corpora.open_corpora import read_open_corpora
from umbrage.data.corpora.records import Record, to_examples
from umbrage.data.examples import Example, strongest_target
from umbrage.data.splitting import hold_out
from umbrage.errors import UmbrageError
from umbrage.labels import LabelTree
from umbrage.recipe.corpus import Corpus

Read = Callable[[Path, Corpus, LabelTree], list[Example]]


@dataclass(frozen=True)
class Reader:
    read: Read
    origin: str = ""
    """Where to get the corpus."""
    companions: tuple[str, ...] = ()
    """The other files that it needs."""


def _of_records(read: Callable[[Path, Corpus], Iterable[Record]]) -> Read:
    return lambda path, corpus, tree: to_examples(read(path, corpus), corpus, tree)


_OPEN = "see docs/data.md"
_ON_REQUEST = (
    "its authors give it out on request: https://github.com/Perez-AlmendrosC/dontpatronizeme"
)
READERS = {
    "call_me_sexist": Reader(
        _of_records(shared_tasks.read_call_me_sexist), "https://doi.org/10.7802/2251"
    ),
    "dont_patronize_me": Reader(
        _of_records(patronising.read_patronising), _ON_REQUEST, (*patronising.SPLIT_FILES.values(),)
    ),
    "dont_patronize_me_test": Reader(_of_records(patronising.read_patronising_test), _ON_REQUEST),
    "edos": Reader(_of_records(shared_tasks.read_edos), "https://github.com/rewire-online/edos"),
    "lines": Reader(read_lines),
    "ltedi": Reader(
        _of_records(shared_tasks.read_ltedi),
        "https://github.com/vitthal-bhandari/Homophobia-Transphobia-Detection, in Dataset/",
    ),
    "open": Reader(
        read_open_corpora, _OPEN, ("open/labelled.parquet", "toxic_spans/tsd_train.csv")
    ),
    "open_texts": Reader(_of_records(own_files.read_open_texts), _OPEN),
    "table": Reader(own_files.read_table),
    "texts": Reader(_of_records(own_files.read_texts)),
    "unhealthy_comments": Reader(
        _of_records(shared_tasks.read_unhealthy_comments),
        "https://github.com/conversationai/unhealthy-conversations, in corpus/",
    ),
}


def locate(corpus: Corpus, folder: Path) -> Corpus | None:
    """The corpus or its stand-in, with the path that it really has; None if it can be spared."""
    reader = READERS[corpus.corpus]
    origin = corpus.origin or reader.origin
    advice = f" Where to get it: {origin}." if origin else ""
    try:
        path = find(folder, corpus.path)
    except MissingFileError as error:
        if corpus.stand_in is None:
            if corpus.optional:
                return None
            beside = (
                f" It comes with {' and '.join(reader.companions)}." if reader.companions else ""
            )
            raise MissingFileError(f"{error}{beside}{advice}") from error
        inherited = {"name": corpus.source, "rows": corpus.rows, "optional": corpus.optional}
        try:
            return locate(corpus.stand_in.model_copy(update=inherited), folder)
        except MissingFileError as second:
            raise MissingFileError(f"{error}{advice}\nIts stand-in, {second}") from second
    missing = []
    for name in reader.companions:
        try:
            find_companion(path, name)
        except MissingFileError as error:
            missing.append(str(error))
    if missing:
        raise MissingFileError(" ".join(missing) + advice)
    return corpus.model_copy(update={"path": path, "name": corpus.source})


def read_corpus(corpus: Corpus, tree: LabelTree) -> list[Example]:
    """Samples and splits have a seed of their own, so that every run is judged on the same rows."""
    examples = READERS[corpus.corpus].read(corpus.path, corpus, tree)
    if corpus.only_positive:
        examples = [example for example in examples if strongest_target(example, tree) >= 0.5]
    if not examples:
        raise UmbrageError(f"{corpus.path} has no rows to use.\nCheck that it is the right file.")
    if corpus.rows and corpus.rows < len(examples):
        examples = Random(0).sample(examples, corpus.rows)
    if corpus.split:
        examples = [replace(example, split=corpus.split) for example in examples]
    return hold_out(examples, corpus.hold_out, seed=0) if corpus.hold_out else examples
