"""A fitted model for one basis, `url` or `page`, in numpy alone.

A class's score is a weighted sum of the page's terms, plus a weighted sum of its similarity to some training pages (a
Gaussian kernel over signals and embeddings). A small logistic regression turns the scores into probabilities.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import accumulate
from math import exp
from typing import Any, NamedTuple, Self

import numpy as np

from webfunc.features.signals import embeddings
from webfunc.models.default.encoder import Encoder
from webfunc.models.default.inputs import TOPICS, Digest

GAMMA = 0.45  # of the kernel; two random pages are at a squared distance of about 3.4
_STEPS = 4  # of integrated gradients
_MIDPOINTS = ((np.arange(_STEPS, dtype=np.float32) + 0.5) / _STEPS)[:, None]


class Packed(NamedTuple):
    """A matrix as small whole numbers."""

    codes: np.ndarray
    steps: np.ndarray  # for each column

    @classmethod
    def of(cls, matrix: np.ndarray, dtype: type[np.signedinteger] = np.int8) -> "Packed":
        steps = (np.abs(matrix).max(axis=0, initial=1e-9) / np.iinfo(dtype).max).astype(np.float32)
        return cls(np.rint(matrix / steps).astype(dtype), steps)

    def with_rows(self, matrix: np.ndarray) -> "Packed":
        """With more rows. The old ones keep their values, and the new ones may be larger."""
        most = np.iinfo(np.int16).max
        codes = np.rint(matrix / self.steps).clip(-most, most).astype(np.int16)
        return Packed(np.vstack([self.codes, codes]), self.steps)

    def rows(self, rows: np.ndarray) -> np.ndarray:
        return self.codes.take(rows, axis=0) * self.steps


@dataclass(frozen=True)
class Head:
    """What answers for one label. The arrays have a column for each class."""

    classes: list[str]
    term_weights: Packed
    page_weights: np.ndarray
    calibration: np.ndarray  # from scores to logits
    offsets: np.ndarray
    point_weights: np.ndarray | None = None  # for each number of a point, in a head for a user's own classes

    @classmethod
    def from_state(cls, state: dict[str, Any]) -> Self:
        head = cls(**state)
        return replace(head, term_weights=Packed(*head.term_weights))


@dataclass(frozen=True)
class Scorer:
    encoder: Encoder
    pages: Packed  # the training pages' points
    heads: dict[str, Head]
    # What `train --from` learned: logits to add to the finished ones. Their classes start with their head's.
    adjustments: dict[str, Head] = field(default_factory=dict)
    mix: dict[str, float] = field(default_factory=dict)  # each `function`'s share, as its confidences assume it

    @cached_property
    def columns(self) -> tuple[np.ndarray, np.ndarray]:
        """The training pages' points, with a row for each of their numbers, and their squared lengths."""
        columns = np.ascontiguousarray(self.pages.codes.T) * self.pages.steps[:, None]
        return columns, np.einsum("ij,ij->j", columns, columns)

    @cached_property
    def joint_head(self) -> tuple[Head, dict[str, slice]]:
        """All the heads side by side, which take as long as one, and each label's place among the classes."""
        heads = self.heads.values()
        ends = list(accumulate(len(head.classes) for head in heads))
        parts = dict(zip(self.heads, map(slice, [0, *ends], ends), strict=True))
        calibration = np.zeros((ends[-1], ends[-1]), np.float32)
        point_weights = np.zeros((len(self.pages.steps), ends[-1]), np.float32)
        for head, part in zip(heads, parts.values(), strict=True):
            calibration[part, part] = head.calibration
            point_weights[:, part] = 0 if head.point_weights is None else head.point_weights
        joint = Head(
            [name for head in heads for name in head.classes],
            Packed(*map(np.hstack, zip(*(head.term_weights for head in heads), strict=True))),
            np.hstack([head.page_weights for head in heads]),
            calibration,
            np.hstack([head.offsets for head in heads]),
            point_weights if point_weights.any() else None,
        )
        return joint, parts

    def classes(self, label: str) -> list[str]:
        return self.adjustments.get(label, self.heads[label]).classes

    def state(self) -> dict[str, Any]:
        return {
            "encoder": self.encoder.state(),
            "pages": self.pages,
            "heads": {label: vars(head) for label, head in self.heads.items()},
            "adjustments": {label: vars(head) for label, head in self.adjustments.items()},
            "mix": self.mix,
        }

    @classmethod
    def from_state(cls, state: dict[str, Any]) -> Self:
        encoder, pages = Encoder.from_state(state["encoder"]), Packed(*state["pages"])
        heads = {label: Head.from_state(head) for label, head in state["heads"].items()}
        adjustments = {label: Head.from_state(head) for label, head in state.get("adjustments", {}).items()}
        terms, signals, count = len(encoder.vocabulary), len(encoder.signals), len(pages.codes)
        width = signals + len(TOPICS) * embeddings.DIMENSIONS
        shapes: list[tuple[np.ndarray, tuple[int, ...]]] = [
            (encoder.idf, (terms,)),
            (encoder.block_weights, (encoder.block_weights.size,)),
            (encoder.signal_scales, (signals,)),
            (encoder.mean_embeddings, (len(TOPICS), embeddings.DIMENSIONS)),
            (pages.codes, (count, width)),
            (pages.steps, (width,)),
        ]
        for head in (*heads.values(), *adjustments.values()):
            n = len(head.classes)
            shapes += [(head.term_weights.codes, (terms, n)), (head.term_weights.steps, (n,)), (head.offsets, (n,))]
            shapes += [(head.page_weights, (count, n)), (head.calibration, (n, n))]
            shapes += [] if head.point_weights is None else [(head.point_weights, (width, n))]
        check_shapes(shapes)
        return cls(encoder, pages, heads, adjustments, {name: float(x) for name, x in state.get("mix", {}).items()})


