"""Wall time, CPU time and peak memory of a command with all its processes. Linux only."""

import ctypes
import os
import resource
import subprocess
import time
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

import psutil

_PR_SET_CHILD_SUBREAPER = 36
_SAMPLE_INTERVAL = 1.0  # reading a browser's memory maps isn't free


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    peak_bytes: int
    output: str


def measure(command: Sequence[object]) -> Cost:
    # A browser's helpers may outlive it by a moment. They become our children, so that their CPU time is counted.
    ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1)
    cpu_before, started, peak = _children_cpu(), time.perf_counter(), 0
    process = subprocess.Popen(list(map(str, command)), stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)
    while True:
        try:
            output, errors = process.communicate(timeout=_SAMPLE_INTERVAL)
            break
        except subprocess.TimeoutExpired:
            peak = max(peak, tree_memory(process.pid))
    seconds = time.perf_counter() - started
    if process.returncode:
        raise SystemExit(f"{command} failed:\n{errors[-2000:]}")
    with suppress(ChildProcessError):
        while os.wait():
            pass
    return Cost(seconds, _children_cpu() - cpu_before, peak, output)


def tree_memory(pid: int) -> int:
    """Proportional set size, which counts the pages that a browser's processes share only once."""
    total = 0
    with suppress(psutil.Error):
        root = psutil.Process(pid)
        for process in [root, *root.children(recursive=True)]:
            with suppress(psutil.Error):
                total += process.memory_full_info().pss
    return total


def _children_cpu() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime
