"""From a digest to the two vectors that the model weighs: sparse terms, and a dense point of signals and embeddings."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np

from webfunc.features.signals.signal import is_retired
from webfunc.features.text.terms import look_up
from webfunc.models.default.inputs import BLOCKS, TOPICS, Digest

MAX_TERMS = 120_000  # keeps the file small; rarer terms added nothing
# A term or a signal must occur on this many sites, or it would stand for a site. Small tables cannot afford that.
_MIN_SITES = ((300, 3), (30, 2), (0, 1))
_SHORT_BLOCK = 5.0  # added to a block's length, so that one lone word doesn't weigh as much as a full text
_MIN_SPREAD = 0.3  # added to a signal's standard deviation, so that rare signals aren't blown up
_LISTED = 3.0  # weight of the lists of known sites, which are few signals among hundreds
_LEAST_RELEVANCE = 0.02
_USUAL_PAGES = 30  # average pages that each class's mean is mixed with, so that a small class's is no fluke
_EMBEDDING_SHARE = 0.7  # of the distance between two pages, where the signals have 1
_EMBEDDING_LENGTH = (_EMBEDDING_SHARE / len(TOPICS)) ** 0.5
_STORED_AS = {"idf": "rarity", "mean_embeddings": "usual_meanings"}  # the keys in model files


class Terms(NamedTuple):
    known: np.ndarray  # which of the digest's keys are in the vocabulary
    rows: np.ndarray  # where
    values: np.ndarray


@dataclass(frozen=True)
class Encoder:
    vocabulary: np.ndarray  # sorted keys
    idf: np.ndarray
    block_weights: np.ndarray
    signals: list[str]
    signal_scales: np.ndarray
    mean_embeddings: np.ndarray

    @classmethod
    def fitted(cls, digests: Sequence[Digest], sites: Sequence[str], hot: np.ndarray) -> Self:
        """`hot` marks each digest's class. A signal that tells the classes apart gets a larger scale."""
        by_site = _by_site(digests, sites)
        least = next(least for size, least in _MIN_SITES if len(by_site) >= size)
        keys, counts = _site_counts(by_site)
        kept = np.sort(np.argsort(-counts, kind="stable")[: min(MAX_TERMS, int((counts >= least).sum()))])
        names = Counter(name for pages in by_site for name in {n for page in pages for n in page.signals})
        signals = sorted(name for name, count in names.items() if count >= least and not is_retired(name))
        embeddings = np.stack([digest.embeddings for digest in digests])
        unscaled = cls(
            vocabulary=keys[kept],
            idf=(np.log(len(by_site) / counts[kept]) + 1).astype(np.float16),
            block_weights=np.sqrt(np.array(list(BLOCKS.values()), np.float32)),
            signals=signals,
            signal_scales=np.ones(len(signals), np.float32),
            mean_embeddings=embeddings.sum(axis=0) / np.maximum(embeddings.any(axis=2).sum(axis=0), 1)[:, None],
        )
        values = np.stack([unscaled._signal_values(digest) for digest in digests])
        spread = values.std(axis=0)
        scales = np.array([_LISTED if name.startswith("known_") else 1 for name in signals]) / (spread + _MIN_SPREAD)
        scales *= np.sqrt(_LEAST_RELEVANCE + relevance(values, hot))
        scales /= np.linalg.norm(spread * scales) or 1
        return replace(unscaled, signal_scales=scales.astype(np.float32))

    def extended(self, digests: Sequence[Digest], sites: Sequence[str]) -> Self:
        """With the unknown terms that two or more of these sites share, as the rarest of all."""
        keys, counts = _site_counts(_by_site(digests, sites))
        new = np.setdiff1d(keys[counts > 1], self.vocabulary)[:MAX_TERMS]
        vocabulary = np.concatenate([self.vocabulary, new])
        idf = np.concatenate([self.idf, np.full(len(new), self.idf.max(initial=1))])
        order = np.argsort(vocabulary)
        return replace(self, vocabulary=vocabulary[order], idf=idf[order])

    def state(self) -> dict[str, Any]:
        return {_STORED_AS.get(field.name, field.name): getattr(self, field.name) for field in fields(self)}

    @classmethod
    def from_state(cls, state: dict[str, Any]) -> Self:
        return cls(*(state[_STORED_AS.get(field.name, field.name)] for field in fields(cls)))

    @cached_property
    def columns(self) -> dict[str, int]:
        """Each signal's place in a point."""
        return {name: column for column, name in enumerate(self.signals)}

    def terms(self, digest: Digest) -> Terms:
        """The known terms, weighted by their IDF and scaled block by block."""
        known, rows = look_up(self.vocabulary, digest.keys)
        blocks, idf = digest.blocks[known], self.idf[rows].astype(np.float32)
        lengths = np.sqrt(np.bincount(blocks, idf**2, len(self.block_weights))) + _SHORT_BLOCK
        return Terms(known, rows, idf * (self.block_weights / lengths).astype(np.float32)[blocks])

    def point(self, digest: Digest) -> np.ndarray:
        """The scaled signals, and then each topic's embedding, centred and of one length."""
        centred = digest.embeddings - self.mean_embeddings
        lengths = np.sqrt(np.einsum("ij,ij->i", centred, centred)) + 1e-6
        centred *= (digest.embeddings.any(axis=1) * _EMBEDDING_LENGTH / lengths)[:, None]
        return np.concatenate([self._signal_values(digest) * self.signal_scales, centred.ravel()], dtype=np.float32)

    def _signal_values(self, digest: Digest) -> np.ndarray:
        return signal_vector(digest.signals, self.columns)


def signal_vector(signals: dict[str, float], columns: dict[str, int]) -> np.ndarray:
    """The signals' values in their columns. One without a column is left out."""
    values = np.zeros(len(columns), np.float32)
    for name, value in signals.items():
        if name in columns:
            values[columns[name]] = value
    return values


def relevance(values: np.ndarray, hot: np.ndarray) -> np.ndarray:
    """How far the classes' means of each signal lie apart, in its standard deviations."""
    means = (hot.T @ values + values.mean(axis=0) * _USUAL_PAGES) / (hot.sum(axis=0)[:, None] + _USUAL_PAGES)
    return means.std(axis=0) / (values.std(axis=0) + 1e-6)


def _by_site(digests: Sequence[Digest], sites: Sequence[str]) -> list[list[Digest]]:
    by_site: dict[str, list[Digest]] = {}
    for site, digest in zip(sites, digests, strict=True):
        by_site.setdefault(site, []).append(digest)
    return list(by_site.values())


def _site_counts(by_site: list[list[Digest]]) -> tuple[np.ndarray, np.ndarray]:
    """Each term's key, and the number of sites that have it."""
    seen = [np.unique(np.concatenate([digest.keys for digest in pages])) for pages in by_site]
    keys, counts = np.unique(np.concatenate(seen), return_counts=True)
    return keys, counts
