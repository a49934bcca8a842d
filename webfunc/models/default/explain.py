"""What moved the model, in words that a reader can check on the page."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cache, cached_property, reduce
from itertools import islice, starmap
from operator import add
from typing import Any, NamedTuple

import numpy as np

from webfunc import data
from webfunc.features.signals.cues import is_cue
from webfunc.features.signals.signal import Signal, quoted
from webfunc.labels import LABELS
from webfunc.models.base import Clue
from webfunc.models.default.inputs import BLOCKS, Profile
from webfunc.models.default.scorer import Head, Reading, Shares, probabilities_of

_MAX_REASONS = 3
_MAX_CLUES = 12  # on each side
# Ranks of reasons; those that come first have negative ones. The last two are told only for want of any other.
_USUAL, _OUTWEIGHED, _WEAK = range(3)
_WORDS_NAMED = 3
_CANDIDATE_WORDS = 25
_MIN_IDF = 2.0  # a word on over a third of all sites tells a reader nothing
_MIN_LETTERS = 4
_READABLE = ("title", "heading", "subheadings", "menu", "links", "text", "banner")
_NO_WORDS = [list(BLOCKS).index(block) for block in ("pairs", "letters")]


class Weighed(NamedTuple):
    """A topic's signals, and what they add to the chosen class's log-odds."""

    signals: list[Signal]
    weight: float


def contrast_for(logits: list[float], chosen: int) -> np.ndarray:
    """The mix of logits that is the chosen class's log-odds against the others, of which the likeliest count most."""
    others = logits[:chosen] + logits[chosen + 1 :]
    contrast = [-(probability + 1 / len(others)) / 2 for probability in probabilities_of(others)]
    contrast.insert(chosen, 1.0)
    return np.array(contrast)


def by_topic(signals: Iterable[Signal], weights: dict[str, float]) -> list[Weighed]:
    topics: dict[str, list[Signal]] = defaultdict(list)
    for signal in signals:
        topics[_topic(signal)].append(signal)
    return [Weighed(own, sum([weights.get(signal.name, 0.0) for signal in own])) for own in topics.values()]


class Explanation:
    """Why one page speaks for a class. Nothing is worked out before it is asked for."""

    def __init__(self, profile: Profile, reading: Reading, label: str, contrast: np.ndarray) -> None:
        self._profile, self._reading, self._label, self._contrast = profile, reading, label, contrast

    def topics(self, name: str | None = None, *, has_rivals: bool = True) -> list[Weighed]:
        """The page's signals by topic. Given a class, only the topics that could be a reason for it.

        The weights only rank those, so a lone topic is not weighed unless it `has_rivals` from elsewhere.
        """
        signals = self._profile.signals
        if name and is_standard(self._label, name):
            accepted = _accepted()[self._label, name]
            wanted = {_topic(signal) for signal in signals if signal.name in accepted and not signal.faint}
            if not wanted:
                return []
            signals = [signal for signal in signals if _topic(signal) in wanted]
            if len(wanted) == 1 and not has_rivals:
                return [Weighed(signals, 0.0)]
        columns = self._reading.scorer.encoder.columns
        known = [signal.name for signal in signals if signal.name in columns]
        return by_topic(signals, {name: float(self._signal_shares[columns[name]]) for name in known})

    @cached_property
    def _signal_shares(self) -> np.ndarray:
        return reduce(add, starmap(self._reading.signal_shares, self._heads()))

    @cached_property
    def _shares(self) -> Shares:
        parts = starmap(self._reading.wording_shares, self._heads())
        return Shares._make(map(sum, zip(*parts, strict=True)))

    def _heads(self) -> list[tuple[Head, np.ndarray]]:
        """The label's head and any adjustment to it, each with the contrast among its own classes."""
        scorer, label = self._reading.scorer, self._label
        heads = [scorer.heads[label], *([scorer.adjustments[label]] if label in scorer.adjustments else [])]
        return [(head, self._contrast[: len(head.classes)]) for head in heads]

    def clues(self, others: list[Weighed]) -> list[Clue]:
        """The strongest evidence for and against, the site's with the page's, and what the rest adds up to."""
        told, untold = [], 0.0
        for signals, weight in (*self.topics(), *others):
            if signal := next((signal for signal in signals if signal.says), None):
                told.append(Clue(signal.says, weight, signal.quotes))
            else:
                untold += weight
        words = [clue for sign in (1, -1) if (clue := self.words(sign))]
        wording = float(self._shares.terms.sum()) + self._shares.embeddings - sum(clue.weight for clue in words)
        ranked = sorted([*told, *words], key=lambda clue: -clue.weight)
        shown = ranked if len(ranked) <= 2 * _MAX_CLUES else ranked[:_MAX_CLUES] + ranked[-_MAX_CLUES:]
        shown += [Clue("the rest of the wording", wording), Clue("other details of markup and layout", untold)]
        rounded = (Clue(clue.text, round(clue.weight, 2), clue.quotes) for clue in shown)
        return sorted((clue for clue in rounded if clue.weight), key=lambda clue: -clue.weight)

    def words(self, sign: int = 1) -> Clue | None:
        """The few words that speak most for the class or, with a sign of -1, against it."""
        profile, (known, rows, _) = self._profile, self._reading.terms
        single = ~np.isin(profile.digest.blocks[known], _NO_WORDS)
        keys, first, inverse = np.unique(profile.term_keys[known][single], return_index=True, return_inverse=True)
        totals = np.bincount(inverse, self._shares.terms[single], len(keys))
        totals[self._reading.scorer.encoder.idf[rows[single][first]] < _MIN_IDF] = 0
        order = np.argsort(-sign * totals, kind="stable")[:_CANDIDATE_WORDS]
        found = ((profile.term_of[keys[at]], float(totals[at])) for at in order)
        telling = ((word, weight) for word, weight in found if weight * sign > 0 and _is_telling(word, profile))
        named = dict(islice(telling, _WORDS_NAMED))
        text = f"the word{'s' * (len(named) > 1)} {', '.join(map(quoted, named))}"
        return Clue(text, sum(named.values()), tuple(named)) if named else None


