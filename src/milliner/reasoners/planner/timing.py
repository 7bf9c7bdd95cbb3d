"""Works out the period, the grain, and what the period is compared with."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from milliner.reasoners.planner.context import Context, Unclear
from milliner.reasoners.planner.terms import Found, Rule, Term, tagged, text_of
from milliner.reasoners.planner.tokens import phrase_of, tokenise
from milliner.semantic.calendars import Period
from milliner.semantic.periods import parse_period
from milliner.semantic.query import Filter
from milliner.sources.tables import Grain

FINEST_FIRST: tuple[Grain, ...] = ("day", "week", "month", "quarter", "year")
COMPARING = ("versus", "rose", "fell", "change", "movement", "why", "difference", "stepwise")
PRIOR_PERIOD, PRIOR_YEAR = "prior_period", "prior_year"
_RELATIVE = frozenset({"last", "this", "next", "ytd", "qtd", "mtd", "date"})
_USUAL_PERIODS = ("last month", "last quarter", "year to date", "last year")


@dataclass(frozen=True)
class Timing:
    period: str | None = None
    time: str | None = None
    grain: Grain | None = None
    compare: str | None = None
    filters: tuple[Filter, ...] = ()


def _period_term(text: str, context: Context) -> Term | None:
    period = parse_period(text, context.today, context.catalog.calendar)
    return Term(text, frozenset({"period"}), period=period) if period else None


def _own_year(found: Found, context: Context) -> list[Term] | None:
    """In "March vs April 2024" and "March 2024 vs April", both months are of 2024."""
    first, *between, last = found.all()
    if dated := _in_year_of(last, first, (0, -1), context):
        return [dated, *between, last]
    dated = _in_year_of(first, last, (0, -1, 1), context)
    return [first, *between, dated] if dated else None


def _in_year_of(given: Term, bare: Term, steps: Sequence[int], context: Context) -> Term | None:
    """Or some steps from that year, if only that makes them neighbours: "December 2024 vs January"."""
    known = given.period
    has_year = any(len(token.word) >= len("2000") and token.word[-4:].isdecimal() for token in tokenise(given.text))
    if known is None or not has_year or known.grain == "year" or given.has("prior_year"):
        return None
    if not _RELATIVE.isdisjoint(phrase_of(bare.text)):
        return None
    year = known.start.year if known.grain in ("day", "month") else context.catalog.calendar.fiscal_year(known.start)
    terms = [_period_term(f"{bare.text} {year + step}", context) for step in steps]
    periods = {term.period: term for term in terms if term and term.period}
    neighbours = (term for period, term in periods.items() if known.end == period.start or period.end == known.start)
    return None if known in periods else next(neighbours, terms[0])


def _ends_of_a_change(found: Found, context: Context) -> list[Term] | None:
    """After "change", "from 2016 to 2017" names two periods rather than one long one."""
    text, others = found["range"].text, found.before + found.after
    if not tagged(others, *set(COMPARING) - {"versus"}) or tagged(others, "period", "unit", "periodic", "trend"):
        return None
    tokens = tokenise(text)
    for joint in (token for token in tokens[1:-1] if token.word in ("to", "and")):
        opening = tokens[1].start if tokens[0].word in ("from", "between") else 0
        ends = [_period_term(part.strip(), context) for part in (text[opening : joint.start], text[joint.end :])]
        if ends[0] and ends[1]:
            return [ends[0], ends[1]]
    return None


def _unit_before(found: Found, _: Context) -> list[Term]:
    """ "The month before"."""
    return [Term(found.text, frozenset({PRIOR_PERIOD}), grain=found["unit"].grain)]


def _dated_by(found: Found, _: Context) -> list[Term] | None:
    """In "shipped in March", the date field only says which date the period is of."""
    date, *rest = found.all()
    if found.follows("by", "each", "per", "which", "list", "high", "low", "latest", "earliest") or not found.before:
        return None
    return [date.becomes("dated_by"), *rest]


def _left_out(found: Found, _: Context) -> list[Term]:
    denied = [] if found["not"].has("aside") else ["denied"]
    return [term.becomes("left_out", *denied) for term in tagged(found.all(), "period")]


PERIODS: tuple[Rule[Context], ...] = (
    Rule("range:(period)", _ends_of_a_change),
    Rule("first:(period) .{0,2}? last:(period)", _own_year),
    Rule("unit:(unit) before(?!number|period)", _unit_before),
    Rule("time (in|of|not|equal|link)* period", _dated_by),
    Rule("(?!none) not:(not) in? period ((and|or|comma)+ period)*", _left_out),
)


def read_timing(terms: Sequence[Term], context: Context) -> Timing:
    periods = [term for term in tagged(terms, "period") if term.period]
    _refuse_the_future(periods, context)
    time, grain = _time(terms), _grain(terms)
    timing = Timing(time=time, grain=grain, filters=_exclusions(terms, time, context))
    if compare := _named_baseline(terms, periods):
        periods = [term for term in periods if not term.has(PRIOR_YEAR)]
        timing = replace(timing, compare=compare)
    if len(periods) > 1:
        return _several_periods(periods, terms, timing, context)
    if periods and (yearly := _in_every_year(periods[0], timing, context)):
        return yearly
    timing = replace(timing, period=periods[0].text if periods else None)
    return _with_comparison(timing, periods, terms, context)


def _in_every_year(term: Term, timing: Timing, context: Context) -> Timing | None:
    """ "Q4 sales by year" is of each year's Q4."""
    if timing.grain != "year" or term.period is None or term.period.grain in ("year", None):
        return None
    date = context.catalog.fields[_date_field(timing.time, context)]
    years = range(date.first.year, date.last.year + 2) if date.first and date.last else ()
    periods = [own.period for year in years if (own := _period_term(f"{term.text} {year}", context)) and own.period]
    labels = tuple(p.label for p in periods if date.first and date.last and date.first < p.end and p.start <= date.last)
    if not labels or timing.compare:
        raise Unclear(f'"{term.text}" is shorter than a year, so I cannot show it by year. Name the periods.')
    return replace(timing, filters=(*timing.filters, Filter(field=date.name, values=labels)))


