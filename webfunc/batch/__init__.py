"""Many targets: reading lists, the journal, order, politeness, and local processes or Dask."""

from webfunc.batch.ordered import run_jobs

__all__ = ["run_jobs"]
