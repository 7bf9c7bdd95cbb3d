"""dbt's current spec nests semantics in each model and has no measures. This restates it in the standalone form."""

from collections.abc import Iterator
from typing import Any

from milliner.semantic.authoring.semantic_models import Spec

_MEASURE_KEYS = ("name", "agg", "expr", "agg_time_dimension")


def is_semantic(model: Spec) -> bool:
    switch = model.get("semantic_model")
    return bool(switch.get("enabled", True) if isinstance(switch, dict) else switch)


def semantic_model_of(model: Spec) -> Spec:
    derived = _setting(model, "derived_semantics") or {}
    return {
        "name": _own_settings(model).get("name") or model["name"],
        "model": model["name"],
        "primary_entity": _setting(model, "primary_entity"),
        "defaults": {"agg_time_dimension": _setting(model, "agg_time_dimension")},
        "entities": [*_on_columns(model, "entity"), *(derived.get("entities") or ())],
        "dimensions": [*_on_columns(model, "dimension"), *(derived.get("dimensions") or ())],
        "measures": [_measure(metric) for metric in metrics_in(model) if "agg" in metric and "name" in metric],
    }


def metrics_in(model: Spec) -> list[Spec]:
    return [metric for metric in _setting(model, "metrics") or () if isinstance(metric, dict)]


def parameters_of(metric: Spec) -> Spec:
    """What the standalone form keeps under `type_params`."""
    if "type_params" in metric:
        return dict(metric["type_params"])
    return {**metric, "measure": metric.get("name"), "metrics": metric.get("input_metrics")}


def _on_columns(model: Spec, kind: str) -> Iterator[Spec]:
    """`entity: primary` is short for `entity: {type: primary}`."""
    for column in model.get("columns") or ():
        if given := column.get(kind):
            part = given if isinstance(given, dict) else {"type": given}
            yield {"name": column["name"], "expr": '"{}"'.format(column["name"].replace('"', '""')), **part}


def _measure(metric: Spec) -> Spec:
    measure = {key: metric[key] for key in _MEASURE_KEYS if key in metric}
    if balance := metric.get("non_additive_dimension"):
        renamed = {"window_choice": balance.get("window_agg", "min"), "window_groupings": balance.get("group_by")}
        measure["non_additive_dimension"] = renamed | balance
    return measure


def _setting(model: Spec, key: str) -> Any:
    return model.get(key) or _own_settings(model).get(key)


def _own_settings(model: Spec) -> Spec:
    return model["semantic_model"] if isinstance(model["semantic_model"], dict) else {}
