"""How well a business's name fits a page."""

from rapidfuzz import fuzz

from webfunc.features.evidence import Evidence


def name_match(name: str, evidence: Evidence) -> float | None:
    if not name.strip() or evidence.main is None:
        return None
    return round(fuzz.partial_ratio(name.casefold(), evidence.main.document.title.casefold()) / 100, 2)
