"""Writes a catalog as short, commented YAML for a team to review, and gives the schema of that file."""

import math
from collections.abc import Iterable, Mapping
from typing import Any

import yaml

from milliner.books.model import LedgerMapping
from milliner.decisions import Decision
from milliner.naming import identifier, label_of
from milliner.semantic.authoring.document import VERSION, Document
from milliner.semantic.catalog import Catalog, Entity, Field, Metric, Role, Wording
from milliner.semantic.inference.profiles import NUMBERS

SCHEMA_FILE = "catalog.schema.json"

_PREAMBLE = f"""\
# yaml-language-server: $schema={SCHEMA_FILE}
# What is written here outranks what is inferred. Leave a thing out to have it inferred; write null to switch it off.
"""
_COMMENTS = {
    "calendar": "The month in which the fiscal year starts. Add weeks: 4-4-5 or a time_zone if you use them.",
    "tables": "What dates each table's rows, how old the latest may be, and numbers that are not to be added up.",
    "joins": "Lookups, from many rows to one. Each is checked against the data whenever it is read.",
    "metrics": "Check each formula. An assumption is shown with every answer until you set it to null.",
    "rates": "An amount times the rate is that amount in the currency that `to` names.",
    "ledgers": "The accounts of each line: codes, names, types, or ranges such as 4000..4999.",
}


def catalog_yaml(catalog: Catalog) -> str:
    """Only what is worth reviewing; building a catalog from it, on the same data, changes nothing."""
    rows = {name: _table(entity, catalog) for name, entity in catalog.entities.items()}
    mappings = catalog.books.mappings if catalog.books else {}
    return document_yaml(
        {
            "calendar": {"year_starts": 1} | catalog.calendar.model_dump(exclude_defaults=True),
            "tables": {name: table for name, table in rows.items() if table},
            "joins": {join.many: join.one for join in catalog.joins},
            "metrics": _filled(**{metric.name: _metric(metric, catalog) for metric in catalog.metrics.values()}),
            "rates": catalog.rates.model_dump(exclude_none=True) if catalog.rates else {},
            "ledgers": {identifier(table): _ledger(mapping) for table, mapping in mappings.items()},
        }
    )


def document_yaml(sections: Mapping[str, Mapping[str, Any]]) -> str:
    parts = [f"# {_COMMENTS[name]}\n{_dump({name: section})}" for name, section in sections.items() if section]
    return "\n".join([f"{_PREAMBLE}version: {VERSION}\n", *parts])


def decisions_yaml(decisions: Iterable[Decision]) -> str:
    """A section to follow the others."""
    by_kind: dict[str, dict[str, str]] = {}
    for decision in decisions:
        by_kind.setdefault(decision.kind, {})[decision.subject] = decision.value
    return f"\n# What has been decided about the data.\n{_dump({'decisions': by_kind})}" if by_kind else ""


def catalog_schema() -> dict[str, Any]:
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **Document.model_json_schema()}


class _Dumper(yaml.SafeDumper):
    """Lists of plain values go on one line."""

    def represent_sequence(self, tag: str, sequence: Any, flow_style: bool | None = None) -> yaml.SequenceNode:
        node = super().represent_sequence(tag, sequence, all(not isinstance(item, dict) for item in sequence))
        for item in node.value:
            item.flow_style = True
        return node

    def ignore_aliases(self, data: Any) -> bool:
        return True


def _dump(section: Mapping[str, Any]) -> str:
    return yaml.dump(section, Dumper=_Dumper, sort_keys=False, allow_unicode=True, width=math.inf)


def _filled(**entries: Any) -> dict[str, Any]:
    return {key: value for key, value in entries.items() if value}


def _within(table: str, name: str | None) -> str | None:
    return name and name.removeprefix(f"{table}.")


def _table(entity: Entity, catalog: Catalog) -> dict[str, Any]:
    fields = [field for field in catalog.fields_of(entity.name) if not _is_worked_out(field, catalog)]
    columns = {field.short: _wording(f"columns.{field.name}", catalog) | _column(field) for field in fields}
    if catalog.books and catalog.books.role_of(entity.name):
        return _wording(f"tables.{entity.name}", catalog) | _filled(columns=_filled(**columns))
    return _wording(f"tables.{entity.name}", catalog) | _filled(
        time=_within(entity.name, entity.time),
        fresh_within_days=entity.fresh_within_days,
        currency=_within(entity.name, entity.currency),
        scenario=entity.scenario,
        scenario_field=_within(entity.name, entity.scenario_field),
        columns=_filled(**columns),
    )


def _column(field: Field) -> dict[str, Any]:
    return _filled(
        role=field.role.value if field.type in NUMBERS and field.role == Role.CATEGORY else None,
        scale=field.scale if field.scale != 1 else None,
        secret=field.secret,
        groups=field.model_dump(mode="json", exclude_defaults=True)["groups"] if field.groups else None,
        otherwise=field.otherwise,
    )


def _is_worked_out(field: Field, catalog: Catalog) -> bool:
    return (
        catalog.books is not None
        and field.short == "line"
        and bool(field.groups)
        and field.table in map(identifier, catalog.books.mappings)
    )


def _is_worth_reviewing(metric: Metric, catalog: Catalog) -> bool:
    """Not a count of rows, nor what follows from a ledger's mapping, which is reviewed in its place."""
    is_of_books = (
        catalog.books is not None and metric.concept is not None and all(map(catalog.books.role_of, metric.tables))
    )
    return not metric.formula.startswith("count(") and not is_of_books


def _wording(place: str, catalog: Catalog) -> dict[str, Any]:
    written = catalog.wordings.get(place, Wording())
    return _filled(label=written.label, synonyms=list(written.synonyms))


def _metric(metric: Metric, catalog: Catalog) -> dict[str, Any]:
    definition = _definition(metric) if _is_worth_reviewing(metric, catalog) else {}
    return definition | _wording(f"metrics.{metric.name}", catalog)


def _definition(metric: Metric) -> dict[str, Any]:
    return _filled(
        formula=metric.formula,
        label=metric.label if metric.label != label_of(metric.name) else None,
        filters=[wanted.model_dump(mode="json", exclude_defaults=True) for wanted in metric.filters],
        unit=metric.unit.kind if metric.unit.kind != "number" else None,
        polarity=metric.polarity if metric.polarity != "neutral" else None,
        concept=metric.concept if metric.concept != metric.name else None,
        scenario=metric.scenario,
        plans=metric.plans,
        assumption=metric.assumption,
    )


def _ledger(mapping: LedgerMapping) -> dict[str, Any]:
    return _filled(
        **{
            key: name and identifier(name)
            for key in ("account", "debit", "credit", "amount")
            for name in [getattr(mapping, key)]
        },
        positive=mapping.positive if mapping.amount else None,
        holds=mapping.holds,
        lines={line: list(accounts) for line, accounts in mapping.lines.items()},
    )
