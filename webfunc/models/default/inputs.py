"""A page, or a URL alone, boiled down to what the default model reads: terms, their embeddings, and signals."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from weakref import WeakKeyDictionary

import numpy as np

from webfunc.features.evidence import Evidence, PageEvidence
from webfunc.features.page.outline import Outline
from webfunc.features.signals import embeddings
from webfunc.features.signals.content import shape_signals
from webfunc.features.signals.cues import cue_signals
from webfunc.features.signals.known import listed_signals, taxonomy_signals, title_signals
from webfunc.features.signals.markup import markup_signals
from webfunc.features.signals.premises import premises_signals
from webfunc.features.signals.signal import Signal
from webfunc.features.signals.url import url_signals
from webfunc.features.signals.zones import Zones, page_zones, url_zones
from webfunc.features.text.terms import BREAK, keys_of
from webfunc.urls.parts import parse_url
from webfunc.urls.sites import locate

# A block is a bag of terms that is scaled on its own, here with its weight. Most are one zone of the page.
# A block's place is part of its terms' keys, so new ones go at the end.
BLOCKS = {
    "anywhere": 1.0,
    "pairs": 1.0,
    "letters": 0.3,
    **dict.fromkeys(("path", "title", "heading"), 0.6),
    **dict.fromkeys(("host", "description", "subheadings", "menu", "footer"), 1 / 6),
    **dict.fromkeys(("links", "text", "banner", "controls", "images", "paths", "hosts"), 1 / 6),
}
# Zones whose words' embeddings are averaged together.
TOPICS = (
    ("title", "description", "heading"),
    ("menu", "links", "footer", "controls"),
    ("text", "subheadings", "images", "banner"),
    ("host", "path", "paths"),
)
_APART = ("host", "hosts", "repeated")  # zones that are kept out of "anywhere" and "pairs"
_LETTER_RUNS = (3, 4, 5)  # a domain's words are glued together, and so are many titles'
_MAX_SPELLED = 40  # terms that are cut into runs of letters
_MIX = np.uint32(0x9E3779B1)  # odd, so that multiplying keeps different keys apart
_BREAK_KEY = int(keys_of([BREAK])[0])
_PLACES = {block: place for place, block in enumerate(BLOCKS)}
_TOPIC_OF_BLOCK = np.array([next((at for at, topic in enumerate(TOPICS) if block in topic), -1) for block in BLOCKS])
_TOPIC_BOUNDS = np.arange(len(TOPICS) + 1)
_PROFILES: "WeakKeyDictionary[PageEvidence, dict[str, Profile]]" = WeakKeyDictionary()  # by page and URL


@dataclass(frozen=True)
class Digest:
    """A profile's numbers: all that training keeps of a page."""

    keys: np.ndarray  # of each distinct term in each block
    blocks: np.ndarray  # each key's place in BLOCKS
    embeddings: np.ndarray  # one row for each of TOPICS; zeros where it has no known word
    signals: dict[str, float]


class Profile:
    """A digest, with the words and sentences behind it that explain an answer."""

    def __init__(self, zones: Zones, signals: Iterable[Signal]) -> None:
        self.zones = zones
        self.signals = [signal for signal in signals if signal.value]
        terms = list(set[str]().union(*zones.values()))
        key_of = dict(zip(terms, keys_of(terms).tolist(), strict=True))
        self._key_of = key_of
        in_order = {zone: np.fromiter(map(key_of.get, terms), np.uint32) for zone, terms in zones.items()}
        blocks, self.term_keys = _bags(in_order, zones)  # in step with the digest's keys
        self.digest = Digest(
            keys=self.term_keys + blocks.astype(np.uint32) * _MIX,
            blocks=blocks.astype(np.uint8),
            embeddings=_mean_embeddings(blocks, self.term_keys),
            signals={signal.name: float(signal.value) for signal in self.signals},
        )

    @cached_property
    def term_of(self) -> dict[int, str]:
        """Each term, by its key."""
        return {key: term for term, key in sorted(self._key_of.items())}


def url_profile(url: str) -> Profile:
    parts = parse_url(url)
    zones = url_zones(parts)
    return Profile(zones, (*url_signals(parts, locate(url).domain), *cue_signals(zones), *listed_signals(url)))


def page_profile(page: PageEvidence, url: str) -> Profile:
    """A page's profile, worked out once however many models ask for it."""
    known = _PROFILES.setdefault(page, {})
    if url not in known:
        known[url] = _page_profile(page, url)
    return known[url]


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


def _page_profile(page: PageEvidence, url: str) -> Profile:
    parts, domain = parse_url(url), locate(url).domain
    outline = page.outline if page.outline.domain == domain else Outline(page.document, domain)
    zones = url_zones(parts) | page_zones(outline)
    signals = (
        *url_signals(parts, domain),
        *cue_signals(zones, page.language),
        *listed_signals(url),
        *title_signals(outline),
        *taxonomy_signals(outline),
        *markup_signals(outline),
        *shape_signals(outline),
        *premises_signals(page, outline),
    )
    return Profile(zones, signals)


def _bags(in_order: dict[str, np.ndarray], zones: Zones) -> tuple[np.ndarray, np.ndarray]:
    """The distinct keys of each block, as `_distinct` gives them."""
    running = np.concatenate([keys for zone, keys in in_order.items() if zone not in _APART])
    spelled = [*zones["host"], *zones.get("title", ())][:_MAX_SPELLED]
    runs = [term[at : at + n] for term in spelled for n in _LETTER_RUNS for at in range(min(len(term), 40) - n + 1)]
    found = in_order | {"anywhere": running, "pairs": running[:-1] * _MIX ^ running[1:], "letters": keys_of(runs)}
    places, bags = zip(*[(_PLACES[block], keys) for block, keys in found.items() if block in _PLACES], strict=True)
    return _distinct(np.array(places).repeat([len(bag) for bag in bags]), np.concatenate(bags))


def _distinct(groups: np.ndarray, keys: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each pair of a group and a key once, in order and without the break."""
    # One sort serves all the groups, since numpy's calls cost more than sorting a URL's few keys does.
    pairs = (groups << 32 | keys)[keys != _BREAK_KEY]
    pairs.sort()
    pairs = np.concatenate([pairs[:1], pairs[1:][pairs[1:] != pairs[:-1]]])
    return pairs >> 32, pairs.astype(np.uint32)


def _mean_embeddings(blocks: np.ndarray, keys: np.ndarray) -> np.ndarray:
    """A row for each of TOPICS."""
    topics = _TOPIC_OF_BLOCK[blocks]
    has_topic = topics >= 0
    topics, keys = _distinct(topics[has_topic], keys[has_topic])
    means = np.zeros((len(TOPICS), embeddings.DIMENSIONS), np.float32)
    for topic, (start, end) in enumerate(pairwise(topics.searchsorted(_TOPIC_BOUNDS).tolist())):
        if start < end and len(vectors := embeddings.vectors_of(keys[start:end])):
            means[topic] = vectors.sum(axis=0) / len(vectors)
    return means
