"""Works out a question's period, its grain, and what it is compared with."""

import re
from dataclasses import replace
from itertools import pairwise

from milliner.language.assembly.partial_tree import PartialTree
from milliner.language.extents import extent_of
from milliner.language.schema import Schema
from milliner.language.tree import (
    GRAINS,
    Change,
    Criterion,
    During,
    FieldTest,
    MemberSet,
    Rank,
    Senseless,
    Tally,
    Threshold,
    Versus,
    Window,
    only,
    rewrite,
    unrestricted,
    walk,
)  # fmt: skip
from milliner.semantic.calendars import Period

PRIOR_PERIOD, PRIOR_YEAR = "prior_period", "prior_year"
USUAL_PERIODS = ("last month", "last quarter", "year to date", "last year")
_STALE_DAYS = 62
_YEAR = re.compile(r"\d{4}|(?i:fy)\s?\d\d")
_RELATIVE = re.compile(r"(?i)\b(last|this|next|ago|[wmqy]td|date|since|today|yesterday)\b")


class NeedsPeriod(Senseless):
    """A comparison that names no period."""


def with_timing(draft: PartialTree, schema: Schema) -> PartialTree:
    draft = _by_the_named_date(_with_changes(draft, schema), schema)
    if "relative" in draft.marks and draft.intent == "show" and not draft.marks & {"moved", "compare", "why"}:
        raise Senseless  # "since March" is a baseline only where something moves
    if "how" in draft.marks and _is_a_bare_total(draft):
        draft = _judged(draft, schema)
    draft = _within_each_year(draft, schema)
    periods = _periods(draft)
    if len(periods) == len(("now", "then")) and not draft.against and draft.marks & {"compare", "moved"}:
        draft = draft.but(
            where=tuple(c for c in draft.where if c != periods[1]), against=(Versus(periods[1].periods[0]),)
        )
    elif periods[1:]:
        raise Senseless
    draft = _in_years_of_the_data(_with_years(draft, schema), schema)
    if ("trend" in draft.marks or (only(Window, draft.figures) and not draft.everyone)) and not _grain(draft):
        draft = draft.plus(groups=(MemberSet("", unit="month"),))
    if "ends" in draft.marks and (not draft.marks & {"moved", "compare", "why"} or _grain(draft)):
        raise Senseless
    pairs = (during.periods for during in _periods(draft) if len(during.periods) == len(("now", "then")))
    are_halves = "compare" in draft.marks and any(not _known(first, schema).grain for first, _ in pairs)
    draft = (
        _compared(draft, schema)
        if draft.against or are_halves or draft.marks & {"moved", "why"}
        else _spread(draft, schema)
    )
    _refuse_the_future(draft, schema)
    return draft


def _within_each_year(draft: PartialTree, schema: Schema) -> PartialTree:
    """ "Q3 sales, 2025 against 2024" compares the third quarters."""
    periods, baselines = _periods(draft), [against.baseline for against in draft.against]
    parts = [p for p in periods if not (p.periods[1:] or _YEAR.search(p.periods[0]) or _RELATIVE.search(p.periods[0]))]
    years = [p for p in periods if not p.periods[1:] and p.periods[0].isdecimal()]
    if not (len(parts) == len(years) == len(baselines) == 1 and baselines[0].isdecimal()) or periods[2:]:
        return draft
    now, then = (f"{parts[0].periods[0]} {year}" for year in (years[0].periods[0], baselines[0]))
    if not (schema.period(now) and schema.period(then)):
        return draft
    where = (*(c for c in draft.where if c not in periods), replace(parts[0], periods=(now,)))
    return draft.but(where=where, against=(Versus(then),))


def _is_a_bare_total(draft: PartialTree) -> bool:
    is_shaped = (
        draft.against
        or draft.everyone
        or only(Tally, draft.figures)
        or draft.marks & {"much", "trend", "compare", "why"}
    )
    is_split = any(getattr(condition, "joined", "or") != "or" for condition in draft.where)
    return draft.intent == "show" and not (is_shaped or is_split)


def _judged(draft: PartialTree, schema: Schema) -> PartialTree:
    """ "How is Marketing doing?" asks how a period stands against its budget, or else against the one before."""
    if not only(During, draft.where):
        raise NeedsPeriod("For which period?")
    if not draft.guessed:
        return draft
    metric = getattr(draft.guessed, "metric", "")
    plans = [plan.scenario for plan in schema.catalog.metrics.values() if plan.plans == metric and plan.scenario]
    return draft.plus(against=(Versus(min(plans, key="budget".__ne__, default=PRIOR_PERIOD)),))


