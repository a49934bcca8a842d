"""`function` belongs to the site. This weighs the pages' logits by their roles, with the owner's places and phones.

The first step is linear. Boosted trees then correct it, and a last scale for each basis calibrates the result.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from math import log
from typing import Any, NamedTuple, Self

import numpy as np

from webfunc.features.evidence import Evidence, PageEvidence
from webfunc.features.signals.cues import cue_names
from webfunc.features.signals.signal import Signal
from webfunc.features.signals.site import site_signals
from webfunc.models.default.scorer import check_shapes, probabilities_of
from webfunc.models.default.trees import Trees
from webfunc.result import Basis

# Contact pages are worded alike on all sorts of site, so they count only by their places and phones.
VOTING_ROLES = ("home", "locations")
# Where a fit starts, and all that a user's own classes get: for the page, each voting role, and several places.
DEFAULT_VOTES = (1.0, 0.6, 0.25, 1.0)
_LARGE_SITE_ODDS = 3.0  # against `single`. It is no fitted weight, as no training site has a sitemap
_LEAST = 1e-5  # probability, to keep its logarithm finite


class PageScores(NamedTuple):
    role: str
    signals: dict[str, float]
    logits: dict[str, np.ndarray]  # by label


class SiteScores(NamedTuple):
    """All that the site model knows of a visit."""

    basis: Basis
    pages: Sequence[PageScores]  # the main one, and then the voting ones
    signals: dict[str, float]


def voting_pages(evidence: Evidence) -> list[PageEvidence]:
    return [page for page in evidence.supporting if page.page.role in VOTING_ROLES and not page.failure]


def site_view(evidence: Evidence) -> tuple[Basis, list[Signal]]:
    """Whether more than one page was read, and the site's signals."""
    signals = [signal for signal in site_signals(evidence) if signal.value]
    has_more = any(not page.failure for page in evidence.supporting)
    return "site" if has_more else "page", signals


def values_of(signals: Iterable[Signal]) -> dict[str, float]:
    return {signal.name: float(signal.value) for signal in signals}


@dataclass(frozen=True)
class SiteModel:
    classes: list[str]
    votes: np.ndarray = field(default_factory=lambda: np.array(DEFAULT_VOTES))
    weights: dict[str, np.ndarray] = field(default_factory=dict)  # what each site signal adds to the logits
    trees: Trees | None = None
    scales: dict[str, tuple[float, float]] = field(default_factory=dict)  # by basis: of the linear step and the trees

    def logits(self, site: SiteScores) -> np.ndarray:
        logits = self.linear_logits(site)
        if self.trees:
            of_linear, of_trees = self.scales[site.basis]
            logits = of_linear * logits + of_trees * self.trees.logits(tree_inputs(site, logits))
        return logits + self._of_large_site() if "large_site" in site.signals else logits

    def linear_logits(self, site: SiteScores) -> np.ndarray:
        added = (value * self.weights[name] for name, value in site.signals.items() if name in self.weights)
        return sum(added, self.votes @ vote_terms(site, self.classes))

    def signal_shares(self, site: SiteScores, contrast: np.ndarray) -> dict[str, float]:
        """What each site signal adds to `logits @ contrast`, in the linear step."""
        shares = {name: value * self.weights[name] for name, value in site.signals.items() if name in self.weights}
        if "places.several" in site.signals:
            taken_back = self.votes[-1] * vote_terms(site, self.classes)[-1]
            shares["places.several"] = shares.get("places.several", 0) + taken_back
        if "large_site" in site.signals:
            shares["large_site"] = self._of_large_site()
        return {name: float(share @ contrast) for name, share in shares.items()}

    def _of_large_site(self) -> np.ndarray:
        return -np.log(_LARGE_SITE_ODDS) * np.array([name == "single" for name in self.classes])

    def lent_to(self, classes: list[str]) -> "SiteModel":
        """The linear step, for a model of some of these classes that has no site model of its own."""
        at = [self.classes.index(name) for name in classes]
        return SiteModel(classes, self.votes / self.votes[0], {name: each[at] for name, each in self.weights.items()})

    def state(self) -> dict[str, Any]:
        trees = self.trees and {name: getattr(self.trees, name) for name in Trees.__dataclass_fields__}
        return vars(self) | {"trees": trees}

    @classmethod
    def from_state(cls, state: dict[str, Any]) -> Self:
        count = len(state["classes"])
        model = replace(cls(**state), trees=state["trees"] and Trees.from_state(state["trees"], count))
        check_shapes([(model.votes, (len(DEFAULT_VOTES),)), *((each, (count,)) for each in model.weights.values())])
        if model.trees and [len(model.scales[basis]) for basis in ("page", "site")] != [2, 2]:
            raise ValueError("the site model has no scales")
        return model


def vote_terms(site: SiteScores, classes: list[str]) -> np.ndarray:
    """A row for each vote: the page's logits, how each role's pages differ from them, and the several places' row.

    Words tell one business from a chain of them only faintly, so with several places their say in that is taken back.
    """
    own, *others = (page.logits["function"] - page.logits["function"].mean() for page in site.pages)
    terms = np.zeros((len(DEFAULT_VOTES), len(classes)))
    terms[0] = own
    for row, role in enumerate(VOTING_ROLES, 1):
        if found := [logits for page, logits in zip(site.pages[1:], others, strict=True) if page.role == role]:
            terms[row] = sum(found) / len(found) - own
    if "places.several" in site.signals and "single" in classes and "brand" in classes:
        single, brand = classes.index("single"), classes.index("brand")
        pooled = DEFAULT_VOTES @ terms
        lead = max(pooled[single] - pooled[brand], 0)
        terms[-1, [single, brand]] = -lead / 2, lead / 2
    return terms


def tree_inputs(site: SiteScores, linear_logits: np.ndarray) -> dict[str, float]:
    """The page's signals, each cue at its strongest on any page, the site's signals, and the answers so far."""
    main, *others = site.pages
    inputs = main.signals | site.signals
    for page in others:
        for name in cue_names() & page.signals.keys():
            inputs[name] = max(inputs.get(name, 0), page.signals[name])
    for label, logits in (main.logits | {"function": linear_logits}).items():
        inputs |= {f"{label} {at}": log(share + _LEAST) for at, share in enumerate(probabilities_of(logits.tolist()))}
    return inputs
