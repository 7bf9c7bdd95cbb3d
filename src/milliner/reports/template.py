"""What a report holds, as its outcome skill's sections.yaml says."""

from collections.abc import Mapping
from decimal import Decimal
from typing import Literal, Self

from pydantic import Field, model_validator

from milliner.evidence.packs import Density, Emphasis
from milliner.frozen import Frozen
from milliner.semantic.query import Query

Against = Literal["plan", "history", "prior_year", "prior_period"]
"""The plan is a budget or forecast. History is the prior year if the data reaches it, or else the prior period."""


class SectionSpec(Frozen):
    """Each kind reads the fields that it needs: see docs/packs.md."""

    kind: str
    tab: str
    title: str = ""
    about: str = ""
    """What the data lacks when the section has nothing to work on. With none, it is left out in silence."""
    metrics: tuple[str, ...] = ()
    """Concepts or names. `a|b` is the first that the data has; `lead` is the report's main metric."""
    by: tuple[str, ...] = ()
    against: tuple[Against, ...] = ("plan", "history")
    most: int = Field(1, ge=1)
    least: int = Field(1, ge=1)
    emphasis: Mapping[str, Emphasis] = {}
    bands: tuple[int, ...] = ()
    query: Query | None = None
    year_to_date: bool = True
    when: Literal["books", "no-books", "beyond-books"] | None = None
    """Only if the data has a profit and loss account; has none; or has its lead metric somewhere else."""


class Audience(Frozen):
    label: str = ""
    words: tuple[str, ...] = ()
    depth: int = Field(8, ge=1, le=40)
    """How many members or points a section shows."""
    density: Density = "compact"
    sections: tuple[str, ...]


class Materiality(Frozen):
    growth: Decimal = Field(Decimal("0.05"), ge=0)
    """Of its own baseline, for a whole metric."""
    points: Decimal = Field(Decimal("0.01"), ge=0)
    """For a ratio, as a fraction."""
    share: Decimal = Field(Decimal("0.02"), ge=0)
    """Of the whole metric, for one member."""


class ReportTemplate(Frozen):
    title: str
    """It may hold {topic}, in which case the request must name one."""
    lead: tuple[str, ...]
    """The concepts that a report is about, best first."""
    fillers: tuple[str, ...] = ()
    """Words of a request that ask for nothing."""
    grain: Literal["week", "month", "quarter", "year"] = "month"
    """Its period is the latest complete one of these, unless the request names another."""
    is_issued: bool = Field(False, alias="issued")
    """It is marked as a draft until a named person issues it."""
    headings: Mapping[str, tuple[str, ...]] = {}
    """Other words by which commentary may name each tab."""
    materiality: Materiality = Materiality()
    audience: str
    audiences: Mapping[str, Audience]
    sections: Mapping[str, SectionSpec]

    @model_validator(mode="before")
    @classmethod
    def _completed(cls, given: object) -> object:
        """With no audiences, anyone gets every section. Release 0.1 had a `basis` list, which notes' levels replace."""
        if not isinstance(given, dict):
            return given
        names = tuple(sections) if isinstance(sections := given.get("sections"), Mapping) else ()
        anyone = {} if "audiences" in given else {"audience": "anyone", "audiences": {"anyone": {"sections": names}}}
        return anyone | {key: value for key, value in given.items() if key != "basis"}

    @model_validator(mode="after")
    def _names_are_known(self) -> Self:
        if self.audience not in self.audiences:
            raise ValueError(f"there is no audience {self.audience!r}")
        for name, audience in self.audiences.items():
            if unknown := [section for section in audience.sections if section not in self.sections]:
                raise ValueError(f"the audience {name} names {unknown[0]!r}, which is not a section")
        return self

    @property
    def has_topic(self) -> bool:
        return "{topic}" in self.title
