"""Imports dbt MetricFlow YAML as a catalog file, and lists what could not be carried over."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import yaml
from sqlglot import exp

from milliner.errors import InvalidInput
from milliner.naming import identifier
from milliner.semantic.authoring.expressions import NotCarried, filters_of, formula_of, parse_sql
from milliner.semantic.authoring.model_yaml import is_semantic, metrics_in, parameters_of, semantic_model_of
from milliner.semantic.authoring.semantic_models import SemanticModel, Spec, expression_of, member_of
from milliner.semantic.authoring.writing import document_yaml
from milliner.semantic.catalog import Catalog
from milliner.semantic.inference.profiles import DATES
from milliner.semantic.query import Filter

_DIMENSION = re.compile(r"\{\{\s*Dimension\(\s*['\"](\w+?)__(?:\w+__)?(\w+)['\"][^}]*}}")
_WINDOW = re.compile(r"(\d+) *(d|days?|w|weeks?)")
_DAYS_IN = {"d": 1, "w": 7}


def import_metricflow(folder: str | Path, catalog: Catalog) -> tuple[str, list[str]]:
    """The text of a catalog file for the data that `catalog` describes, and a line for each thing left out."""
    importer = _Importer(catalog)
    documents = list(_documents(Path(folder)))
    nested = list(filter(is_semantic, _listed(documents, "models")))
    if not nested and not _listed(documents, "semantic_models"):
        raise InvalidInput(f"{folder} holds no MetricFlow semantic models. Name the folder with their YAML files.")
    importer.add_models(_listed(documents, "semantic_models"), nested)
    importer.add_metrics(
        [*(metric for model in nested for metric in metrics_in(model)), *_listed(documents, "metrics")]
    )
    saved = [
        f"Saved query {spec.get('name')}: a catalog holds no queries." for spec in _listed(documents, "saved_queries")
    ]
    text = document_yaml({"tables": importer.tables, "joins": importer.joins, "metrics": importer.metrics})
    return text, importer.not_carried + saved


def _documents(folder: Path) -> Iterator[Spec]:
    for path in sorted([*folder.rglob("*.yml"), *folder.rglob("*.yaml")]):
        try:
            yield from (found for found in yaml.safe_load_all(path.read_bytes()) if isinstance(found, dict))
        except (OSError, yaml.YAMLError) as error:
            raise InvalidInput(f"{path.name} could not be read as YAML: {' '.join(str(error).split())}") from error


def _listed(documents: Sequence[Spec], key: str) -> list[Spec]:
    lists = (document[key] for document in documents if isinstance(document.get(key), list))
    return [spec for specs in lists for spec in specs if isinstance(spec, dict)]


def _dumped(filters: Sequence[Filter]) -> list[dict[str, Any]]:
    return [wanted.model_dump(mode="json", exclude_defaults=True) for wanted in filters]


def _is_enabled(spec: Spec) -> bool:
    return not isinstance(spec.get("config"), dict) or spec["config"].get("enabled") is not False


def _reference(given: str | Spec) -> Spec:
    return {"name": given} if isinstance(given, str) else given


class _Importer:
    def __init__(self, catalog: Catalog) -> None:
        self.tables: dict[str, dict[str, Any]] = {}
        self.joins: dict[str, str] = {}
        self.metrics: dict[str, dict[str, Any]] = {}
        self.not_carried: list[str] = []
        self._catalog = catalog
        self._models: list[SemanticModel] = []
        self._specs: dict[str, Spec] = {}
        self._tried: set[str] = set()

    def add_models(self, standalone: Sequence[Spec], nested: Sequence[Spec]) -> None:
        for spec in (*standalone, *nested):
            with self._carrying(f"Model {spec.get('name')}"):
                restated = semantic_model_of(spec) if spec in nested else spec
                self._models.append(SemanticModel.of(restated, self._catalog))
        for model in self._models:
            for part in model.parts("dimensions"):
                with self._carrying(f"Dimension {model.spec['name']}.{part.get('name')}"):
                    self._add_dimension(model, part)
            for part in model.parts("entities"):
                with self._carrying(f"Entity {model.spec['name']}.{part.get('name')}"):
                    self._add_join(model, part)

    def add_metrics(self, specs: Sequence[Spec]) -> None:
        created = [part["name"] for m in self._models for part in m.parts("measures") if part.get("create_metric")]
        self._specs = {name: {"type": "simple", "type_params": {"measure": name}} for name in created}
        self._specs |= {str(spec.get("name")): spec for spec in specs if _is_enabled(spec)}
        for name in self._specs:
            self._add_metric(name)

    @contextmanager
    def _carrying(self, what: str) -> Iterator[None]:
        try:
            yield
        except NotCarried as reason:
            self.not_carried.append(f"{what}: {reason}.")
        except (KeyError, TypeError, AttributeError, ValueError):
            self.not_carried.append(f"{what}: it is not written as MetricFlow's specification describes.")

    def _add_dimension(self, model: SemanticModel, part: Spec) -> None:
        name, node = identifier(part["name"]), expression_of(part)
        if isinstance(node, exp.Literal):
            return  # it only marks the rows that exist; see `_on_dimension`
        if not isinstance(node, exp.Column):
            self._add_grouping(model, name, part)
            return
        field = self._catalog.fields[model.column_of(part)]
        if part["name"] == model.time:
            if field.type not in DATES:
                raise NotCarried(f"{field.name} holds no dates, so it cannot date the rows")
            self.tables.setdefault(model.table, {})["time"] = field.short
        if name != field.short:
            self._columns(model)[field.short] = {"synonyms": [name.replace("_", " ")]}

    def _add_grouping(self, model: SemanticModel, name: str, part: Spec) -> None:
        if f"{model.table}.{name}" in self._catalog.fields:
            raise NotCarried("a column has the same name")
        grouping = model.grouping(part)
        groups = {member: _dumped(filters) for member, filters in grouping["groups"].items()}
        self._columns(model)[name] = grouping | {"groups": groups}

    def _columns(self, model: SemanticModel) -> dict[str, Any]:
        columns: dict[str, Any] = self.tables.setdefault(model.table, {}).setdefault("columns", {})
        return columns

    def _owners(self, entity: str) -> list[SemanticModel]:
        """The models that an entity identifies, starting with the one that is named after it."""
        owners = [model for model in self._models if model.key and model.key["name"].lower() == entity.lower()]
        return sorted(owners, key=lambda model: model.spec["name"].lower() != entity.lower())

    def _add_join(self, model: SemanticModel, part: Spec) -> None:
        owner = next(iter(self._owners(part["name"])), model)
        if owner is model or owner.key is None:
            return
        many, one = (self._catalog.fields[name] for name in (model.column_of(part), owner.column_of(owner.key)))
        if many.type != one.type:
            raise NotCarried(f"{many.name} holds {many.type} values, but {one.name} holds {one.type} values")
        self.joins[many.name] = one.name

    def _add_metric(self, name: str) -> None:
        if name in self._tried:
            return
        self._tried.add(name)
        spec = self._specs[name]
        with self._carrying(f"Metric {name}"):
            formula, filters = self._definition(name, str(spec["type"]).lower(), parameters_of(spec))
            written = {
                "formula": formula,
                "label": spec.get("label") if spec.get("label") != name else None,
                "filters": _dumped(filters + self._filters(spec)),
            }
            self.metrics[identifier(name)] = {key: value for key, value in written.items() if value}

    def _definition(self, name: str, kind: str, given: Spec) -> tuple[str, list[Filter]]:
        match kind:
            case "simple":
                return self._measure(_reference(given["measure"]))
            case "cumulative":
                return self._cumulative(name, given)
            case "ratio":
                return " / ".join(self._input(_reference(given[side])) for side in ("numerator", "denominator")), []
            case "derived":
                return self._derived(given), []
        raise NotCarried(f"a catalog has no {kind} metrics")

    def _measure(self, reference: Spec) -> tuple[str, list[Filter]]:
        for model in self._models:
            if measure := model.part("measures", reference["name"]):
                formula, filters = model.aggregate(measure)
                return formula, filters + self._filters(reference)
        raise NotCarried(f'no model that was carried over has the measure "{reference["name"]}"')

    def _cumulative(self, name: str, given: Spec) -> tuple[str, list[Filter]]:
        options = {**given, **(given.get("cumulative_type_params") or {})}
        window = _WINDOW.fullmatch(str(options.get("window") or "0 days").lower())
        if options.get("grain_to_date") or not window:
            raise NotCarried("a running total can cover all time, or a number of days or weeks")
        if "input_metric" in given:
            formula, filters = self._input(_reference(given["input_metric"])), list[Filter]()
        else:
            formula, filters = self._measure(_reference(given["measure"]))
        days = int(window[1]) * _DAYS_IN[window[2][0]]
        return f"cumulative({formula}, {days})" if days else f"cumulative({formula})", filters

    def _derived(self, given: Spec) -> str:
        references = map(_reference, given["metrics"])
        inputs = {str(one.get("alias") or one["name"]).lower(): self._input(one) for one in references}
        return formula_of(parse_sql(given["expr"]), lambda column: inputs[column.name.lower()])

    def _input(self, reference: Spec) -> str:
        name = reference["name"]
        if reference.get("offset_window") or reference.get("offset_to_grain"):
            raise NotCarried("it shifts a metric in time; ask for a comparison with the prior period instead")
        if name in self._specs:
            self._add_metric(name)
        if identifier(name) not in self.metrics:
            raise NotCarried(f'it uses "{name}", which was not carried over')
        if filters := self._filters(reference):
            part = identifier(f"{name} {reference.get('alias') or f'part {len(self.metrics)}'}")
            self.metrics[part] = {"formula": identifier(name), "filters": _dumped(filters)}
            return part
        return identifier(name)

    def _filters(self, spec: Spec) -> list[Filter]:
        written = spec.get("filter") or []
        texts = [_DIMENSION.sub(r"\1.\2", text) for text in ([written] if isinstance(written, str) else written)]
        if any("{{" in text for text in texts):
            raise NotCarried("its filter is on something other than a Dimension")
        return [self._in_catalog(found) for text in texts for found in filters_of(parse_sql(text), exp.Column.sql)]

    def _in_catalog(self, found: Filter) -> Filter:
        """The filter on `entity.dimension`, moved to the catalog's field."""
        entity, _, name = found.field.partition(".")
        keyless = [model for model in self._models if model.spec.get("primary_entity") == entity]
        for model in (*self._owners(entity), *keyless):
            if dimension := model.part("dimensions", name):
                return self._on_dimension(found, model, dimension)
        raise NotCarried(f'no model that was carried over has the dimension "{entity}__{name}"')

    def _on_dimension(self, found: Filter, model: SemanticModel, dimension: Spec) -> Filter:
        node, grouped = expression_of(dimension), identifier(dimension["name"])
        if isinstance(node, exp.Literal) and model.key and (found.op, *map(str, found.values)) == ("is", node.name):
            return Filter(field=model.column_of(model.key), op="not_blank")
        if "groups" in self.tables.get(model.table, {}).get("columns", {}).get(grouped, {}):
            members = tuple(member_of(exp.convert(value)) for value in found.values)
            return Filter(field=f"{model.table}.{grouped}", op=found.op, values=members)
        return found.model_copy(update={"field": model.column_of(dimension)})
