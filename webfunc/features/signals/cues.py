"""Cue phrases in many languages, grouped by what they show, and where on a page they occur.

In lexicons/cues/*.txt a line `[name] what it shows` opens a group, and the lines after it list phrases between commas.
`=phrase` must be a whole link, heading or line; `stem*` and `*ending` match parts of one word.

A line may open with a condition. `in es pt:` binds its phrases to pages in those languages, for a word that means
something else in others. `unless mall:` silences them on a page with that cue, where they have another sense.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import chain, compress, count, pairwise
from math import log1p
from typing import NamedTuple

from webfunc import data
from webfunc.features.signals.signal import Signal, quoted
from webfunc.features.signals.zones import Zones
from webfunc.features.text.folding import fold
from webfunc.features.text.terms import BREAK, terms_of

_AFFIX = 4  # letters by which stems and endings are indexed
_MIN_UNACCENTED = 7
_MIN_GLUED, _MIN_ENDING = 5, 4
_MAX_GLUED, _MAX_LABELS = 30, 6  # letters of a label, and labels of a host, that are searched
_FEW_CUES = 10  # keeps one cue on a bare page from counting as all of it
_UNSHARED = "settings"  # its cues are left out of each share's whole, which released models know without them
# Files whose cues name rival sorts of site or page. A large site has a word of each, so only the strongest are told.
_RIVALS = ("organisations", "trades", "pages", "shops", "settings")
_RIVAL_SHARE = 0.6
_CONVINCING = 4  # strength: one phrase in the title, two in the menu, or four in the text


class _Place(NamedTuple):
    group: str  # the zones that are counted together
    named: str  # in a reason
    strength: float  # how much a phrase there convinces a reader


_PLACES = {  # by zone, the most telling first
    "title": _Place("head", "in the title", 4),
    "heading": _Place("head", "in the main heading", 4),
    "path": _Place("url", "in the URL", 2),
    "host": _Place("url", "in the URL", 2),
    "menu": _Place("chrome", "in the menu", 2),
    "controls": _Place("content", "on a button or form", 2),
    "subheadings": _Place("content", "in a heading", 2),
    "links": _Place("content", "in a link", 1),
    "footer": _Place("chrome", "in the footer", 1),
    "banner": _Place("chrome", "in the header", 1),
    "text": _Place("text", "in the text", 1),
    "description": _Place("description", "in the page's description", 2),
    "repeated": _Place("repeated", "again and again", 1),
    "paths": _Place("paths", "in a link's address", 0),
}


class _Phrase(NamedTuple):
    cue: str
    text: str
    terms: list[str]
    languages: tuple[str, ...] = ()  # empty for any
    unless: tuple[str, ...] = ()


class _Lexicon(NamedTuple):
    shows: dict[str, str]
    families: dict[str, str]  # each cue's file
    by_word: dict[str, list[_Phrase]]  # phrases of one term
    by_pair: dict[tuple[str, str], list[_Phrase]]  # longer ones, by their first two
    stems: dict[str, list[_Phrase]]
    endings: dict[str, list[_Phrase]]


def cue_signals(zones: Zones, language: str | None = None) -> Iterator[Signal]:
    """For each cue, how many of its phrases occur: in all, and in each part of the page."""
    if not (matches := _matches(zones, language)):
        return
    families = _lexicon().families
    found: dict[str, dict[str, str]] = defaultdict(dict)  # by signal: each phrase, with its most telling zone
    for zone, phrase in matches:
        found[phrase.cue].setdefault(phrase.text, zone)
        found[f"{phrase.cue}.{_PLACES[zone].group}"].setdefault(phrase.text, zone)
    strengths = {name: sum([_PLACES[zone].strength for zone in texts.values()]) for name, texts in found.items()}
    cues = [name for name in found if name in families]
    strongest = {families[cue]: strengths[cue] for cue in sorted(cues, key=strengths.__getitem__)}
    totals: dict[str, float] = defaultdict(float)
    for name, texts in found.items():
        cue, dot, group = name.partition(".")
        family = families[cue]
        least = max(_CONVINCING, _RIVAL_SHARE * strongest[family]) if family in _RIVALS else _PLACES["menu"].strength
        # A URL alone has nothing else to tell.
        is_faint = strengths[name] < least and "title" in zones
        says = _says(cue, texts) if not (dot and is_faint) else ""
        yield Signal(name, log1p(len(texts)), says, is_faint, tuple(texts))
        totals[f"{family}{dot}{group}"] += len(texts)
    everything = sum(len(found[cue]) for cue in cues if families[cue] != _UNSHARED) + _FEW_CUES
    for cue in cues:
        yield Signal(f"{cue}.share", (len(found[cue]) / everything) ** 0.5)
    for name, total in totals.items():
        yield Signal(f"all_{name}", log1p(total))
        yield Signal(f"all_{name}.share", (total / everything) ** 0.5)


def _says(cue: str, texts: dict[str, str]) -> str:
    """A cue's sentence, with its most telling phrase and where that stands, and a second phrase if there is one."""
    (first, zone), *others = texts.items()
    plain, seen = fold(first), (text for text, at in others if _PLACES[at].strength)
    second = next((text for text in seen if fold(text) not in plain and plain not in fold(text)), "")
    also = f", and {quoted(second)}" if second else ""
    return f"{_lexicon().shows[cue]} ({quoted(first)} {_PLACES[zone].named}{also})"


