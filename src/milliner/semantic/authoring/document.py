"""The shape of a team's catalog file. Anything left out is inferred; null switches an inference off."""

import re
from collections.abc import Iterable, Iterator, Mapping
from difflib import get_close_matches
from typing import Annotated, Any, Literal

import pydantic
import yaml

from milliner.datasets.decision_kinds import check_decision
from milliner.decisions import Decision
from milliner.errors import InvalidInput
from milliner.frozen import Frozen
from milliner.semantic.calendars import Calendar
from milliner.semantic.catalog import Polarity, Rates, Role, UnitKind, Wording
from milliner.semantic.query import Filter

VERSION = 1
MAX_CHARACTERS = 5_000_000

Positive = Annotated[int, pydantic.Field(ge=1)]


class WrittenColumn(Frozen):
    """A column of the source or, with `groups`, a new field that sorts rows into members."""

    label: str = ""
    role: Role = Role.CATEGORY
    unit: UnitKind = "number"
    currency: str | None = None
    scale: Positive = 1
    synonyms: tuple[str, ...] = ()
    secret: bool = False
    groups: Mapping[str, tuple[Filter, ...]] = {}
    otherwise: str | None = None


class WrittenTable(Frozen):
    label: str = ""
    synonyms: tuple[str, ...] = ()
    key: str | None = None
    display: tuple[str, ...] = ()
    time: str | None = None
    fresh_within_days: Positive | None = None
    currency: str | None = None
    scenario: str | None = None
    scenario_field: str | None = None
    columns: Mapping[str, WrittenColumn] = {}


class WrittenMetric(Frozen):
    """A new metric, which needs a formula, or changes to the inferred one of the same name."""

    formula: str = ""
    label: str = ""
    filters: tuple[Filter, ...] = ()
    unit: UnitKind = "number"
    currency: str | None = None
    polarity: Polarity = "neutral"
    synonyms: tuple[str, ...] = ()
    concept: str | None = None
    scenario: str | None = None
    plans: str | None = None
    assumption: str | None = None


class WrittenLedger(Frozen):
    account: str | None = None
    debit: str | None = None
    credit: str | None = None
    amount: str | None = None
    positive: Literal["debit", "credit", "both"] = "debit"
    holds: Literal["movements", "balances"] = "movements"
    lines: Mapping[str, tuple[str | int, ...]] = {}


class Document(Frozen):
    """A Milliner catalog."""

    version: Literal[1]
    calendar: Calendar = Calendar()
    tables: Mapping[str, WrittenTable] = {}
    joins: Mapping[str, str | None] = {}
    metrics: Mapping[str, WrittenMetric | None] = {}
    rates: Rates | None = None
    ledgers: Mapping[str, WrittenLedger | None] = {}
    decisions: Mapping[str, Mapping[str, str]] = {}
    """By kind and then by subject."""

    @pydantic.field_validator("decisions")
    @classmethod
    def _known_decisions(cls, written: Mapping[str, Mapping[str, str]]) -> Mapping[str, Mapping[str, str]]:
        try:
            for decision in _decisions(written):
                check_decision(decision)
        except InvalidInput as error:
            raise ValueError(str(error).rstrip(".")) from error
        return written


def decisions_in(document: Document) -> tuple[Decision, ...]:
    """A team that names its time zone wants times with an offset moved to it."""
    is_zoned = document.calendar.time_zone != Calendar().time_zone
    return (*[Decision(kind="times", subject="all", value="zone")] * is_zoned, *_decisions(document.decisions))


def _decisions(written: Mapping[str, Mapping[str, str]]) -> list[Decision]:
    pairs = ((kind, subject, value) for kind, subjects in written.items() for subject, value in subjects.items())
    return [Decision(kind=kind, subject=subject, value=value, by="the catalog file") for kind, subject, value in pairs]


def read_document(text: str) -> Document:
    try:
        return Document.model_validate(load_yaml(text, "Catalog"))
    except pydantic.ValidationError as error:
        raise _explained(min(error.errors(), key=lambda found: found["type"] != "extra_forbidden")) from error