def _by_the_named_date(draft: PartialTree, schema: Schema) -> PartialTree:
    """ "Hires by year", "terminations in 2024" and "the month with the most cancellations" go by that date."""
    moving = draft.figures if "moved" in draft.marks and not draft.figures[1:] else ()
    counts = (*walk(tuple(m for m in draft.members if m.unit), Tally), *only(Tally, moving))
    counted = (c for count in counts for c in count.members.where)
    present = (test for test in only(FieldTest, (*draft.where, *counted)) if test.op == "not_blank")
    dates = [test for test in present if schema.catalog.fields[test.field].first]
    if len(dates) != 1 or not (_grain(draft) or only(During, draft.where)):
        return draft
    where = tuple(
        replace(c, date=c.date or dates[0].field) if isinstance(c, During) else c for c in draft.where if c not in dates
    )
    dated = rewrite(
        (draft.members, draft.groups),
        lambda m: replace(m, field=m.field or dates[0].field) if isinstance(m, MemberSet) and m.unit else m,
    )
    return (
        draft
        if any(c.date not in (None, dates[0].field) for c in only(During, draft.where))
        else draft.but(where=where, members=dated[0], groups=dated[1])
    )


def _periods(draft: PartialTree) -> list[During]:
    """Those that are not on a date of their own, as in "ordered in March and shipped in April"."""
    periods = only(During, draft.where)
    return periods if len({period.date for period in periods}) == 1 else [p for p in periods if not p.date]


def _grain(draft: PartialTree) -> str | None:
    return next((members.unit for members in draft.everyone if members.unit in GRAINS), None)


def _with_changes(draft: PartialTree, schema: Schema) -> PartialTree:
    """ "Sales growth" is sales, compared. That sales fell is only what the question supposes."""
    if not any(walk(draft, Change)):
        return draft
    supposed = [test for test in only(Threshold, draft.where) if isinstance(test.measure, Change)]
    changed = [
        test for test in walk(draft.members, Threshold) if isinstance(test.measure, Change) and test.op == "is_not"
    ]
    figures = [replace(f.of, where=f.where) if isinstance(f, Change) else f for f in draft.figures]
    figures += [unrestricted(t.measure.of) for t in supposed + changed if isinstance(t.measure, Change) and not figures]
    counts_against_a_plan = bool(only(Tally, figures)) and any(a.baseline in schema.scenarios for a in draft.against)
    if (
        any(test.values != (0,) or getattr(test.measure, "of", None) not in figures for test in supposed)
        or supposed[1:]
        or (supposed and counts_against_a_plan)
    ):
        raise Senseless
    premise = {"gt": "rose", "lt": "fell"}.get(supposed[0].op) if supposed else None
    members = tuple(replace(m, where=tuple(c for c in m.where if c not in changed)) for m in draft.members)
    where = tuple(condition for condition in draft.where if condition not in supposed)
    return draft.marked("moved").but(
        figures=tuple(dict.fromkeys(figures)), members=members, where=where, premise=premise
    )


def _with_years(draft: PartialTree, schema: Schema) -> PartialTree:
    """A month or a quarter with no year takes that of the period beside it: "2024 excluding December"."""
    texts = [text for period in walk(draft, During) for text in period.periods] + [a.baseline for a in draft.against]
    dated = [period for text in texts if _YEAR.search(text) and (period := schema.period(text)) and period.bounded]
    if not dated:
        return draft

    def fixed(node: object) -> object:
        if isinstance(node, During):
            return replace(
                node,
                periods=tuple(in_year_of(dated[0], text, schema, first=bool(draft.against)) for text in node.periods),
            )
        return replace(node, baseline=in_year_of(dated[0], node.baseline, schema)) if isinstance(node, Versus) else node

    return rewrite(draft, fixed)


