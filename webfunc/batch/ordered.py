"""Outcomes in the order of their jobs, with nothing on disk."""

from collections.abc import Generator, Hashable, Iterable, Sized

from webfunc.batch.turns import Task
from webfunc.job import Job, Outcome
from webfunc.settings import Settings

# How far to read past the oldest unanswered job, for each worker: enough to stay busy while that one times out.
LOOK_AHEAD = 16


def run_jobs(jobs: Iterable[Job], settings: Settings, expected: int | None = None) -> Generator[Outcome, None, None]:
    """Lazy, with a bounded look-ahead. The jobs are read in the caller's thread."""
    from webfunc.batch.pool import Pool
    from webfunc.batch.runner import Setup

    upcoming = iter(jobs)
    early: dict[Hashable, Outcome] = {}
    taken = given = 0
    with Pool(Setup.of(settings), len(jobs) if isinstance(jobs, Sized) else expected) as pool:
        widest = max(LOOK_AHEAD * settings.workers, LOOK_AHEAD * pool.chunk)
        while True:
            # It widens as results are taken, so that a caller who wants only a few has few visited.
            window = min(2 * settings.workers + 4 * given, widest)
            while taken - given < window and pool.wants_more and (job := next(upcoming, None)):
                pool.add(Task(taken, job))
                taken += 1
            if not pool.busy:
                return
            early.update((task.key, outcome) for task, outcome in pool.step())
            while given in early:
                yield early.pop(given)
                given += 1