@cache
def cue_names() -> frozenset[str]:
    return frozenset(_lexicon().shows)


def is_cue(word: str) -> bool:
    """Whether a word is by itself a phrase of some cue."""
    return bool(_phrases_in([BREAK, word, BREAK]))


def _matches(zones: Zones, language: str | None) -> list[tuple[str, _Phrase]]:
    """Each phrase that occurs and whose condition holds, with its zone. The most telling zones come first."""
    found = [
        (zone, phrase)
        for zone in _PLACES
        if zone in zones
        for phrase in _phrases_in(_unglued(zones[zone]) if zone == "host" else zones[zone])
        if not (language and phrase.languages) or language in phrase.languages
    ]
    if not any(phrase.unless for _, phrase in found):
        return found
    # A shop's footer may name the mall that it is in, so a setting takes two phrases, or one in the title.
    distinct = Counter(cue for cue, _ in {phrase[:2] for _, phrase in found})
    settings = {phrase.cue for zone, phrase in found if distinct[phrase.cue] > 1 or _PLACES[zone].group == "head"}
    return [(zone, phrase) for zone, phrase in found if settings.isdisjoint(phrase.unless)]


def _phrases_in(terms: list[str]) -> list[_Phrase]:
    """The phrases among a zone's terms; longer ones, which tell more, come first."""
    by_pair = _lexicon().by_pair
    found = []
    for at in compress(count(), map(by_pair.__contains__, pairwise(terms))):
        for phrase in by_pair[terms[at], terms[at + 1]]:
            if terms[at : at + len(phrase.terms)] == phrase.terms:
                found.append(phrase)
    return [*found, *chain.from_iterable(map(_cues_of_word, dict.fromkeys(terms)))]


def _unglued(labels: list[str]) -> list[str]:
    """The cue words in a host's labels: "dental" in "smithdental". A short word counts only at a label's end."""
    by_word, openings = _lexicon().by_word, _word_openings()
    found = list(labels)
    for label in labels[:_MAX_LABELS]:
        end = min(len(label), _MAX_GLUED)
        spans = ((a, b) for a in range(end) if label[a : a + _MIN_ENDING] in openings for b in range(a + 1, end + 1))
        parts = (label[a:b] for a, b in spans if b - a >= (_MIN_ENDING if b == len(label) else _MIN_GLUED))
        found += [term for part in parts if part in by_word for term in (BREAK, part)]
    return found


@cache
def _word_openings() -> frozenset[str]:
    return frozenset(word[:_MIN_ENDING] for word in _lexicon().by_word)


@lru_cache(maxsize=50_000)
def _cues_of_word(word: str) -> list[_Phrase]:
    lexicon = _lexicon()
    stems = [stem for stem in lexicon.stems.get(word[:_AFFIX], ()) if word.startswith(stem.text)]
    endings = [ending for ending in lexicon.endings.get(word[-_AFFIX:], ()) if word.endswith(ending.text)]
    return [*lexicon.by_word.get(word, ()), *[part._replace(text=word) for part in (*stems, *endings)]]


@cache
def _lexicon() -> _Lexicon:
    lexicon = _Lexicon({}, {}, {}, {}, {}, {})
    cue = ""
    for file in sorted((data.LEXICONS / "cues").glob("*.txt")):
        for line in data.read_lines(f"cues/{file.name}"):
            if line.startswith("["):
                cue, _, lexicon.shows[cue] = line[1:].partition("] ")
                lexicon.families[cue] = file.stem
            else:
                condition, _, entries = line.rpartition(": ")
                sort, *names = condition.split(" ")
                languages, unless = (tuple(names) if sort == each else () for each in ("in", "unless"))
                for entry in entries.split(", "):
                    _add(lexicon, entry, _Phrase(cue, entry.strip("=*"), [], languages, unless))
    return lexicon


def _add(lexicon: _Lexicon, entry: str, phrase: _Phrase) -> None:
    if entry.endswith("*"):
        lexicon.stems.setdefault(phrase.text[:_AFFIX], []).append(phrase)
    elif entry.startswith("*"):
        lexicon.endings.setdefault(phrase.text[-_AFFIX:], []).append(phrase)
    else:
        for spelling in dict.fromkeys((phrase.text, _as_in_urls(phrase.text))):
            terms = terms_of(f"{BREAK}{spelling}{BREAK}" if entry.startswith("=") else spelling)
            spelled = _Phrase(phrase.cue, spelling, terms, phrase.languages, phrase.unless)
            if len(terms) == 1:
                lexicon.by_word.setdefault(terms[0], []).append(spelled)
            else:
                lexicon.by_pair.setdefault((terms[0], terms[1]), []).append(spelled)


def _as_in_urls(text: str) -> str:
    """Without accents, as URLs spell it. Not short words, which would become other words."""
    if text.isascii() or len(text) < _MIN_UNACCENTED:
        return text
    return plain if (plain := fold(text)).isascii() else text
