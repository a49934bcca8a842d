"""The model's view of one page or URL."""

import numpy as np

from webfunc.features.evidence import Evidence
from webfunc.models.base import Label
from webfunc.models.default.explain import Explanation, explain
from webfunc.models.default.profile import Profile
from webfunc.models.default.scorer import Reading, Scorer, probabilities

MAX_CONFIDENCE = 0.995  # the labels that it learned from are not surer than that


class Opinion:
    def __init__(self, scorer: Scorer, profile: Profile) -> None:
        self.scorer = scorer
        self.profile = profile
        self.reading = Reading(scorer, profile.digest)

    def label(self, field: str, details: bool) -> Label | None:
        if field not in self.scorer.heads:
            return None
        chances = probabilities(self.reading.logits(field))
        reasons, clues = self.explanation(field, int(chances.argmax()))
        reasons = reasons or ["nothing points clearly either way: this is the likeliest answer"]
        name, confidence = best_of(self.scorer.heads[field].classes, chances)
        return Label(name, confidence, reasons, clues if details else [])

    def explanation(self, field: str, chosen: int) -> Explanation:
        return explain(self.profile, self.reading, field, chosen)


def best_of(classes: list[str], chances: np.ndarray) -> tuple[str, float]:
    return classes[int(chances.argmax())], min(float(chances.max()), MAX_CONFIDENCE)


def judged_url(evidence: Evidence) -> str:
    """The URL to judge or, for a saved page that came without one, the address that the page gives for itself."""
    if evidence.url or evidence.main is None:
        return evidence.url
    document = evidence.main.document
    links = (document.attrs[node] for node in document.by_tag("link"))
    named = [
        *(link.get("href", "") for link in links if link.get("rel") == "canonical"),
        document.meta.get("og:url", ""),
    ]
    return next((url for url in named if url.startswith(("http://", "https://"))), "")
