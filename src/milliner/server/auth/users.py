"""A tenant's users, and what the policy in force makes of each."""

from collections.abc import Sequence
from dataclasses import dataclass

from milliner.agent.events import Request
from milliner.errors import InvalidInput
from milliner.frozen import Frozen
from milliner.registry.access import Access
from milliner.server.auth.policy import Action, Limits, Policies, Role
from milliner.server.errors import Forbidden
from milliner.store.records import Records
from milliner.store.tenancy import Tenant

LONGEST_NAME = 254
ACTION_WORDS: dict[Action, str] = {
    "read": "read other people's runs",
    "ask": "ask questions or build packs",
    "review": "make decisions, issue packs or review lessons",
    "administer": "administer this tenant",
}


class User(Frozen):
    name: str
    role: Role | None = None
    groups: tuple[str, ...] = ()

    @property
    def subjects(self) -> set[str]:
        return {"everyone", f"user:{self.name}", f"role:{self.role}", *(f"group:{group}" for group in self.groups)}


class Users:
    def __init__(self, tenant: Tenant) -> None:
        self._tenant = tenant
        self._records = Records(tenant, "users")

    def get(self, name: str) -> User | None:
        stored = self._records.get(name)
        return User.model_validate(stored) if stored else None

    def all(self) -> list[User]:
        return [User.model_validate(stored) for stored in self._records.all().values()]

    def put(self, user: User) -> None:
        if not (user.name.strip() and user.name.isprintable() and len(user.name) <= LONGEST_NAME):
            raise InvalidInput(f"{user.name!r} cannot name a user. Use up to {LONGEST_NAME} printable characters.")
        self._records.put(user.name, user.model_dump(mode="json"), self._tenant.user_key(user.name))

    def enrol(self, name: str, role: Role | None, groups: Sequence[str] | None) -> User:
        """What is not given stays as it was. An empty name for a group stands for none."""
        with self._tenant.database.transaction():
            known = self.get(name) or User(name=name, role="analyst")
            held = known.groups if groups is None else tuple(filter(None, groups))
            self.put(user := User(name=name, role=role or known.role, groups=held))
        return user

    def remove(self, name: str) -> bool:
        return self._records.remove(name)


@dataclass(frozen=True)
class Caller:
    """Every decision about a person is taken here."""

    tenant: str
    user: User
    actions: frozenset[Action]
    access: Access
    limits: Limits

    def may(self, action: Action) -> bool:
        """What is reviewed or administered comes from anybody's data, so those two take an unnarrowed view."""
        return action in self.actions and (action in ("read", "ask") or self.access == Access())

    def require(self, action: Action) -> None:
        if not self.may(action):
            raise Forbidden(f"The policy does not let {self.user.name} {ACTION_WORDS[action]}. Ask an admin.")

    def made(self, request: Request) -> bool:
        return request.user == self.user.name

    def sees(self, request: Request) -> bool:
        """Even one's own run is hidden once one's view no longer covers it."""
        return (self.may("read") or (self.may("ask") and self.made(request))) and self.access.covers(request.access)


def caller_named(tenant: Tenant, name: str) -> Caller:
    user, policy = Users(tenant).get(name), Policies(tenant).current()
    if user is None:
        raise Forbidden(f"{name} is not a user of {tenant.name}. Ask an admin.")
    actions, access = policy.actions_of(user.subjects), policy.access_of(user.subjects)
    if access is None or not actions:
        raise Forbidden(f"The policy gives {name} no access to {tenant.name}. Ask an admin.")
    return Caller(tenant.name, user, actions, access, policy.limits)
