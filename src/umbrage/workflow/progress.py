"""Show how far training has come, and how long it has left."""

import math
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial

from rich.console import Console
from rich.progress import BarColumn, Progress, TextColumn

Watch = Callable[[str], Callable[[int, int, float], None]]
"""Given a stage's name, what to tell of each step: the steps done, the steps in all, the loss."""

_SECONDS_BETWEEN_LINES = 30


def unwatched(_stage: str) -> Callable[[int, int, float], None]:
    return lambda _done, _steps, _loss: None


@contextmanager
def training_progress() -> Iterator[Watch]:
    """A bar for each stage on a terminal; in a log, a line now and then."""
    console = Console(stderr=True, soft_wrap=True)
    columns = (
        TextColumn("{task.description}", markup=False),
        BarColumn(),
        TextColumn("{task.fields[state]}"),
    )
    try:
        with Progress(*columns, console=console, disable=not console.is_terminal) as bars:
            yield partial(_Stage, bars)
    except KeyboardInterrupt:
        console.print("Interrupted. Run the same command again to resume.")
        raise


class _Stage:
    def __init__(self, bars: Progress, name: str) -> None:
        self._bars = bars
        self._name = name
        self._task = bars.add_task(name, total=None, state="preparing")
        self._first: tuple[int, float] | None = None
        self._logged = (-1, 0.0)

    def __call__(self, done: int, steps: int, _loss: float) -> None:
        now = time.monotonic()
        if self._first is None:
            self._first = (done, now)
            if done > 1:
                self._say(f"resuming from step {done - 1:,} of {steps:,}")
        state = f"{done / steps:.0%}"
        if (timed := done - self._first[0]) and done < steps:
            state += f", about {_duration((now - self._first[1]) / timed * (steps - done))} left"
        self._bars.update(self._task, completed=done, total=steps, state=state)
        tenth, logged_at = self._logged
        due = 10 * done // steps > tenth or now - logged_at > _SECONDS_BETWEEN_LINES
        if self._bars.disable and timed >= 2 and due:
            self._logged = (10 * done // steps, now)
            self._say(state)

    def _say(self, message: str) -> None:
        self._bars.console.print(f"{self._name}: {message}", markup=False, highlight=False)


def _duration(seconds: float) -> str:
    if seconds < 90:
        return f"{math.ceil(seconds)} s"
    hours, minutes = divmod(round(seconds / 60), 60)
    return f"{hours} h {minutes} min" if hours else f"{minutes} min"
