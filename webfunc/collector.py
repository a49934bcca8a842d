"""Python's cycle collector, tuned for a process that is all ours. The library leaves its host's alone."""

import atexit
import gc

# A page is tens of thousands of small objects without cycles. By default they set off a search every 700.
_ALLOCATIONS = 50_000


def collect_seldom() -> None:
    gc.set_threshold(_ALLOCATIONS, 5, 5)
    atexit.register(gc.freeze)  # spares a last search, of a fifth of a second