def is_standard(label: str, name: str) -> bool:
    """Whether reasons.toml says what counts as a reason for a class."""
    return (label, name) in _accepted()


def reasons_for(label: str, name: str, topics: Iterable[Weighed], *, at_least_one: bool = True) -> list[str]:
    """The strongest topics that a reader would accept for a class. For a user's own class, any that can be told."""
    accepted, found = _accepted().get((label, name)), []
    for signals, weight in topics:
        telling = (each for each in signals if each.says and not each.faint)
        signal = next((each for each in telling if accepted is None or each.name in accepted), None)
        if signal and (accepted or weight > 0):
            rank = _ranks().get(signal.name, _USUAL if weight > 0 else _OUTWEIGHED) if accepted else _USUAL
            found.append((rank, -weight, signal))
    found.sort(key=lambda each: each[:2])
    told: dict[str, str] = {}  # by the phrase that each quotes first, which two cues may share
    for signal in [signal for rank, _, signal in found if rank <= _USUAL] or [each[2] for each in found[:at_least_one]]:
        told.setdefault(signal.quotes[0] if signal.quotes else signal.name, signal.says)
    return list(told.values())[:_MAX_REASONS]


def _topic(signal: Signal) -> str:
    return signal.name.partition(".")[0]


def _is_telling(word: str, profile: Profile) -> bool:
    """Whether a reader can find a word, it means something to them, and no cue names it already."""
    long_enough = len(word) >= _MIN_LETTERS or word > "\u0e00"  # scripts without spaces come in pairs
    if not long_enough or word in _unremarkable() or is_cue(word):
        return False
    return any(word in profile.zones.get(zone, ()) for zone in _READABLE)


@cache
def _accepted() -> dict[tuple[str, str], frozenset[str]]:
    classes = ((label, *each) for label in LABELS for each in _table().get(label, {}).items())
    return {(label, name): frozenset(_signals_in(entries)) for label, name, entries in classes}


@cache
def _ranks() -> dict[str, int]:
    first, last = _table()["order"]["first"], _table()["order"]["last"]
    entries = first.split(",")
    ranks = {name: at - len(entries) for at, entry in enumerate(entries) for name in _signals_in(entry)}
    return ranks | dict.fromkeys(_signals_in(last), _WEAK)


def _signals_in(entries: str) -> list[str]:
    """The names in a list between commas, with each group spelled out."""
    groups = _table()["groups"]
    spelled = ",".join(groups.get(entry.strip(), entry) for entry in entries.split(","))
    return [name.strip() for name in spelled.split(",")]


@cache
def _table() -> dict[str, Any]:
    return data.read_toml("reasons.toml")


@cache
def _unremarkable() -> frozenset[str]:
    lists = [*data.read_toml("stop_words.toml").values(), *data.read_lines("unremarkable-words.txt")]
    return frozenset(" ".join(lists).split())
