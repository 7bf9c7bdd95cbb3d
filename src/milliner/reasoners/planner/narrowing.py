"""Rules out meanings of a word by the words beside it, before any table has been chosen."""

from collections.abc import Sequence
from dataclasses import replace

from milliner.notes import basis
from milliner.reasoners.planner.conditions import condition
from milliner.reasoners.planner.context import Context
from milliner.reasoners.planner.lexicon import SHORTENED
from milliner.reasoners.planner.terms import Found, Rule, Sense, Term, tagged
from milliner.semantic.catalog import Role

_BESIDE_A_NUMBER = (
    "gt",
    "gte",
    "lt",
    "lte",
    "between",
    "and",
    "or_more",
    "or_less",
    "high",
    "low",
    "latest",
    "earliest",
)
_WITH_A_FIGURE_OF_THEIR_OWN = ("avg", "median", "high", "low", "sort", "gt", "gte", "lt", "lte", "between", "distinct")


def _keep(term: Term, senses: Sequence[Sense], *dropped: str) -> Term:
    return replace(term, senses=tuple(senses), tags=term.tags.difference(dropped))


def _fields(term: Term) -> set[str]:
    return {sense.field.name for sense in term.senses if sense.field}


def _as_value(term: Term, fields: set[str]) -> Term | None:
    senses = [sense for sense in term.senses if sense.values and sense.field and sense.field.name in fields]
    return _keep(term, senses, "name", "plural", "period", "number") if senses else None


def _value_of_field(found: Found, _: Context) -> list[Term] | None:
    """In "city London" and "London city", each word narrows the other."""
    name, value = found["name"], found["value"]
    named = {sense.field.name for sense in name.senses if sense.field and not sense.values}
    narrowed = _as_value(value, named)
    if narrowed is None or (value.has("period", "number") and found.follows("by", "each", "per")):
        return None
    described = found.after[0].tables_named if found.after and found.all()[-1] is value else set()
    if described and described.isdisjoint(sense.table for sense in narrowed.senses):
        return None  # in "names of rock tracks", the names are the tracks'
    kept = [sense for sense in name.senses if sense.field and sense.field.name in _fields(narrowed)]
    field = _keep(name, [sense for sense in kept if not sense.values], "value").also("name")
    return [field if term is name else narrowed.also("named") if term is value else term for term in found.all()]


def _values_of_one_field(found: Found, _: Context) -> list[Term] | None:
    shared = set.intersection(*(_fields(term) for term in tagged(found.all(), "value")))
    return [_as_value(term, shared) or term for term in found.all()] if shared else None


def _date_of_verb(found: Found, _: Context) -> list[Term] | None:
    """In "hired in 2020", the verb names the date."""
    verb, *rest = found.all()
    dates = [s for s in verb.senses if s.field and (s.field.role is Role.TIME or s.field.grain == "year")]
    return [_keep(verb, dates).also("name"), *rest] if dates else None


def _only_a_verb(found: Found, context: Context) -> list[Term] | None:
    """A verb that named no field may still say that something happened: "shipped" orders have a shipped date."""
    verb = found["verb"]
    if verb.has("name"):
        return None
    dates = [sense.field for sense in verb.senses if sense.field and sense.field.role is Role.TIME]
    named = {name for term in tagged(found.before + found.after, "name") for name in _fields(term)}
    if named & _fields(verb):  # "directors who directed"
        return [_keep(verb, ()).also("link")]
    if len(dates) != 1 or not dates[0].blanks or verb.has("link", "trade") or not verb.text.endswith("ed"):
        return [_keep(verb, ())]
    context.assumptions.append(basis("reading", f'"{verb.text}" was read as having a {dates[0].label.lower()}.'))
    return [condition(verb.text, dates[0], "not_blank")]


def _value_or_other(found: Found, context: Context) -> list[Term]:
    term = found["term"]
    if _is_value(term, found, context):
        return [_as_value(term, _fields(term)) or term]
    return [_keep(term, [sense for sense in term.senses if not sense.values], "value")]