def _in_years_of_the_data(draft: PartialTree, schema: Schema) -> PartialTree:
    """In data that ended a while ago, "November" is the last one that it covers. In fresh data, it is missing."""
    first, last = extent_of(schema, schema.tables(draft.figures) or list(schema.catalog.entities))
    are_several = any(during.periods[1:] for during in walk(draft, During))  # "January and December" are of one year
    are_several |= any(schema.period(a.baseline) and not _RELATIVE.search(a.baseline) for a in draft.against)
    if (
        not (first and last)
        or ((schema.today - last).days <= _STALE_DAYS and not are_several)
        or _grain(draft) == "year"
    ):
        return draft

    def dated(text: str) -> str:
        bare = None if _YEAR.search(text) or _RELATIVE.search(text) else schema.period(text)
        if not (bare and bare.bounded and last < bare.start):
            return text
        said = (f"{text} {year}" for year in range(last.year + 1, first.year - 1, -1))
        return next((each for each in said if (p := schema.period(each)) and p.start <= last and first < p.end), text)

    def fixed(node: object) -> object:
        if isinstance(node, During):
            return replace(node, periods=tuple(map(dated, node.periods)))
        return replace(node, baseline=dated(node.baseline)) if isinstance(node, Versus) else node

    return rewrite(draft, fixed)


def in_year_of(known: Period, text: str, schema: Schema, *, past: bool = False, first: bool = False) -> str:
    """Or in the year beside it, if only that makes them neighbours: "December 2024 vs January"."""
    bare, calendar = schema.period(text), schema.catalog.calendar
    if _YEAR.search(text) or _RELATIVE.search(text) or not (bare and known.bounded):
        return text
    year = known.last.year if bare.grain in ("day", "month") else calendar.fiscal_year(known.last)
    tried = [
        (said, period) for step in (0, -1, 1)[: 3 - first] if (period := schema.period(said := f"{text} {year + step}"))
    ]
    tried = [(said, period) for said, period in tried if not past or period.start <= schema.today]
    beside = (said for said, p in tried if p.grain == known.grain and (p.end == known.start or known.end == p.start))
    return next(beside, tried[0][0] if tried and (past or tried[0][1] != known) else text)


def _known(text: str, schema: Schema) -> Period:
    period = schema.period(text)
    if period is None:
        raise Senseless
    return period


def _spread(draft: PartialTree, schema: Schema) -> PartialTree:
    """Several periods are shown side by side. "Q4 by year" is each year's Q4."""
    for during in _periods(draft):
        periods = sorted((_known(text, schema) for text in during.periods), key=lambda period: period.start)
        grain, said = periods[0].grain, during
        are_parties = any(not schema.is_event(count.members) for count in only(Tally, draft.figures))
        if during.joined == "both" and (are_parties or not draft.figures):
            raise Senseless
        if periods[1:]:
            is_shown = (
                draft.figures
                and (during.joined != "or" or "contest" in draft.marks)
                and not any(walk(draft.members, Rank))
                and not _grain(draft)
                and "together" not in draft.marks
            )
            if is_shown and len({period.grain for period in periods}) == 1 and grain:
                draft = draft.plus(groups=(MemberSet("", during.date, grain),)).marked("compared")
            is_one = all(earlier.end == later.start for earlier, later in pairwise(periods))
            whole = (schema.catalog.calendar.span(periods[0].start, periods[-1].end).label,)
            said = replace(during, periods=whole if is_one else during.periods, joined="or")
        elif _grain(draft) == "year" and grain not in ("year", None):
            said = replace(during, periods=_in_every_year(during, draft, schema))
        draft = draft.but(where=tuple(said if condition is during else condition for condition in draft.where))
    return draft


def _in_every_year(during: During, draft: PartialTree, schema: Schema) -> tuple[str, ...]:
    times = (schema.catalog.entities[table].time for table in schema.tables(draft.figures))
    date = schema.field(during.date or next(times, None))
    first, last = (date.first, date.last) if date else (None, None)
    years = range(first.year, last.year + 2) if first and last else ()
    periods = filter(None, (schema.period(f"{during.periods[0]} {year}") for year in years))
    labels = tuple(period.label for period in periods if first and last and first < period.end and period.start <= last)
    if not labels:
        raise Senseless(f'"{during.periods[0]}" is shorter than a year, so I cannot show it by year.')
    return labels


