"""From a visit to its labels, with their reasons."""

from collections.abc import Mapping
from functools import cached_property

import numpy as np

from webfunc.features.evidence import Evidence, PageEvidence
from webfunc.features.signals.signal import Signal
from webfunc.features.signals.site import page_name
from webfunc.labels import LABELS
from webfunc.models.base import Clue, Label, Prediction
from webfunc.models.default.explain import Explanation, Weighed, by_topic, contrast_for, is_standard, reasons_for
from webfunc.models.default.inputs import judged_url, page_profile, url_profile
from webfunc.models.default.scorer import Reading, Scorer, probabilities_of
from webfunc.models.default.site import PageScores, SiteModel, SiteScores, site_view, values_of, voting_pages
from webfunc.result import Basis

MAX_CONFIDENCE = 0.995  # the labels that it learned from are not surer than that
# The roles that only one sort of site has. The others are on any.
_FUNCTION_OF_ROLE = {"branch": "brand", "entry": "directory", "results": "directory"}
_DOUBT = 0.05  # added to the probability of that sort, as `function` may be the label that is wrong


class Answers:
    """What one scorer makes of a visit's pages or, with `by_url`, of its URL."""

    def __init__(self, evidence: Evidence, scorer: Scorer, site_model: SiteModel | None, by_url: bool) -> None:
        url = judged_url(evidence)
        self._scorer, self._site_model = scorer, site_model
        self._basis: Basis = "url" if by_url else "page"
        self._site_signals: list[Signal] = []
        self._others: list[PageEvidence] = []
        if site_model:
            (self._basis, self._site_signals), self._others = site_view(evidence), voting_pages(evidence)
        own = page_profile(evidence.main, url) if evidence.main and not by_url else url_profile(url)
        self._profiles = [own, *(page_profile(page, page.page.url) for page in self._others)]
        self._readings = [Reading(scorer, profile.digest) for profile in self._profiles]

    def prediction(self, expected: Mapping[str, float], details: bool) -> Prediction:
        """`expected` are the shares of each `function` in the user's list, if they are known."""
        logits = finished_logits(self._readings[0], self._site_model, self._site, expected)
        basis = "site" if "large_site" in self._site.signals else self._basis
        return Prediction(basis, {label: self._label(label, each.tolist(), details) for label, each in logits.items()})

    @cached_property
    def _site(self) -> SiteScores:
        roles = ["main", *(page.page.role for page in self._others)]
        pages = [
            PageScores(role, reading.digest.signals, reading.logits)
            for role, reading in zip(roles, self._readings, strict=True)
        ]
        return SiteScores(self._basis, pages, values_of(self._site_signals))

    def _label(self, label: str, logits: list[float], details: bool) -> Label:
        chosen = logits.index(max(logits))
        name, confidence = self._scorer.classes(label)[chosen], min(probabilities_of(logits)[chosen], MAX_CONFIDENCE)
        if not (details or LABELS[label].reasons):
            return Label(name, confidence)
        contrast = contrast_for(logits, chosen)
        own = Explanation(self._profiles[0], self._readings[0], label, contrast)
        of_site = self._site_topics(contrast) if label == "function" else []
        reasons = reasons_for(label, name, [*own.topics(name, has_rivals=bool(of_site)), *of_site])
        if label == "function" and self._others and len(reasons) < LABELS[label].reasons:
            reasons += self._reasons_elsewhere(name, contrast, own)
        if not is_standard(label, name) and (words := own.words()):
            reasons = [words.text, *reasons]
        if not reasons and label == next(iter(self._scorer.heads)):  # a record needs one reason, not one for each label
            read = "URL" if self._basis == "url" else "wording"
            reasons = [f"no one sign stands out, but its {read} as a whole is most like that of other {name} examples"]
        return Label(name, confidence, reasons, self._clues(label, own, of_site, contrast) if details else [])

    def _site_topics(self, contrast: np.ndarray) -> list[Weighed]:
        if not self._site_model:
            return []
        shares = self._site_model.signal_shares(self._site, contrast[: len(self._site_model.classes)])
        return by_topic(self._site_signals, shares)

    def _reasons_elsewhere(self, name: str, contrast: np.ndarray, own: Explanation) -> list[str]:
        """The best reason on each voting page, among the topics that the page itself lacks."""
        found, seen = [], {topic.signals[0].name for topic in own.topics(name)}
        for page, profile, reading in zip(self._others, self._profiles[1:], self._readings[1:], strict=True):
            topics = Explanation(profile, reading, "function", contrast).topics(name)
            new = [topic for topic in topics if topic.signals[0].name not in seen]
            reasons = reasons_for("function", name, new, at_least_one=False)
            found += [f"on {page_name(page.page.url)}: {reason}" for reason in reasons[:1]]
        return found

    def _clues(self, label: str, own: Explanation, of_site: list[Weighed], contrast: np.ndarray) -> list[Clue]:
        if label == "function" and self._site_model:
            change = self._site_model.logits(self._site) - self._readings[0].logits[label]
            rest = float(change @ contrast[: len(change)]) - sum(topic.weight for topic in of_site)
            says = "the site's other pages, and all signs together" if self._others else "all signs together"
            of_site = [*of_site, Weighed([Signal("together", 1, says)], rest)]
        return own.clues(of_site)


def finished_logits(
    reading: Reading, site_model: SiteModel | None, site: SiteScores, expected: Mapping[str, float]
) -> dict[str, np.ndarray]:
    """Each label's logits, after the site model, the expected shares of each `function` and the user's adjustments."""
    scorer, finished = reading.scorer, dict[str, np.ndarray]()
    for label in filter(scorer.heads.__contains__, LABELS):
        logits = site_model.logits(site) if site_model and label == "function" else reading.logits[label]
        if label == "function" and expected.keys() >= scorer.mix.keys() >= set(classes := scorer.heads[label].classes):
            logits = logits + np.log([expected[name] / scorer.mix[name] for name in classes])
        if label == "page_role" and "function" in finished:
            functions = dict(
                zip(scorer.classes("function"), probabilities_of(finished["function"].tolist()), strict=True)
            )
            owners = map(_FUNCTION_OF_ROLE.get, scorer.heads[label].classes)
            logits = logits + np.log([functions[name] + _DOUBT if name in functions else 1 for name in owners])
        if adjustment := scorer.adjustments.get(label):
            added = len(adjustment.classes) - len(logits)
            logits = np.pad(logits - np.logaddexp.reduce(logits), (0, added)) + reading.logits_of(adjustment)
        finished[label] = logits
    return finished
