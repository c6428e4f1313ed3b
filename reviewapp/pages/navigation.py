"""The side bar. A link shows to those who may open it, and is current on every address below its own."""

from dataclasses import dataclass, replace
from functools import cached_property

from django.urls import reverse
from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from reviewapp.accounts.models import User
from reviewapp.accounts.roles import Role
from reviewapp.pages.access import may_open


@dataclass(frozen=True)
class Link:
    route: str
    label: StrOrPromise
    roles: tuple[Role, ...] = ()
    everywhere: bool = False
    args: tuple[str, ...] = ()

    @cached_property
    def url(self) -> str:
        return reverse(self.route, args=self.args)


@dataclass(frozen=True, slots=True)
class Section:
    title: StrOrPromise
    links: list[Link]
    folded: bool = False  # Seldom needed, so it is open only on its own pages.


REVIEW = [
    Link("queue", _("Queue"), (Role.REVIEWER,)),
    Link("answers", _("Answers")),
    Link("playground", _("Playground")),
]
KNOWLEDGE = [
    Link("proposals", _("Proposals"), (Role.CURATOR,)),
    Link("curation:entries", _("Facts"), (Role.CURATOR,), args=("facts",)),
    Link("curation:entries", _("Terms"), (Role.CURATOR,), args=("terms",)),
    Link("library:works", _("Library"), (Role.CURATOR,)),
    Link("rules", _("Rules and gates"), (Role.CURATOR,)),
    Link("curation:disputes", _("Disputes"), (Role.CURATOR,)),
    Link("curation:upload", _("Upload"), (Role.CURATOR,)),
    Link("feeds", _("Feeds"), (Role.CURATOR,)),
    Link("freshness", _("Freshness"), (Role.CURATOR,)),
    Link("curation:history", _("History"), (Role.CURATOR,)),
]
QUALITY = [
    Link("dashboards", _("Dashboards"), (Role.SENIOR, Role.CURATOR, Role.AUDITOR)),
    Link("policies", _("Policies"), (Role.ADMIN,)),
    Link("rubrics", _("Rubrics"), (Role.ADMIN,), everywhere=True),
    Link("exports", _("Topics and exports"), (Role.CURATOR, Role.AUDITOR)),
    Link("audit", _("Audit"), (Role.AUDITOR,)),
]
CONNECTIONS = [
    Link("keys", _("API keys"), (Role.ADMIN,), everywhere=True),
    Link("gateways", _("Gateways"), (Role.ADMIN,), everywhere=True),
    Link("webhooks", _("Webhooks"), (Role.ADMIN,), everywhere=True),
    Link("lookups", _("Lookups"), (Role.ADMIN,), everywhere=True),
    Link("judge", _("Judge"), (Role.ADMIN,), everywhere=True),
]
ADMINISTRATION = [
    Link("domains", _("Domains"), (Role.ADMIN,), everywhere=True),
    Link("users", _("Users"), (Role.ADMIN,), everywhere=True),
    Link("erasure", _("Erasure"), (Role.ADMIN,), everywhere=True),
    Link("setup", _("First steps"), (Role.ADMIN,), everywhere=True),
]
SECTIONS = [
    Section(_("Review"), REVIEW),
    Section(_("Knowledge"), KNOWLEDGE),
    Section(_("Quality"), QUALITY),
    Section(_("Connections"), CONNECTIONS, folded=True),
    Section(_("Manage"), ADMINISTRATION, folded=True),
]


def sections_for(user: User) -> list[Section]:
    def allowed(links: list[Link]) -> list[Link]:
        return [link for link in links if may_open(user, link.roles, everywhere=link.everywhere)]

    return [replace(section, links=links) for section in SECTIONS if (links := allowed(section.links))]


def current_link(path: str) -> Link | None:
    above = [link for section in SECTIONS for link in section.links if path.startswith(link.url)]
    return max(above, key=lambda link: len(link.url), default=None)
