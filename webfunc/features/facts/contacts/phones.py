"""Telephone and fax numbers on a page, told from dates, prices and other digits."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import islice
from typing import Literal, NamedTuple
from urllib.parse import unquote

from webfunc import data
from webfunc.features.facts.contacts.dialling import (
    NORTH_AMERICA,
    NORTH_AMERICAN,
    plain_digits,
    read_number,
    read_numbers,
)
from webfunc.features.facts.contacts.mention import Mention
from webfunc.features.facts.contacts.tables import column_head
from webfunc.features.page.document import Document
from webfunc.features.page.schema_org import json_texts

Label = Literal["phone", "fax", "other"]

_MAX_CANDIDATES = 400  # each costs a tenth of a millisecond to check; a page with more is a directory either way
_MAX_CHARACTERS = 7000  # of them all: a long run is checked again at each of its gaps
_MAX_RUNS = 5000  # of digits looked at on one page
_LABEL_REACH = 32  # characters before a number in which its label stands
_SHORT_LINE = 40  # characters beside a number, in a line that is there to give it
_SAME_ENDING = 7  # digits that one number has in common with itself, whatever country it is read as of
_ICON_REACH = 6  # nodes before a number's text
# Digits and their separators, but not from the middle of a time, a price, a URL or a postcode.
_RUN = re.compile(
    r"[+(\d](?<![\d_/=#$€£+].)(?<![a-zA-Z][1-9])(?<!\d[.:-].)(?<!\(\+)\+? ?(?:[ ().\u2010-\u2015/-]{0,3}+\d){6,32}+"
    r"|1(?<!\w1)[.-]8\d\d[.-][A-Z\d]{1,7}(?:-?[A-Z]){3,7}\b"  # 1-800-FLOWERS
)
# After digits that are a measure, a time or a price. An extension or a capitalised word may follow a phone.
_GOES_ON = re.compile(r"(?![xXeE]|[A-Z][a-z]{2})[a-zA-Z]|[%@]|:\d|,\d{1,3}\b| ?[€$£]")
_DATE_OR_TIME = re.compile(
    r"\d\d?[./-] ?\d\d?[./-] ?(?:19|20)\d\d\b|(?:19|20)\d\d[./-]\d\d[./-]\d\d\b|\d\d?\.\d\d ?- ?\d\d?\.\d\d"
    r"|[0-3]?\d([./])[01]?\d(?:\1(?:\d\d)?)? ?- ?[0-3]?\d\1[01]?\d\b|(?:19|20)\d\d ?[/-] ?(?:19|20)\d\d$"
    r"|[0-2]\d[03]0 ?- ?[0-2]\d[03]0$|[0-3]\d\.[01]\d\.\d\d(?![.\d])"
)
# Opening hours at the end of a run: those that are plain to see, and those that take a unit to tell.
_HOURS = re.compile(r" \(?(?:24/7|(?<!\.\d\d )\d\d?\.[0-5][05] ?- ?\d\d?\.[0-5][05])$| \(\d\d?(?:[ .-]+\d\d?)*$")
_HOUR = re.compile(r" \d\d?(?:\.\d\d)?(?: ?- ?\d\d?(?:\.\d\d)?)?$")
_IN_PAIRS = re.compile(r" \d\d \d\d$")  # its last pair is no hour
_GLUED = re.compile(r"[a-zA-Z-]\Z")
_LIST_SEPARATOR = re.compile(r" ?[,;|/&] ?| (?:or|and|oder|und|ou|et|o|y|e|of|lub|или) ")
# A country code, letters to dial, a trunk prefix or an area code in brackets.
_ONLY_A_PHONE = re.compile(
    r"\(?\+|00|.*[A-Z]$|\(?0[1-9]\d{0,4}\)?[ ./-]|\(\d{2,4}\) ?\d|1[38]00 \d|8 ?\(\d|\d{1,3} ?\(0\)"
)
_AFTER_POSTCODE = re.compile(
    r"^[1-9]\d{3,4} (?:- )?(?=\(?0[1-9]\d{0,3}\)?[ /-])|^\d{5}(?:-\d{4})? (?:- )?(?=\(?[2-9]\d\d[).-] ?\d{3}[.-]\d{4})"
)
_GROUPED = re.compile(r"\d{2,5}(?:[ -]\d{2,7}){1,4}(?<!000 000)")  # as phones are, and no round sum
_EARLIER_NUMBER = re.compile(r"(?s:.*)\d{3}(?:[^\n:]*\n)?")  # and the label that follows it
_BOTH_LABELS = re.compile(r"(?:/|&|\+|\band|\bund|\bet|\by|\be)\W*$")  # "Tel/Fax"
_SAMPLE = re.compile(r"12345678|23456789|5551234|0{7}")
_DIAL_LINK = re.compile(r"\s*(?:tel|callto|sms):/*([^;,?&]+)", re.IGNORECASE)
_CHAT_LINK = re.compile(r"(?:wa\.me/|whatsapp(?:\.com/|://)send/?\?phone=)(?:\+|%2B)?(\d{8,15})\b")


class WrittenNumber(NamedTuple):
    mention: Mention  # its value is the number as written
    is_sure: bool  # labelled, marked up, or written as only phones are
    is_labelled: bool = False
    shown_in: range | None = None  # for one in a link or in markup: the part of `body_text` that stands for it


@cache
def _labels() -> re.Pattern[str]:
    labels = data.read_toml("phones.toml")
    groups = "|".join(f"(?P<{name}>{'|'.join(labels[name])})" for name in ("fax", "phone", "other"))
    return re.compile(rf"(?<![a-zà-ž])(?:{groups})(?![a-zà-ž])")


@cache
def _time_unit() -> re.Pattern[str]:
    return re.compile(rf" ?(?:{'|'.join(data.read_toml('phones.toml')['time_units'])})(?!\w)", re.IGNORECASE)


def written_numbers(document: Document) -> list[WrittenNumber]:
    """What may be a phone or a fax, in text, links and markup."""
    sources = (_numbers_in_text(document), _marked_numbers(document))
    numbers: list[WrittenNumber] = []
    for source in sources:
        room = _MAX_CHARACTERS
        for number in islice(source, _MAX_CANDIDATES):
            if (room := room - min(len(number.mention.value), _SHORT_LINE)) < 0:
                break
            numbers.append(number)
    return numbers


def phone_mentions(written: Sequence[WrittenNumber], countries: Sequence[str]) -> list[Mention]:
    """The valid numbers, in E.164. One that is called a fax is a fax everywhere, unless it is also called a phone."""
    found: list[Mention] = []
    called_phone = set()
    in_text: dict[int, list[str]] = {}  # by where they start; those of the text come first
    for mention, is_sure, is_labelled, shown_in in written:
        if is_sure:
            phones = read_numbers(mention.value, countries)
        else:
            known = [country for country in countries[:1] if country != NORTH_AMERICA]
            phones = [phone] if known and (phone := read_number(mention.value, known)) else []
        if shown_in is not None:
            phones = [phone for phone in phones if not _is_leftover(phone, shown_in, in_text)]
        elif phones:
            in_text.setdefault(mention.start, []).extend(phones)
        found += [mention._replace(value=phone) for phone in phones]
        if is_labelled and not mention.is_fax:
            called_phone.update(phones)
    # Argentinians write a mobile number without the 9 that it has from abroad, as in a WhatsApp link.
    mobiles = {m.value.replace("+549", "+54"): m.value for m in found if m.value.startswith("+549")}
    found = [m._replace(value=mobiles[m.value]) if m.value in mobiles else m for m in found]
    faxes = {mention.value for mention in found if mention.is_fax} - called_phone
    return [mention._replace(is_fax=mention.value in faxes) for mention in found]


def _is_leftover(phone: str, shown_in: range, in_text: dict[int, list[str]]) -> bool:
    """Whether a link's or markup's number is stale or a template's. People mend what they see, and forget the rest."""
    shown = [other for start in shown_in[:_SHORT_LINE] for other in in_text.get(start, ())]
    if not shown and _SAMPLE.search(phone):
        shown = [other for phones in in_text.values() for other in phones]
    return bool(shown) and not any(other[-_SAME_ENDING:] == phone[-_SAME_ENDING:] for other in shown)


