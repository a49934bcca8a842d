"""All that the models may know of a snapshot. Each piece is worked out when it is first asked for."""

from collections.abc import Iterable, Sequence
from functools import cached_property

from webfunc import error_codes
from webfunc.features.checks.walls import find_wall
from webfunc.features.facts.addresses import Address, distinct_addresses
from webfunc.features.facts.contacts.page import PageContacts
from webfunc.features.facts.language import page_language
from webfunc.features.facts.menus import Menus, find_menus
from webfunc.features.facts.names import owner_name
from webfunc.features.facts.owner.account import Account, account_of
from webfunc.features.facts.owner.claims import Claim, page_claims
from webfunc.features.page.document import Document
from webfunc.features.page.lists import LinkList, minor_lists, nested_lists
from webfunc.features.page.outline import Outline
from webfunc.features.papers.menu_bars import strict_menu_bars
from webfunc.snapshot import Failure, Page, Snapshot
from webfunc.urls.sites import locate, site_of

SITE_ROLES = ("home", "contact", "locations")


class PageEvidence:
    """What one page shows by itself."""

    def __init__(self, page: Page) -> None:
        self.page = page

    @cached_property
    def document(self) -> Document:
        return Document(self.page)

    @cached_property
    def wall(self) -> Failure | None:
        return find_wall(self.document, self.page.requested_url)

    @cached_property
    def failure(self) -> Failure | None:
        """Why this is not the page that was wanted: a wall, a parked domain or an error."""
        if self.wall:
            return self.wall
        status = self.page.status
        return error_codes.http_failure(status) if status >= 300 else None

    @cached_property
    def language(self) -> str | None:
        return page_language(self.document)

    @cached_property
    def outline(self) -> Outline:
        return Outline(self.document, locate(self.page.url).domain)

    @cached_property
    def contacts(self) -> PageContacts:
        return PageContacts(self.document)

    @cached_property
    def addresses(self) -> list[Address]:
        """Each place that the page gives, whoever's it is."""
        return [address for address, _ in self.contacts.places]

    @cached_property
    def phones(self) -> list[str]:
        """Each phone that the page gives, whoever's it is."""
        return list(dict.fromkeys(phone.value for phone in self.contacts.phones if not phone.is_fax))

    @cached_property
    def claims(self) -> list[Claim]:
        return page_claims(self.outline, self.contacts)

    @cached_property
    def owner(self) -> Account:
        """The owner's contacts and places, by this page alone."""
        return account_of(self.claims, site_of(self.page.url))

    @cached_property
    def menus(self) -> Menus:
        return find_menus(self.document)

    @cached_property
    def strict_bars(self) -> list[LinkList]:
        return strict_menu_bars(self.document)

    @cached_property
    def minor_lists(self) -> list[LinkList]:
        return minor_lists(self.document, self.strict_bars)

    @cached_property
    def nested_lists(self) -> list[LinkList]:
        return nested_lists(self.document)


class Evidence:
    """What the pages of a visit show together."""

    def __init__(self, snapshot: Snapshot, examined: Iterable[PageEvidence] = ()) -> None:
        """`examined` are pages of the snapshot that the visit has already had to look into."""
        known = {id(evidence.page): evidence for evidence in examined}

        def examine(page: Page) -> PageEvidence:
            return known.get(id(page)) or PageEvidence(page)

        self.snapshot = snapshot
        self.main = examine(snapshot.page) if snapshot.page else None  # None: the URL is all there is
        others = [examine(page) for page in snapshot.supporting]
        self.supporting = [other for other in others if other.page.role in SITE_ROLES]
        self.siblings = [other for other in others if other.page.role == "sibling"]
        self.branches = [other for other in others if other.page.role == "branch"]  # for the record, not the models
        self.pages = [self.main, *self.supporting] if self.main else []

    @property
    def failure(self) -> Failure | None:
        """Why there is no page to classify: the visit failed, or met a wall."""
        return self.snapshot.failure or (self.main.failure if self.main else None)

    @cached_property
    def final_url(self) -> str:
        """Where the visit ended. Like `url`, "" for a saved page that doesn't name its own."""
        snapshot = self.snapshot
        if snapshot.page:
            return snapshot.page.url
        return (snapshot.failure and snapshot.failure.url) or snapshot.url or ""

    @cached_property
    def site(self) -> str:
        return site_of(self.final_url)

    @cached_property
    def left_domain(self) -> bool:
        return self.snapshot.url not in (None, "", self.final_url) and site_of(self.snapshot.url or "") != self.site

    @cached_property
    def url(self) -> str:
        """The URL to judge: the one asked for or, after a redirect to another site, the destination."""
        return self.final_url if self.left_domain else self.snapshot.url or ""

    @cached_property
    def addresses(self) -> list[Address]:
        """The distinct addresses on all the pages read."""
        return distinct_addresses([address for page in self.pages for address in page.addresses])

    @cached_property
    def phones(self) -> list[str]:
        return list(dict.fromkeys(phone for page in self.pages for phone in page.phones))

    @cached_property
    def owner(self) -> Account:
        """The owner's contacts and places, by all the pages read."""
        if self.main and not self.supporting:
            return self.main.owner
        return account_of(self.claims_of(self.pages), self.site)

    @cached_property
    def owner_name(self) -> str | None:
        return owner_name([page.document for page in self.pages]) if self.pages else None

    def claims_of(self, pages: Sequence[PageEvidence]) -> list[Claim]:
        """Their claims. A page that names no country has its phones read as those of the site's addresses."""
        countries = [address.country for page in self.pages for address in page.addresses if address.country]
        claims: list[Claim] = []
        for page in pages:
            contacts = page.contacts.in_countries(countries)
            claims += page.claims if contacts is page.contacts else page_claims(page.outline, contacts)
        return claims
