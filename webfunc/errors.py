"""Faults that stop a whole run. A fault of one target is a record, never an exception.

WebfuncError        exit 1
├── InputError      exit 2: wrong usage, or a list, snapshot, archive or model that cannot be read
├── BrowserError    no browser, or one that does not start
└── NetworkError    this machine has lost its network or its proxy
"""


class WebfuncError(Exception):
    """Its message is one line that says what happened and what to do."""


class InputError(WebfuncError):
    pass


class BrowserError(WebfuncError):
    pass


class NetworkError(WebfuncError):
    pass
