"""Run a scan: read, score, count and write, as one stream."""

import shutil
import sys
from collections.abc import Callable, Generator, Iterator
from contextlib import ExitStack, closing
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import IO

from umbrage.batch.added import AddedColumns
from umbrage.batch.destination import CARRY_ON, Destination, building, disk_errors, work_folder
from umbrage.batch.outcomes import Assess, Question
from umbrage.batch.plan import Task
from umbrage.batch.reading import DamagedRowError, Input, open_input
from umbrage.batch.settings import Settings
from umbrage.batch.style import choose_style
from umbrage.batch.summary import Summary
from umbrage.detect import Detector
from umbrage.errors import UmbrageError
from umbrage.tables.shape import Shape
from umbrage.tables.spool import Cells, spooled
from umbrage.tables.writing import Style, write_rows

Watch = Callable[[str, int, float | None], None]
"""Told the file's name, the rows so far, and the share of the file that has been read."""
_WATCH_ROWS = 64


@dataclass
class Job:
    detector: Detector
    question: Question
    settings: Settings
    assess: Assess
    watch: Watch
    guard: Callable[[IO[bytes], Style], IO[bytes]]
    """Wraps a stream that may be a terminal."""

    def __post_init__(self) -> None:
        self.summary = Summary(self.detector.tree, self.question.labels, self.settings.group_by)

    def run(self, tasks: list[Task]) -> Summary:
        # A file that cannot be read should not wait for the ones before it to be scored.
        for location in [location for task in tasks for location in task.inputs][1:]:
            if Path(location).is_file():
                with open_input(location, self.settings):
                    pass
        for task in tasks:
            try:
                self._run(task)
            except DamagedRowError as error:
                if task.output and work_folder(task.output).exists():
                    raise UmbrageError(f"{error}\n{CARRY_ON}") from error
                raise
        for task in tasks:
            if task.output and task.is_file:
                shutil.rmtree(work_folder(task.output), ignore_errors=True)
        return self.summary

    def _run(self, task: Task) -> None:
        with ExitStack() as stack:
            first = stack.enter_context(open_input(task.inputs[0], self.settings))
            style = choose_style(task, first.table, self.settings)
            stack.enter_context(disk_errors(task.output))
            destination = self._destination(task, style, stack)
            added = AddedColumns(
                self.question,
                policy=self.detector.policy is not None,
                source=len(task.inputs) > 1,
                lists=style.format in ("json", "jsonl"),
            )
            # In JSON and in a sheet, any row may bring a new column or a new type.
            fixed = first.table.contents.format not in ("json", "jsonl", "xlsx")
            shape = Shape(complete=fixed and len(task.inputs) == 1)
            shape.include(first.table.contents)
            added.extend(shape)
            ranked = self._rows(first, task, destination, shape, added)
            stack.enter_context(closing(ranked))
            if self.settings.worst_first:
                rows = stack.enter_context(spooled(ranked, destination.scratch))
            else:
                rows = (cells for _, cells in ranked)
            write_rows(destination.file, style, shape, rows, destination.scratch)
            destination.file.flush()
        if added.has_replaced:
            self.summary.notes.append("Replaced the umbrage_ columns of an earlier scan.")
        if destination.journal and (reused := destination.journal.reused):
            self.summary.notes.append(f"Resumed an earlier run, which had scored {reused:,} rows.")
        self.summary.outputs += [task.output] if task.output else []

    def _destination(self, task: Task, style: Style, stack: ExitStack) -> Destination:
        if task.output is None:
            return Destination(self.guard(sys.stdout.buffer, style))
        if not task.is_file:
            return Destination(self.guard(stack.enter_context(task.output.open("wb")), style))
        task.output.parent.mkdir(parents=True, exist_ok=True)
        fingerprint = self.question.fingerprint(self.detector)
        return stack.enter_context(
            building(task.output, task.inputs, fingerprint, self.summary.notes)
        )

    def _rows(
        self, first: Input, task: Task, destination: Destination, shape: Shape, added: AddedColumns
    ) -> Generator[tuple[float, Cells], None, None]:
        """Each output row, with its rank under worst first."""
        journal = destination.journal
        assess = partial(journal.outcomes, assess=self.assess) if journal else self.assess
        yield from self._rows_of(first, assess, added)
        for location in task.inputs[1:]:
            with open_input(location, self.settings) as later:
                shape.include(later.table.contents)
                added.extend(shape)
                yield from self._rows_of(later, assess, added)

    def _rows_of(
        self, source: Input, assess: Assess, added: AddedColumns
    ) -> Iterator[tuple[float, Cells]]:
        table, summary = source.table, self.summary
        file = Path(table.name).name
        for number, scored in enumerate(source.scored(assess)):
            row, _, outcome = scored
            groups = [column.text(row).strip() for column in source.groups]
            summary.add(scored, file, groups)
            if number % _WATCH_ROWS == 0:
                self.watch(file, summary.rows, table.share_read(number))
            if outcome.flagged or not self.settings.only_flagged:
                rank = -summary.severity(outcome) if self.settings.worst_first else 0
                yield rank, added.add(row.cells, outcome, table.name)
        summary.inputs.append(table.name)
        if not self.settings.text_column and len(table.columns) > 1:
            table.notes.insert(0, f"Scored the column '{source.text.name}'.")
        if others := table.other_texts(source.text):
            table.notes.append(f"Did not check the texts in: {others}.")
        summary.notes += [f"{table.name}: {note}" for note in table.notes]
