"""Telephone numbers on a page, in E.164."""

import re

from webfunc.features.document import Document


def find_phones(document: Document) -> list[str]:
    numbers = (re.sub(r"[^+\d]", "", link.href) for link in document.links if link.href.startswith("tel:+"))
    return list(dict.fromkeys(numbers))