def _compared(draft: PartialTree, schema: Schema) -> PartialTree:
    named = tuple(against for against in draft.against if schema.period(against.baseline))
    if len(named) == 1 and all(against.step for against in draft.against if against not in named):
        draft = draft.but(against=named)  # in "year on year, 2024 vs 2023" the periods say it all
    is_a_selection = "why" in draft.marks or any(members.where for members in draft.everyone)
    if draft.intent == "show" and draft.against[1 if is_a_selection else 2 :]:
        raise Senseless("That has too many comparisons. Ask for each on its own.")
    during = next(iter(_periods(draft)), None)
    if during and during.periods[1:]:
        if draft.against or during.periods[2:]:
            raise Senseless
        pair = replace(during, periods=during.periods[1:], joined="or")
        draft, during = draft.but(where=_swapped(draft, during, pair), against=(Versus(during.periods[0]),)), pair
    if (
        not draft.against
        and during
        and not _grain(draft)
        and re.search(r"(?i)\b(from|between|to(?! date))\b", during.periods[0])
    ):
        draft = draft.plus(1.0)  # "changed from March to April" names two periods
    for against in draft.against or (Versus(PRIOR_PERIOD),):
        others = tuple(each for each in draft.against if each is not against)
        draft = _against(draft.but(against=others), against, next(iter(_periods(draft)), None), schema)
    return draft


def _swapped(draft: PartialTree, old: Criterion | None, new: Criterion) -> tuple[Criterion, ...]:
    return (*(condition for condition in draft.where if condition != old), new)


def _against(draft: PartialTree, against: Versus, during: During | None, schema: Schema) -> PartialTree:
    period = _known(during.periods[0], schema) if during else None
    if baseline := schema.period(against.baseline):
        return _two_periods(draft, during, against.baseline, baseline, schema)
    if against.baseline not in (PRIOR_PERIOD, PRIOR_YEAR):
        return draft.plus(against=(against,))
    is_inside = against.step and (period is None or (against.step != "year" and period.grain != against.step))
    if is_inside and not _grain(draft) and not any(m.where for m in draft.members) and "why" not in draft.marks:
        draft = draft.plus(groups=(MemberSet("", unit=against.step),))
    if (
        _grain(draft)
        and period
        and against.baseline == PRIOR_PERIOD
        and draft.figures
        and not any(walk(draft.members, Change))
    ):
        return draft.plus(figures=(Window("change", draft.figures[0]), Window("growth", draft.figures[0])))
    if not (period or _grain(draft) or "why" in draft.marks or draft.intent != "show"):
        raise NeedsPeriod("Which period should I compare with the one before it?")
    return draft.plus(against=(Versus(against.baseline),))


def _two_periods(draft: PartialTree, during: During | None, text: str, baseline: Period, schema: Schema) -> PartialTree:
    """The later is the period, and the earlier its baseline."""
    calendar = schema.catalog.calendar
    is_last_year = (
        baseline.relative
        and baseline.grain == "year"
        and baseline.end == calendar.period_of(schema.today, "year").start
    )
    if during is None and is_last_year and (_grain(draft) or draft.intent != "show"):
        return draft.plus(against=(Versus(PRIOR_YEAR),))
    if during is None and not (baseline.relative and baseline.grain):
        raise NeedsPeriod(f"Which period should I compare with {text}?")
    during = during or During((f"this {baseline.grain}",))
    period = _known(during.periods[0], schema)
    if is_last_year and (period.grain != "year" or period.to_date):
        return draft.but(where=_swapped(draft, during, during)).plus(against=(Versus(PRIOR_YEAR),))
    if period.start < baseline.start:
        (period, baseline), (during, text), draft = (
            (baseline, period),
            (replace(during, periods=(text,)), during.periods[0]),
            draft.but(where=tuple(c for c in draft.where if c != during)),
        )
    if baseline.end > period.start:
        raise Senseless(f"{baseline.label} and {period.label} overlap, so I cannot compare them.")
    if period.relative and baseline.relative and period.grain and period.grain == baseline.grain:
        steps = {calendar.year_before(period).start: PRIOR_YEAR, calendar.shift(period, -1).start: PRIOR_PERIOD}
        text = steps.get(baseline.start, text)
    return draft.but(where=_swapped(draft, during, during)).plus(against=(Versus(text),))


def _refuse_the_future(draft: PartialTree, schema: Schema) -> None:
    latest = max((field.last for field in schema.catalog.fields.values() if field.last), default=schema.today)
    for during in only(During, draft.where) if draft.intent == "show" else ():
        if (period := _known(during.periods[0], schema)).start > max(latest, schema.today):
            raise Senseless(f"{period.label} has not begun, and I do not predict.")