def load_yaml(text: str, what: str) -> Any:
    """A file that a person wrote, with any mistake in it as one line."""
    if len(text) > MAX_CHARACTERS:
        raise InvalidInput(f"{what}: the file is over {MAX_CHARACTERS:,} characters long. Leave out what is inferred.")
    try:
        return yaml.load(text, _Loader)
    except yaml.MarkedYAMLError as error:
        line = f", line {error.problem_mark.line + 1}" if error.problem_mark else ""
        raise InvalidInput(f"{what}{line}: {error.problem}. Mend the YAML.") from error
    except (yaml.YAMLError, RecursionError) as error:
        raise InvalidInput(f"{what}: this is not YAML that can be read. Save it as plain text.") from error


def given(written: Frozen, *left_out: str) -> dict[str, Any]:
    """Only what the team wrote."""
    return {key: value for key, value in written if key in written.model_fields_set and key not in left_out}


def mistake(place: str, problem: str) -> InvalidInput:
    return InvalidInput(" ".join(f"Catalog, {place}: {problem}".split()))


def unknown(place: str, kind: str, name: str, valid: Iterable[str]) -> InvalidInput:
    nearest = get_close_matches(name, list(valid), n=1, cutoff=0)
    return mistake(place, f'there is no {kind} "{name}".' + "".join(f' The nearest is "{one}".' for one in nearest))


class _Loader(yaml.SafeLoader):
    """Keeps 0100, 2025-01-31 and NO as they were typed, and refuses a key that is written twice."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> Any:
        seen = set()
        for key, _ in node.value:
            if isinstance(key, yaml.ScalarNode) and key.value in seen:
                raise yaml.MarkedYAMLError(problem=f'"{key.value}" is written twice', problem_mark=key.start_mark)
            seen.add(str(key.value))
        return super().construct_mapping(node, deep)

    def resolve(self, kind: Any, value: Any, implicit: Any) -> str:
        tag: str = super().resolve(kind, value, implicit)  # type: ignore[no-untyped-call]
        return self.DEFAULT_SCALAR_TAG if _is_text(tag.rpartition(":")[2], value) else tag


def _is_text(kind: str, typed: str) -> bool:
    if kind == "int":
        return not re.fullmatch(r"0|-?[1-9][0-9]*", typed)
    return kind == "timestamp" or (kind == "bool" and typed.lower() not in ("true", "false"))


def _explained(error: Mapping[str, Any]) -> InvalidInput:
    path = [str(step) for step in error["loc"]]
    if error["type"] == "extra_forbidden":
        return unknown(".".join(path[:-1]) or "top level", "key", path[-1], _keys_at(path[:-1]))
    if path in ([], ["version"]):
        return mistake("version", f"a catalog starts with version: {VERSION}, the only one that this release reads.")
    return mistake(".".join(path), f"{error['msg']}.")


def _keys_at(path: list[str]) -> Iterator[str]:
    sections: dict[str, type[Frozen]] = {
        "calendar": Calendar,
        "rates": Rates,
        "tables": WrittenTable,
        "metrics": WrittenMetric,
        "ledgers": WrittenLedger,
    }
    if path and path[-1].isdecimal():
        return iter(Filter.model_fields)
    if path[2:3] == ["columns"]:
        return iter(WrittenColumn.model_fields)
    return iter((sections[path[0]] if path else Document).model_fields)


def wordings_in(document: Document) -> dict[str, Wording]:
    """Kept with the catalog, so that writing it out again can tell a team's words from inferred ones."""
    wordings = {
        f"metrics.{name}": _wording(None if metric.formula else metric.label, metric.synonyms)
        for name, metric in document.metrics.items()
        if metric
    }
    for name, table in document.tables.items():
        wordings[f"tables.{name}"] = _wording(table.label, table.synonyms)
        wordings |= {f"columns.{name}.{short}": _wording(c.label, c.synonyms) for short, c in table.columns.items()}
    return {place: wording for place, wording in wordings.items() if wording != Wording()}


def _wording(label: str | None, synonyms: tuple[str, ...] | None) -> Wording:
    return Wording(label=label or None, synonyms=synonyms or ())