class Shares(NamedTuple):
    terms: np.ndarray  # for each known term
    embeddings: float


class _Stretch(NamedTuple):
    """Some of a point's numbers, with the training pages' of the same places."""

    places: np.ndarray | slice
    values: np.ndarray
    columns: np.ndarray

    def overlaps(self) -> np.ndarray:
        # Not `@`: BLAS would wake a thread on every core, which then spin beside the browser and the other workers.
        return np.einsum("ij,i->j", self.columns, self.values)


class Reading:
    """What a scorer makes of one page."""

    def __init__(self, scorer: Scorer, digest: Digest) -> None:
        self.scorer = scorer
        self.digest = digest
        self.terms = scorer.encoder.terms(digest)
        point = self._point = scorer.encoder.point(digest)
        columns, self._lengths = scorer.columns
        # A page has few of the signals, and a URL only the last embedding. The rest would take most of the time.
        [present] = point.nonzero()
        count = present.searchsorted(len(scorer.encoder.signals))
        signals, embedded = present[:count], slice(present[count] if count < len(present) else len(point), None)
        self._signals = _Stretch(signals, point[signals], columns.take(signals, axis=0))
        self._embeddings = _Stretch(embedded, point[embedded], columns[embedded])
        self._length, self._overlaps = float(point @ point), self._signals.overlaps() + self._embeddings.overlaps()
        self._similarities = np.exp(-GAMMA * (self._lengths + self._length - 2 * self._overlaps))

    @cached_property
    def logits(self) -> dict[str, np.ndarray]:
        """Each head's, by its label."""
        head, parts = self.scorer.joint_head
        logits = self.logits_of(head)
        return {label: logits[part] for label, part in parts.items()}

    def logits_of(self, head: Head) -> np.ndarray:
        scores = self.terms.values @ head.term_weights.rows(self.terms.rows) + self._similarities @ head.page_weights
        if head.point_weights is not None:
            scores += self._point @ head.point_weights
        return (scores @ head.calibration + head.offsets).astype(np.float64)

    def signal_shares(self, head: Head, contrast: np.ndarray) -> np.ndarray:
        """What each of the encoder's signals adds to `logits @ contrast`. A record's reasons need no more."""
        shares = np.zeros(len(self.scorer.encoder.signals))
        shares[self._signals.places] = self._shares_of(self._signals, head, contrast)
        return shares

    def wording_shares(self, head: Head, contrast: np.ndarray) -> Shares:
        """What the page's words add to `logits @ contrast`."""
        mix = (head.calibration @ contrast).astype(np.float32)
        by_terms = self.terms.values * (head.term_weights.rows(self.terms.rows) @ mix)
        return Shares(by_terms, float(self._shares_of(self._embeddings, head, contrast).sum()))

    def _shares_of(self, stretch: _Stretch, head: Head, contrast: np.ndarray) -> np.ndarray:
        """Integrated gradients. The slope at the page alone would blame a cue for being strong."""
        places, values, columns = stretch
        mix = (head.calibration @ contrast).astype(np.float32)
        slopes = self._similarities_on_path * (head.page_weights @ (mix * (2 * GAMMA / _STEPS)))
        towards_pages = np.einsum("ij,j->i", columns, slopes.sum(axis=0))
        gradients = towards_pages - (slopes.sum(axis=1) @ _MIDPOINTS) * values
        if head.point_weights is not None:
            gradients += head.point_weights[places] @ mix
        return gradients * values

    @cached_property
    def _similarities_on_path(self) -> np.ndarray:
        """Row by row, the similarity to each training page on the way from a page that shows nothing to this one."""
        return np.exp(-GAMMA * (self._lengths + _MIDPOINTS**2 * self._length - 2 * _MIDPOINTS * self._overlaps))


def softmax(logits: np.ndarray) -> np.ndarray:
    """Probabilities, along the last axis."""
    odds = np.exp(logits - logits.max(axis=-1, keepdims=True))
    return odds / odds.sum(axis=-1, keepdims=True)


def probabilities_of(logits: list[float]) -> list[float]:
    """The softmax of one label's few logits, for which numpy's calls would cost ten times the sums."""
    top = max(logits)
    odds = [exp(logit - top) for logit in logits]
    total = sum(odds)
    return [each / total for each in odds]


def check_shapes(shapes: Iterable[tuple[np.ndarray, tuple[int, ...]]]) -> None:
    """Refuses a stored model whose arrays have other shapes than these."""
    if any(array.shape != shape for array, shape in shapes):
        raise ValueError("the model's arrays don't fit one another")
