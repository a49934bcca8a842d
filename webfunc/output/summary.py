"""The closing summary: how many records have each status and label."""

from collections import Counter
from collections.abc import Iterable
from pathlib import Path

from webfunc.output.terminal import counted
from webfunc.result import Result


def tally(counts: Counter[str]) -> str:
    return ", ".join(f"{name} {count:,}" for name, count in counts.most_common())


class Summary:
    def __init__(self) -> None:
        self.statuses: Counter[str] = Counter()
        self._functions: Counter[str] = Counter()
        self._kinds: Counter[str] = Counter()

    def add(self, results: Iterable[Result]) -> None:
        for result in results:
            self.statuses[result.status] += 1
            if result.function is not None:
                self._functions[result.function] += 1
            if result.kind is not None:
                self._kinds[result.kind] += 1

    def lines(self, pace: str, output: Path | None) -> list[str]:
        headline = f"{counted(self.statuses.total(), 'record')} {pace}" + (f", written to {output}" if output else "")
        if self.statuses.total() == 1 and output is None:
            return [headline]
        groups = {"status": self.statuses, "function": self._functions, "kind": self._kinds}
        return [headline, *(f"  {name:<9} {tally(counts)}" for name, counts in groups.items() if counts)]
