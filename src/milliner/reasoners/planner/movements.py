"""Comparisons with a plan, and rankings of or conditions on how far a figure moved."""

from dataclasses import replace

from milliner.reasoners.planner.amounts import amount_term, metric_term
from milliner.reasoners.planner.conditions import plain
from milliner.reasoners.planner.context import Context, Unclear
from milliner.reasoners.planner.terms import Amount, Found, Rule, Term, search, tagged
from milliner.semantic.query import Filter

_MOVED = "(rose|fell|change)"


def _movement(word: Term, context: Context, *, relative: bool) -> Term:
    return amount_term(word.text, Amount("growth" if relative else "change", context.home), "aggregate", "movement")


def _moved(word: Term, context: Context, *, up: bool, size: Term | None = None) -> Term:
    """Keeps the groups that moved one way, by more than `size` if there is one."""
    movement = _movement(word, context, relative=bool(size and size.has("percent")))
    limit = (size.number or 0) if size else 0
    wanted = Filter(field=movement.name, op="gt" if up else "lt", values=(plain(limit if up else -limit),))
    return movement.becomes("having", "movement", filter=wanted)


def _against_plan(found: Found, context: Context) -> list[Term] | None:
    plan, side = found["plan"], found.get("side")
    if not side and (not tagged(found.sentence, "versus", "actual") or search("share of $", found.before)):
        return None
    actual = context.catalog.metrics.get(plan.metric.plans or "") if plan.metric else None
    planned = [m for m in context.catalog.metrics.values() if m.scenario in plan.values and m.plans]
    figures = [term for term in tagged(found.before + found.after, "amount") if not (side and term.has("tally"))]
    if actual is None and len(planned) == 1 and not figures:
        actual = context.catalog.metrics.get(planned[0].plans or "")
    terms = [*([metric_term(actual, context)] if actual else []), plan.becomes("baseline", amount=None)]
    holder = tagged(found.before, "noun", "tally")[-1:]
    if side and holder and not tagged(found.before, "why", "by", "each"):
        moved = _moved(side, context, up=side.has("gt"), size=found.get("size"))
        return [*terms, moved.also("of_tally") if tagged(holder, "tally") and actual else moved]
    return None if found.get("size") else terms


def _furthest_from_plan(found: Found, context: Context) -> list[Term]:
    """ "The region furthest below budget"."""
    word, side, plan = found.all()
    superlative = word.becomes("high" if side.has("gt") else "low")
    return [superlative, _movement(side, context, relative=False), side.becomes("versus"), plan]


def _named_plan(found: Found, _: Context) -> list[Term] | None:
    """In "actual vs budget revenue", the planned figure names the scenario."""
    word, figure = found.all()
    plan = figure.metric
    others = [term for term in tagged(found.before + found.after, "amount") if term.metric]
    if plan is None or not plan.scenario or any(term.metric and term.metric.name != plan.plans for term in others):
        return None
    return [word, figure.becomes("scenario", values=(plan.scenario,))]


def _plan_itself(found: Found, context: Context) -> list[Term]:
    """With nothing to compare, "the budget" is a figure like any other."""
    term = found["plan"]
    plans = [metric for metric in context.catalog.metrics.values() if metric.scenario in term.values]
    if term.metric in plans and term.metric and len(term.text.split()) > 1:
        return [metric_term(term.metric, context).also("figure")]
    options = {metric.label: metric for metric in plans}
    label = context.choose(f"Which {term.text} is meant?", options) if len(options) > 1 else next(iter(options))
    return [metric_term(options[label], context).also("figure")]


def _share_of_plan(found: Found, context: Context) -> list[Term] | None:
    """ "What percentage of the budget have we spent?" divides the actual by its plan."""
    plan = found["plan"].metric
    actual = context.catalog.metrics.get(plan.plans or "") if plan else None
    if actual is None or tagged(found.before + found.after, "amount") or not tagged(found.sentence, "outlay", "actual"):
        return None
    return [metric_term(actual, context), *found.all()]


def _biggest_mover(found: Found, context: Context) -> list[Term] | None:
    word, moved = found["word"], found["moved"]
    if tagged(found.before, "why"):
        return None
    is_rise = moved.has("rose")
    if not moved.has("rose", "fell"):
        ways = {"Largest increases": True, "Largest decreases": False}
        is_rise = ways[context.choose(f'Does "{found.text}" mean up or down?', ways)]
    superlative = word.becomes("high" if is_rise == word.has("high") else "low", *word.tags & {"ranked"})
    movement = _movement(moved, context, relative=moved.has("relative"))
    figures = [term for term in found.all() if term.has("amount")]
    return [superlative, *found.all("number"), movement, *figures]


def _ranked_by_movement(found: Found, context: Context) -> list[Term] | None:
    """ "Top products by revenue growth"."""
    moved = found["moved"]
    if not tagged(found.before, "high", "low", "sort"):
        return None
    return [found["by"], _movement(moved, context, relative=moved.has("relative")), *found.all("figure")]


def _which_moved(found: Found, context: Context) -> list[Term] | None:
    moved, size = found["moved"], found.get("size")
    is_asked = any(term.has("which", "list", "with") for term in found.before) and tagged(found.before, "noun")
    if not is_asked or tagged(found.before, "why", "by", "each", "per") or tagged(found.after[:1], "by"):
        return None
    return [replace(_moved(moved, context, up=moved.has("rose"), size=size), text=found.text)]


def _indefinite(found: Found, _: Context) -> None:
    if not tagged(found.before, "why"):
        raise Unclear(
            f'I cannot tell what counts as "{found.text}". Give a threshold, or ask for the top or bottom few.'
        )


MOVEMENTS: tuple[Rule[Context], ...] = (
    Rule("degree", _indefinite),
    Rule("(versus|gt|lt) figure", _named_plan),
    Rule("high (gt|lt) scenario", _furthest_from_plan),
    Rule("(gt size:(number))? side:(gt|lt)? plan:(scenario)", _against_plan),
    Rule("plan:(scenario)", _plan_itself),
    Rule("share of plan:(figure)", _share_of_plan),
    Rule(f"word:(high|low) number:(number)? amount? moved:({_MOVED}) ((in|of)? amount)?", _biggest_mover),
    Rule(f"moved:({_MOVED}) amount? word:(numerous)", _biggest_mover),
    Rule("by:(by) figure:(amount)? moved:(rose|change)", _ranked_by_movement),
    Rule("moved:(rose|fell) (by? gt size:(number))?", _which_moved),
)
