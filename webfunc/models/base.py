"""The one interface of all models."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, ClassVar, Self

from webfunc.features.evidence import Evidence
from webfunc.result import Basis


@dataclass(frozen=True)
class Example:
    """A labelled page. None means "not labelled"."""

    evidence: Evidence
    site: str
    function: str | None = None
    kind: str | None = None
    path_is_real: bool = True  # False: the URL's path is a guess, and must not be learned from


@dataclass(frozen=True)
class Clue:
    """One piece of evidence for the debug report. A positive weight speaks for the label, a negative one against."""

    text: str
    weight: float


@dataclass(frozen=True)
class Label:
    name: str
    confidence: float | None = None  # None where a model is a rule and has no measure of doubt
    reasons: list[str] = field(default_factory=list)  # most telling first
    clues: list[Clue] = field(default_factory=list)  # filled when `predict` is asked for details
    steps: list[str] = field(default_factory=list)  # the tests that a rule went through, likewise


@dataclass(frozen=True)
class Prediction:
    basis: Basis
    function: Label | None = None
    kind: Label | None = None


class Model(ABC):
    """A constructor only stores parameters. `models.store` saves and loads the state."""

    method: ClassVar[str]
    predicts: ClassVar[tuple[str, ...]]  # of "function" and "kind"
    reads_siblings: ClassVar[bool] = False  # then a visit spends --pages on the parent and siblings

    @abstractmethod
    def fit(self, examples: Iterable[Example]) -> Self:
        """Learns from one pass over the examples, without keeping their pages."""

    @abstractmethod
    def predict(self, evidence: Evidence, *, details: bool = False) -> Prediction:
        """Thread-safe. Works on the URL alone when `evidence.main` is None."""

    @abstractmethod
    def state(self) -> dict[str, Any]:
        """What was learned, as JSON values and numpy arrays."""

    @classmethod
    @abstractmethod
    def from_state(cls, state: dict[str, Any]) -> Self: ...
