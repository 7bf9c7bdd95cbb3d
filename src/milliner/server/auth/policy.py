"""Who may do what in a tenant, and see which data. What no row grants is denied."""

from collections.abc import Collection
from dataclasses import replace
from decimal import Decimal
from typing import Annotated, Literal

import yaml
from pydantic import Field, ValidationError

from milliner.errors import InvalidInput
from milliner.frozen import Frozen
from milliner.registry.access import Access
from milliner.registry.loading import first_problem
from milliner.store.tenancy import Tenant
from milliner.store.versions import Document, Version, Versions

Role = Literal["viewer", "analyst", "reviewer", "admin"]
Action = Literal["read", "ask", "review", "administer"]
Subject = Annotated[str, Field(pattern=r"^(everyone|role:(viewer|analyst|reviewer|admin)|(user|group):.+)$")]
DOCUMENT = "policy"


class Grant(Frozen):
    to: tuple[Subject, ...]
    actions: tuple[Action, ...]


class View(Access):
    to: tuple[Subject, ...]

    @property
    def access(self) -> Access:
        return Access.model_validate(self.model_dump(exclude={"to"}))


class Limits(Frozen):
    requests_per_minute: int = Field(6000, gt=0)
    runs_at_once: int = Field(100, gt=0)
    monthly_spend: Decimal = Field(Decimal(100), ge=0)
    """On models, in US dollars."""


class AccessPolicy(Frozen):
    grants: tuple[Grant, ...]
    views: tuple[View, ...]
    limits: Limits = Limits()

    def actions_of(self, subjects: Collection[str]) -> frozenset[Action]:
        held = (grant for grant in self.grants if any(subject in subjects for subject in grant.to))
        return frozenset(action for grant in held for action in grant.actions)

    def access_of(self, subjects: Collection[str]) -> Access | None:
        """The first view that names one of them."""
        return next((view.access for view in self.views if any(subject in subjects for subject in view.to)), None)


STANDARD = AccessPolicy(
    grants=(
        Grant(to=("role:viewer",), actions=("read",)),
        Grant(to=("role:analyst",), actions=("read", "ask")),
        Grant(to=("role:reviewer",), actions=("read", "ask", "review")),
        Grant(to=("role:admin",), actions=("read", "ask", "review", "administer")),
    ),
    views=(View(to=("everyone",)),),
)
"""In force, as version 0, until a tenant sets its own."""


class Policies:
    """Every version of one tenant's policy."""

    def __init__(self, tenant: Tenant) -> None:
        # Apart from the registry's documents, which retire whatever they do not list. No tenant's name has a slash.
        self._versions = Versions(replace(tenant, name=f"{tenant.name}/access"))

    def history(self) -> list[Version]:
        return self._versions.history(DOCUMENT)

    def current(self) -> AccessPolicy:
        return self._read(len(self.history()))

    def version(self, number: int) -> AccessPolicy:
        if number > len(self.history()):
            raise InvalidInput(f"The policy has no version {number}. See: milliner admin policy history")
        return self._read(number)

    def _read(self, number: int) -> AccessPolicy:
        return (
            AccessPolicy.model_validate(_current(self._versions.read(DOCUMENT, number) or {})) if number else STANDARD
        )

    def save(self, policy: AccessPolicy) -> Version:
        return self._versions.save({DOCUMENT: policy.model_dump(mode="json") | {"format": 2}})[DOCUMENT]


def _current(stored: Document) -> Document:
    """Release 0.1 stored `documents: true` beside hidden columns whether or not anyone had granted them."""
    if "format" in stored:
        return {key: value for key, value in stored.items() if key != "format"}
    views = [view | {"documents": False} if view["hidden"] and not view["rows"] else view for view in stored["views"]]
    return {**stored, "views": views}


def parse_policy(text: str, origin: str) -> AccessPolicy:
    try:
        # Every scalar is read as text: YAML would make False of the country NO, and 8 of the cost centre 010.
        return AccessPolicy.model_validate(yaml.load(text, yaml.BaseLoader))
    except yaml.YAMLError as error:
        raise InvalidInput(f"{origin} is not YAML: {' '.join(str(error).split())}") from error
    except ValidationError as error:
        raise InvalidInput(f"{origin}: {first_problem(error)}.") from error


def policy_text(policy: AccessPolicy) -> str:
    document = policy.model_dump(mode="json")
    document["views"] = [{"to": view.pop("to"), **view} for view in document["views"]]
    return yaml.safe_dump(document, sort_keys=False, allow_unicode=True, default_flow_style=None)
