"""The object that users hold."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from operator import length_hint
from pathlib import Path

from umbrage.bundle import BUNDLED, ModelFolder
from umbrage.detect.judge import Judge
from umbrage.detect.policy import read_policy
from umbrage.detect.workers import available_cores, map_in_order
from umbrage.errors import UmbrageError
from umbrage.results import Span, Verdict
from umbrage.runtime import Scorer, load_scorer
from umbrage.runtime.member import Thresholds

MAX_TEXT_CHARACTERS = 1_000_000


class Detector:
    """Safe to share between threads, and to use after `fork`. `umbrage.load` makes one."""

    def __init__(
        self,
        model: str | os.PathLike[str] | None = None,
        threads: int | None = None,
        policy: str | os.PathLike[str] | None = None,
        *,
        scorer: Callable[[ModelFolder, Sequence[Thresholds]], Scorer] = load_scorer,
    ) -> None:
        if threads is not None and threads < 1:
            raise UmbrageError(f"threads must be 1 or more, not {threads}.")
        self._recreate = partial(Detector, model, threads, policy, scorer=scorer)
        self.threads = threads or available_cores()
        self.model = ModelFolder.open(BUNDLED if model is None else Path(model))
        manifest = self.model.manifest
        self.tree = manifest.task
        self.policy = None if policy is None else read_policy(Path(policy), self.tree)
        self.thresholds = manifest.thresholds | (self.policy.thresholds if self.policy else {})
        lines = [manifest.thresholds, self.thresholds]
        self._judge = Judge(manifest, scorer(self.model, lines), self.policy)

    def check(self, text: str, language: str | None = None) -> Verdict:
        """Judge one text. A stated `language`, such as "en", replaces the guess."""
        return self.check_together([text], language)[0]

    def check_many(self, texts: Iterable[str], language: str | None = None) -> Iterator[Verdict]:
        """The verdicts of `check`, in order, on every thread, reading `texts` only as needed."""
        if isinstance(texts, str):
            raise UmbrageError("check_many takes several texts. For one, use check.")
        work = partial(self._judge.verdicts, language=language)
        return map_in_order(work, map(_checked, texts), self.threads, length_hint(texts))

    def check_together(self, texts: Iterable[str], language: str | None = None) -> list[Verdict]:
        """As `check_many`, but all at once and on the caller's thread."""
        return self._judge.verdicts(list(map(_checked, texts)), language)

    def explain(self, text: str, language: str | None = None) -> list[Span]:
        """The words behind each top-level label that `check` gives, in the order of the text."""
        return self.check_and_explain(text, language)[1]

    def check_and_explain(
        self, text: str, language: str | None = None
    ) -> tuple[Verdict, list[Span]]:
        """Both answers, for the cost of one."""
        return self._judge.explained(_checked(text), language)

    def __reduce__(self) -> tuple[Callable[[], "Detector"], tuple[()]]:
        """Another process opens the model for itself."""
        return self._recreate, ()


def _checked(text: object) -> str:
    if isinstance(text, str):
        if len(text) > MAX_TEXT_CHARACTERS:
            raise UmbrageError(
                f"A text has {len(text):,} characters, and the limit is {MAX_TEXT_CHARACTERS:,}.\n"
                "Split it into parts."
            )
        return text
    # A data frame's missing cell is None, NaN or pandas' NA.
    if (
        text is None
        or (isinstance(text, float) and text != text)
        or type(text).__name__ == "NAType"
    ):
        return ""
    raise UmbrageError(f"A text must be a str, not {type(text).__name__}.")