def _refuse_the_future(periods: Sequence[Term], context: Context) -> None:
    latest = max((field.last for field in context.catalog.fields.values() if field.last), default=context.today)
    for term in periods:
        if term.period and term.period.start > max(latest, context.today):
            raise Unclear(f"{term.period.label} has not begun, and I do not predict. {context.session()}")


def _time(terms: Sequence[Term]) -> str | None:
    named = tagged(terms, "dated_by") or tagged(tagged(terms, "time"), "group")
    names = {term.field.name for term in named if term.field}
    if len(names) > 1 or (len(named) > 1 and len(tagged(terms, "period")) > 1):
        raise Unclear(f'I can use one date at a time, but the question has "{text_of(named)}".')
    return next(iter(names), None)


def _grain(terms: Sequence[Term]) -> Grain | None:
    grains = {term.grain for term in tagged(terms, "unit", "periodic", "averaged") if term.grain}
    if not grains and not tagged(terms, "period", "movement"):
        grains = {term.grain for term in tagged(terms, "stepwise") if term.grain}
        grains |= {"year"} if tagged(terms, PRIOR_YEAR) and not tagged(terms, "why") else set()
    if not grains and tagged(tagged(terms, "time"), "group"):
        return "day"
    usual: Grain | None = "month" if tagged(terms, "trend") else None
    return next((grain for grain in FINEST_FIRST if grain in grains), usual)


def _date_field(time: str | None, context: Context) -> str:
    name = time or context.catalog.entities[context.home].time
    if name is None:
        raise Unclear(f"The {context.catalog.entities[context.home].label} have no date. {context.session()}")
    return name


def _in_year(term: Term, years: Sequence[str], context: Context) -> str:
    """In "2024 excluding December", December is of 2024."""
    dated = _period_term(f"{term.text} {years[0]}", context) if years else None
    return (dated or term).text


def _exclusions(terms: Sequence[Term], time: str | None, context: Context) -> tuple[Filter, ...]:
    years = [term.period.label for term in tagged(terms, "period") if term.period and term.period.grain == "year"]
    values = tuple(_in_year(term, years, context) for term in tagged(terms, "left_out"))
    return (Filter(field=_date_field(time, context), op="is_not", values=values),) if values else ()


def _named_baseline(terms: Sequence[Term], periods: Sequence[Term]) -> str | None:
    """ "Prior year" is a baseline beside another period, and a period of its own without one."""
    has_own_period = any(not term.has(PRIOR_YEAR) for term in periods)
    years = [t for t in tagged(terms, PRIOR_YEAR) if not t.has("period") or has_own_period or tagged(terms, "versus")]
    baselines = {str(term.values[0]) for term in tagged(terms, "baseline")}
    baselines |= {PRIOR_YEAR} if years else set()
    baselines |= {PRIOR_PERIOD} if tagged(terms, PRIOR_PERIOD) else set()
    if len(baselines) > 1:
        raise Unclear("I can compare with one thing at a time. Ask for each comparison on its own.")
    return next(iter(baselines), None)


