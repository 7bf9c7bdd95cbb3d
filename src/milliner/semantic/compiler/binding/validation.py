"""What a query must be like before any of its names is looked up."""

import keyword
import re
from collections.abc import Sequence
from decimal import Decimal

from milliner.semantic.catalog import Metric
from milliner.semantic.compiler.binding.names import NameResolver
from milliner.semantic.compiler.refusals import ASK, NAMES, NO_SQL, QueryRefused
from milliner.semantic.formulas import MAX_LENGTH
from milliner.semantic.query import Computed, Query, column_name

MAX_ITEMS = 60
"""Of each kind in one query: metrics, dimensions, filters and so on."""
MAX_STAGES = 8
MAX_LABEL = 60
MAX_EXPANDED = 2000
WORD = re.compile(r"[^\W\d]\w*")


def check_form(query: Query, names: NameResolver) -> None:
    filters = list(query.every_filter())
    lists = [
        items
        for part in query.selections
        for items in (part.metrics, part.dimensions, part.has, part.order, part.union)
    ]
    if any(len(items) > MAX_ITEMS for items in (*lists, filters, query.define, *(join.many for join in query.joins))):
        raise QueryRefused(ASK, f"A query may have at most {MAX_ITEMS} each of metrics, dimensions and filters.")
    if max(len(query.stages), len(query.joins)) > MAX_STAGES:
        raise QueryRefused(ASK, f"A query may have at most {MAX_STAGES} stages and {MAX_STAGES} joins.")
    texts = [
        text
        for part in query.selections
        for text in (*part.metrics, *part.dimensions, *(o.by for o in part.order), part.period)
    ]
    texts += [query.compare, *(text for computed in query.define for text in (computed.formula, computed.period))]
    texts += [str(part) for wanted in filters for part in (wanted.field, wanted.than, wanted.among, *wanted.values)]
    if any(len(text) > MAX_LENGTH for text in texts if text):
        raise QueryRefused(ASK, f"A name, formula or value may be at most {MAX_LENGTH:,} characters long.")
    _check_names([*(computed.name for computed in query.define), *(stage.name for stage in query.stages)], names)
    _check_order(query.define)
    for computed in (computed for computed in query.define if computed.label):
        _check_label(computed, query, names)


def what_ifs(query: Query) -> set[str]:
    """The definitions and stages that rest on a number which the user gave."""
    uses = {computed.name: _words(computed) for computed in query.define}
    uses |= {stage.name: set(WORD.findall(stage.model_dump_json(exclude_defaults=True))) for stage in query.stages}
    found = {computed.name for computed in query.define if computed.what_if}
    while more := {name for name, words in uses.items() if words & found} - found:
        found |= more
    return found


def _check_names(given: Sequence[str], names: NameResolver) -> None:
    for name in given:
        if not name.isidentifier() or keyword.iskeyword(name) or len(name) > MAX_LABEL:
            raise QueryRefused(NAMES, f'"{name[:MAX_LABEL]}" cannot be a name. Use letters, digits and _.')
        if given.count(name) > 1 or names.is_taken(name):
            raise QueryRefused(NAMES, f'"{name}" is already a name, here or in the data. Give yours another.')


def _check_order(definitions: Sequence[Computed]) -> None:
    """Each uses only earlier ones, so none is defined by itself."""
    sizes: dict[str, int] = {}
    for place, computed in enumerate(definitions):
        words = _words(computed)
        if later := [other.name for other in definitions[place:] if other.name in words]:
            raise QueryRefused(NAMES, f'"{computed.name}" uses "{later[0]}", which must be defined before it.')
        if not computed.formula and not computed.filters:
            raise QueryRefused(NAMES, f'"{computed.name}" needs a formula or filters.')
        sizes[computed.name] = 1 + sum(sizes.get(word, 0) for word in WORD.findall(_written(computed)))
        if sizes[computed.name] > MAX_EXPANDED:
            raise QueryRefused(NAMES, f'"{computed.name}" is made of too many definitions. Simplify it.')


def _check_label(computed: Computed, query: Query, names: NameResolver) -> None:
    """Rule: model-never-writes-sql. A label holds no figure, and never passes one thing off as another."""
    label = str(computed.label)
    if len(label) > MAX_LABEL or not label.isprintable():
        raise QueryRefused(NAMES, f"A label is one line of at most {MAX_LABEL} characters.")
    if (metric := names.metric(label)) and not _restates(computed, metric, query):
        raise QueryRefused(NAMES, f'"{label}" is what the data calls {metric.name}. Use that, or another label.')
    rest = query.model_dump_json(exclude={"define": {"__all__": {"label", "name"}}})
    factors = (Decimal(number) for number in re.findall(r"\d*\.\d+", rest))
    rest += " ".join(f"{percent:f}" for factor in factors for percent in (factor * 100, abs(factor - 1) * 100))
    if invented := [digits for digits in re.findall(r"\d+", label) if digits not in rest]:
        raise QueryRefused(NO_SQL, f"A label can hold only numbers that the query uses, and {invented[0]} is not one.")


def _restates(computed: Computed, metric: Metric, query: Query) -> bool:
    """It is that very metric written out, or counts the same things as the lines of a stage."""
    own, *same = (re.sub(r"\s|\b[^\W\d]\w*\.", "", t) for t in (computed.formula or "", metric.name, metric.formula))
    whole = (s for s in query.stages if len(s.dimensions) == 1 and not (s.filters or s.having or s.has or s.limit))
    same += (f"count({s.name})" for s in whole if same[1] == f"distinct({column_name(s.dimensions[0])})")
    return own in same[: 1 if metric.filters else None] and not (computed.filters or computed.period or computed.time)


def _words(computed: Computed) -> set[str]:
    return set(WORD.findall(_written(computed)))


def _written(computed: Computed) -> str:
    """The names that it uses. A stage's column is the stage's name, not that of a definition."""
    filters = Query(filters=computed.filters).every_filter()
    texts = [computed.formula, computed.time, *(text for f in filters for text in (f.field, f.than, f.among))]
    return re.sub(r"\.\w+|\w+\(", " ", " ".join(filter(None, texts)))
