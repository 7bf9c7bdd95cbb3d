"""Doubts about the data, and the replies that settle them. The kinds are listed in `library/decisions.yaml`."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from datetime import date, datetime

from milliner.frozen import Frozen


class Decision(Frozen):
    """A stored format: add to it only with defaults."""

    kind: str
    subject: str
    """What it is about, such as a file's name or `sales.Date`."""
    value: str
    folder: str = ""
    """It holds only for files in this folder. With none, it holds anywhere."""
    evidence: str = ""
    """A digest of what was in doubt. When that changes, so that the reply may not fit, the doubt is open again."""
    user: str | None = None
    """Whose runs it holds for. With none, it holds for the whole tenant."""
    by: str = ""
    at: datetime | None = None
    number: int = 0
    """Its place in the tenant's log. It is 0 until it is stored, and for a decision in a catalog file."""

    @property
    def topic(self) -> tuple[str, str, str]:
        return self.kind, self.subject.casefold(), self.folder


@dataclass(frozen=True)
class Decisions:
    """Those in force for one run. Where two are about the same thing, the later holds."""

    all: tuple[Decision, ...] = ()

    def find(self, kind: str, subject: str, folders: Collection[str] = (), evidence: str = "") -> Decision | None:
        fitting = (
            decision
            for decision in reversed(self.all)
            if decision.topic[:2] == (kind, subject.casefold())
            and (not decision.folder or not folders or decision.folder in folders)
            and (not decision.evidence or not evidence or decision.evidence == evidence)
        )
        return next(fitting, None)

    def value(self, kind: str, subject: str, folders: Collection[str] = (), evidence: str = "") -> str | None:
        decision = self.find(kind, subject, folders, evidence)
        return decision.value if decision else None

    def then(self, later: Iterable[Decision]) -> "Decisions":
        return Decisions((*self.all, *later))


class Option(Frozen):
    label: str
    value: str


class Doubt(Frozen):
    """Something that the data cannot settle. A query that it could change is not run until a person has replied."""

    kind: str
    subject: str
    question: str
    options: tuple[Option, ...] = ()
    """With none, no reply can settle it, and `question` says what is wrong with the data."""
    folder: str = ""
    evidence: str = ""
    columns: tuple[str, ...] = ()
    """Only a query that uses one of these is held up. With none, any query of the table is."""
    first: date | None = None
    last: date | None = None
    """The dates of the rows in doubt. A query of other dates is not held up."""
    lumped: bool = False
    """The rows of those dates are right as a whole, so only a query that splits them is held up."""
    current: str | None = None
    """For a setting that is not in doubt but may be changed: the value in force."""

    def decision(self, value: str) -> Decision:
        return Decision(kind=self.kind, subject=self.subject, value=value, folder=self.folder, evidence=self.evidence)