def _marked_numbers(document: Document) -> Iterator[WrittenNumber]:
    def shown(number: str, node: int, is_fax: bool) -> WrittenNumber:
        start, end = document.positions.span_of(node)
        mention = Mention("phone", plain_digits(number).strip(), node, start, is_fax=is_fax)
        return WrittenNumber(mention, True, shown_in=range(start, end))

    for link in document.links:
        if dial := _DIAL_LINK.match(link.href):
            yield shown(unquote(dial[1]), link.node, "fax" in link.text.lower())
        elif ("wa.me" in link.href or "whatsapp" in link.href) and (chat := _CHAT_LINK.search(link.href)):
            yield shown(f"+{chat[1]}", link.node, False)
    for item in document.json_ld:
        for key in ("telephone", "faxNumber"):
            for value in json_texts(item[key]) if key in item else ():
                for number in filter(None, map(str.strip, plain_digits(value).split(","))):
                    mention = Mention("phone", number, item=item, is_fax=key == "faxNumber")
                    yield WrittenNumber(mention, True, shown_in=range(0))
    for node in document.by_attribute("itemprop"):
        if (attrs := document.attrs[node])["itemprop"] in ("telephone", "faxNumber"):
            yield shown(attrs.get("content") or document.text(node, 4), node, attrs["itemprop"] == "faxNumber")


