"""A tenant's decisions. None is ever changed: a later one outranks it, or it is marked as undone."""

from datetime import UTC, datetime
from typing import Literal

from pydantic import Field

from milliner.datasets.decision_kinds import check_decision
from milliner.decisions import Decision, Decisions
from milliner.errors import InvalidInput
from milliner.frozen import Frozen
from milliner.store.records import Records
from milliner.store.tenancy import Tenant


class LoggedDecision(Frozen):
    decision: Decision
    undone_by: str | None = None
    undone_at: datetime | None = None
    status: Literal["in force", "replaced", "undone"] = Field("in force", exclude=True)


class DecisionLog:
    def __init__(self, tenant: Tenant) -> None:
        self._tenant = tenant
        self._records, self._numbers = Records(tenant, "decisions"), Records(tenant, "decision-numbers")

    def history(self) -> list[LoggedDecision]:
        logged = map(LoggedDecision.model_validate, self._records.all().values())
        entries, seen = sorted(logged, key=lambda entry: -entry.decision.number), set()
        for place, entry in enumerate(entries):
            topic = entry.decision.topic, entry.decision.user
            status = "undone" if entry.undone_by else "replaced" if topic in seen else "in force"
            seen |= {topic} if status == "in force" else set()
            entries[place] = entry.model_copy(update={"status": status})
        return entries[::-1]

    def current(self, user: str | None = None) -> Decisions:
        """The user's own, then the tenant's, which outrank them."""
        standing = [entry.decision for entry in self.history() if entry.status == "in force"]
        own = tuple(decision for decision in standing if user and decision.user == user)
        return Decisions(own).then(decision for decision in standing if decision.user is None)

    def set(self, decision: Decision, *, by: str, user: str | None = None) -> Decision:
        """With no `user` it holds for everyone, so the caller must know that `by` may decide for the tenant."""
        check_decision(decision)
        with self._tenant.database.transaction():
            number = (self._numbers.get("last") or 0) + 1
            self._numbers.put("last", number)
            stored = decision.model_copy(update={"by": by, "user": user, "at": datetime.now(UTC), "number": number})
            self._put(LoggedDecision(decision=stored))
        return stored

    def undo(self, number: int, *, by: str, only_own: bool = False) -> Decision:
        """Whatever it outranked holds again. `only_own` is for someone who may not decide for the tenant."""
        with self._tenant.database.transaction():
            stored = self._records.get(str(number))
            entry = LoggedDecision.model_validate(stored) if stored else None
            if entry is None or entry.undone_by or (only_own and entry.decision.user != by):
                raise InvalidInput(f"There is no decision {number} to undo.")
            self._put(entry.model_copy(update={"undone_by": by, "undone_at": datetime.now(UTC)}))
        return entry.decision

    def _put(self, entry: LoggedDecision) -> None:
        """One user's decision lies under that user's key, so that it is erased with them."""
        user = entry.decision.user
        key = self._tenant.user_key(user) if user else None
        self._records.put(str(entry.decision.number), entry.model_dump(mode="json"), key)