def _several_periods(periods: Sequence[Term], terms: Sequence[Term], timing: Timing, context: Context) -> Timing:
    known = [(term.period, term.text) for term in periods if term.period]
    if len(known) == 2 and tagged(terms, *COMPARING) and timing.compare is None:
        return _two_periods(known, timing, context)
    grains = {period.grain for period, _ in known}
    if len(grains) > 1 or None in grains or tagged(terms, "why", "movement", "none"):
        raise Unclear(f"I cannot tell how to combine these periods: {', '.join(text for _, text in known)}.")
    ordered = sorted((period for period, _ in known), key=lambda period: period.start)
    is_over_all = any(not noun.has("unit") for noun in tagged(terms, "ranked_noun"))
    timing = replace(timing, grain=timing.grain or (None if is_over_all else ordered[0].grain))
    if all(earlier.end == later.start for earlier, later in pairwise(ordered)):
        return replace(timing, period=context.catalog.calendar.span(ordered[0].start, ordered[-1].end).label)
    wanted = Filter(field=_date_field(timing.time, context), values=tuple(period.label for period in ordered))
    return replace(timing, filters=(*timing.filters, wanted))


def _two_periods(known: Sequence[tuple[Period, str]], timing: Timing, context: Context) -> Timing:
    (first, first_text), (second, second_text) = known
    calendar = context.catalog.calendar
    is_a_past_year = second.relative and second.grain == "year" and second.end <= context.today
    if is_a_past_year and first.grain != "year":  # "March vs last year"
        return replace(timing, period=first_text, compare=PRIOR_YEAR)
    if second.relative and second.grain == first.grain and second_text.casefold().startswith(("prior", "previous")):
        return replace(timing, period=first_text, compare=PRIOR_PERIOD)
    (earlier, earlier_text), (later, later_text) = sorted(known, key=lambda pair: pair[0].start)
    if earlier.end > later.start:
        raise Unclear(
            f"{earlier.label} and {later.label} overlap, so I cannot compare them. Name two separate periods."
        )
    if later.bounded and later.grain == earlier.grain and later.grain:
        steps = {calendar.shift(later, -1).start: PRIOR_PERIOD, calendar.year_before(later).start: PRIOR_YEAR}
        if later.relative and earlier.relative:
            earlier_text = steps.get(earlier.start, earlier_text)
    return replace(timing, period=later_text, compare=earlier_text)


def _with_comparison(timing: Timing, periods: Sequence[Term], terms: Sequence[Term], context: Context) -> Timing:
    """Fill in the side of a comparison that went unsaid."""
    moved = tagged(terms, "rose", "fell", "change", "movement", "why", "stepwise")
    period = periods[0].period if periods else None
    for step in tagged(terms, "stepwise", PRIOR_PERIOD):
        if period and step.grain and step.grain not in (period.grain, timing.grain):
            if not step.has("stepwise"):
                raise Unclear(f'{period.label} is not a {step.grain}, so I cannot tell what "{step.text}" is.')
            timing = replace(timing, grain=timing.grain or step.grain)
    if period and _is_the_baseline(periods[0], terms) and timing.compare is None:
        return _since(periods[0], timing, terms, context)
    compare = timing.compare or (PRIOR_PERIOD if moved and not tagged(terms, "trend") else None)
    needs_period = compare in (PRIOR_PERIOD, PRIOR_YEAR) and not (timing.period or timing.grain or tagged(terms, "why"))
    chosen = (
        context.choose("Which period should I compare with the one before it?", _USUAL_PERIODS)
        if needs_period
        else None
    )
    return replace(timing, compare=compare, period=timing.period or chosen)


def _is_the_baseline(period: Term, terms: Sequence[Term]) -> bool:
    return any(before.has("versus") and term is period for before, term in pairwise(terms[1:]))


def _since(baseline: Term, timing: Timing, terms: Sequence[Term], context: Context) -> Timing:
    """ "Revenue vs last year" leaves the present period unsaid."""
    grain = baseline.period.grain if baseline.period else None
    if grain is None or not (baseline.period and baseline.period.relative):
        chosen = context.choose(f"Which period should I compare with {baseline.text}?", _USUAL_PERIODS)
    else:
        chosen = f"this {grain}"
    present = _period_term(chosen, context)
    return _several_periods([present or baseline, baseline], terms, timing, context)
