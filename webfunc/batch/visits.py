"""The loop of every list run: visit what the journal lacks, and record it."""

from collections.abc import Generator, Iterator
from dataclasses import replace

from webfunc.batch.entries import Entry, Inputs
from webfunc.batch.journal import Journal
from webfunc.batch.pool import Finished, Pool
from webfunc.batch.runner import Setup
from webfunc.output.progress import Progress

_ROWS_BETWEEN_REPORTS = 5000


def announced(inputs: Inputs, progress: Progress) -> Inputs:
    """The same inputs, which tell the user how they are understood and how far the reading has got."""

    def entries() -> Iterator[Entry]:
        for count, entry in enumerate(inputs.entries, 1):
            if count % _ROWS_BETWEEN_REPORTS == 0:
                progress.reading(count)
            yield entry

    for note in inputs.notes:
        progress.say(note)
    return replace(inputs, entries=entries())


def visit_pending(journal: Journal, setup: Setup, progress: Progress) -> Generator[Finished, None, None]:
    """Yields the tasks as they finish, once they are safe in the journal."""
    with Pool(setup, journal.plan(), readings=journal) as pool:
        progress.begin(journal.layout.rows, journal.statuses())
        for finished in pool.drain(journal.pending()):
            progress.update(journal.record(finished))
            if finished:
                yield finished