def _is_value(term: Term, found: Found, context: Context) -> bool:
    if term.has("period"):
        return not any(entity.time for entity in context.catalog.entities.values())
    if term.has("number"):
        return not tagged(found.before[-1:] + found.after[:1], *_BESIDE_A_NUMBER)
    names = [sense for sense in term.senses if not sense.values]
    if any(sense.metric and sense.metric.filters and sense.stretch < SHORTENED for sense in names):
        return False  # a report's line that the catalog has made a metric of
    after_a_metric = any(sense.metric for earlier in found.before for sense in earlier.senses)
    return all(sense.stretch >= SHORTENED for sense in names) or (after_a_metric and found.follows("in", "of", "not"))


def _not_vague(found: Found, _: Context) -> list[Term] | None:
    name = found["name"]
    is_figure = any(sense.metric for sense in name.senses) and not any(sense.entity for sense in name.senses)
    return [name] if is_figure else None


def _plan_as_baseline(found: Found, _: Context) -> list[Term] | None:
    """In "revenue vs budget", the budget's table must not draw "revenue" to itself."""
    is_compared = tagged(found.before + found.after, "versus", "actual") or found.follows("gt", "lt")
    return [_keep(found["plan"], ())] if is_compared else None


def _variance_to_plan(found: Found, context: Context) -> list[Term] | None:
    """A bare "variance" is against the plan, and is worked out anew even where a column holds it."""
    word, others = found["word"], found.before + found.after
    plans = {metric.scenario for metric in context.catalog.metrics.values() if metric.scenario and metric.plans}
    is_against_more = tagged(others, "prior_year", "prior_period", "stepwise") or tagged(others, "period")[1:]
    if len(plans) != 1 or is_against_more:
        if found.follows("high", "low", "by") and not word.senses:
            return [word.becomes("change"), word]
        return [_keep(word, word.senses, "versus")] if word.senses else None
    plan = [] if tagged(others, "scenario") else [Term(word.text, frozenset({"scenario"}), values=tuple(plans))]
    ranked = [word.becomes("change", senses=())] if tagged(found.before, "high", "low", "sort") else []
    return [*ranked, _keep(word, (), "name", "plural"), *plan]


def _only_a_word(found: Found, _: Context) -> list[Term]:
    *before, word = found.all()
    return [*before, _keep(word, (), "name", "plural")]


def _verb_after_noun(found: Found, context: Context) -> list[Term] | None:
    """A column may be called "make", but not in "how many did each dealer make"."""
    return _only_a_word(found, context) if found.all()[-1].has("name") else None


def _worth(found: Found, _: Context) -> list[Term] | None:
    """ "The value of orders" is not their number. Beside any other figure, the word adds nothing."""
    others = found.before + found.after
    metrics = [sense.metric for term in others for sense in term.senses if sense.metric]
    is_of_things = metrics or any(term.tables_named for term in others)
    is_of_documents = is_of_things and all(metric.formula.startswith(("count(", "distinct(")) for metric in metrics)
    if found["word"].senses:
        return None
    is_asked = is_of_documents and not tagged(others, *_WITH_A_FIGURE_OF_THEIR_OWN) and not found.follows("by")
    return [found["word"].becomes("worth")] if is_asked else []


NARROWING: tuple[Rule[Context], ...] = (
    Rule("word:(worth)", _worth),
    Rule("word:(variance)", _variance_to_plan),
    Rule("plan:(scenario)", _plan_as_baseline),
    Rule("(earliest|latest)(?!and|comma)", _only_a_word),
    Rule("(high|low|avg)(?=name)", _only_a_word),
    Rule("name link", _verb_after_noun),
    Rule("name:(name) vague", _not_vague),
    Rule("vague of name:(name)", _not_vague),
    Rule("name:(name|hint) (equal|link|in|of|to|by|not|both)* value:(value)", _value_of_field),
    Rule("value:(value) name:(name)", _value_of_field),
    Rule("term:(value)", _value_or_other),
    Rule("value ((comma|and|or|versus|with|to)+ in? value)+", _values_of_one_field),
    Rule("(latest|earliest) hint", lambda found, _: found.all()[::-1]),
    Rule("hint (in|not|of|by|each|per)* (period|unit|latest|earliest)", _date_of_verb),
    Rule("verb:(hint)", _only_a_verb),
)