def _numbers_in_text(document: Document) -> Iterator[WrittenNumber]:
    text = document.body_text
    label: Label | None = None
    end = 0
    for match in islice(_RUN.finditer(text), _MAX_RUNS):
        inherited = label if _LIST_SEPARATOR.fullmatch(text, end, match.start()) else None
        (start, end), label = match.span(), None
        before, after = text[max(start - _SHORT_LINE, 0) : start], text[end : end + _SHORT_LINE].partition("\n")[0]
        number = _AFTER_POSTCODE.sub("", _without_hours(plain_digits(match[0]), after))
        if not number or _DATE_OR_TIME.match(number):
            continue
        node = document.positions.element_at(start, start + 1)
        label = (
            _label_after(after)
            or _label_after(column_head(document, node))
            or _label_before(before[-_LABEL_REACH:])
            or _label_of_icon(document, document.positions.text_node_at(start))
            or inherited
        )
        american = [] if number.startswith(("+", "(+", "0")) else NORTH_AMERICAN.findall(number)
        is_sure = bool(label or american or _ONLY_A_PHONE.match(number))
        is_in_code = _GLUED.search(before) and not label and not (american or " " in number)  # "AB-0301-234567"
        beside = len(before.rpartition("\n")[2] + after)
        stands_apart = (beside < _SHORT_LINE and _GROUPED.fullmatch(number)) or (not beside and number[0] == "0")
        if label != "other" and not is_in_code and (is_sure or stands_apart):
            for one in american or [number]:
                yield WrittenNumber(Mention("phone", one, node, start, is_fax=label == "fax"), is_sure, bool(label))


def _without_hours(number: str, after: str) -> str:
    """Without the start of what follows, as in "0321 9am". Empty if the digits are all part of something else."""
    goes_on = _GOES_ON.match(after)
    is_time = goes_on or (_time_unit().match(after) and not _IN_PAIRS.search(number))
    hours = _HOURS.search(number) or (is_time and _HOUR.search(number))
    return number[: hours.start()].rstrip(" -/") if hours else "" if goes_on else number


def _label_before(before: str) -> Label | None:
    labels = list(_labels().finditer(before := _EARLIER_NUMBER.sub("", before.lower(), 1)))
    if not labels:
        return None
    last = labels[-1]
    if last["phone"] or (len(labels) > 1 and labels[-2]["phone"] and _BOTH_LABELS.search(before, 0, last.start())):
        return "phone"
    return "fax" if last["fax"] else "other"


def _label_after(after: str) -> Label | None:
    """As in "555 0142 (fax)". Without brackets it must end the line, or it could be the next number's."""
    word = after.lower().lstrip(" -–")
    label = _labels().fullmatch(word[1:].partition(")")[0] if word.startswith("(") else word)
    return None if not label or label["other"] else "fax" if label["fax"] else "phone"


def _label_of_icon(document: Document, text_node: int) -> Label | None:
    """By the class or the picture of the nearest element between a number and the text before it."""
    for node in range(text_node - 1, max(text_node - _ICON_REACH, 0), -1):
        attrs = document.attrs[node]
        names = f"{attrs.get('class', '')} {attrs.get('alt', '')} {attrs.get('src', '').rpartition('/')[2]}".lower()
        if document.texts[node] or "phone" in names or "fax" in names:
            return "phone" if "phone" in names else "fax" if "fax" in names else None
    return None
