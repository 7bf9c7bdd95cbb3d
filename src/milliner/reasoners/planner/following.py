"""Reads "And February?", "by region" and "why?" as changes to the last answer's query."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from datetime import date
from typing import Any, get_args

from milliner.evidence.collection import short_name
from milliner.frozen import Frozen
from milliner.memory.history import Turn
from milliner.notes import basis
from milliner.reasoners.planner.reading import Doubt, Reading
from milliner.semantic.calendars import Calendar, Period
from milliner.semantic.periods import parse_period
from milliner.semantic.query import Filter, Order, Query
from milliner.sources.tables import Grain

MOST_WORDS, MOST_UNSIGNALLED = 12, 3
UNFOLLOWED = Doubt(message="I cannot tell how that changes the last answer. Ask the question in full.")
RANKED = re.compile(r"(?:show |show me )?(?:the )?(top|bottom) ([1-9]\d{0,3})")
YEARLESS = re.compile(
    r"(?i)\b(?:Q[1-4]|H[12]|jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)(?:(?<!\d)[a-z]*)\b(?!\W*(?:\d|FY|last|this))"
)


class Cues(Frozen):
    """See library/vocabulary/follow_ups.yaml."""

    connectives: tuple[str, ...] = ()
    openings: tuple[str, ...] = ()
    comparisons: tuple[str, ...] = ()
    whys: tuple[str, ...] = ()
    additions: tuple[str, ...] = ()
    asides: tuple[str, ...] = ()
    comparing: tuple[str, ...] = ()
    shares: tuple[str, ...] = ()
    everyone: tuple[str, ...] = ()
    overall: tuple[str, ...] = ()
    earlier: tuple[str, ...] = ()
    later: tuple[str, ...] = ()
    around: tuple[str, ...] = ()


@dataclass(frozen=True)
class Follower:
    last: Turn
    before: Query
    read: Callable[[str], Reading | Doubt]
    cues: Cues
    today: date
    calendar: Calendar

    def follow(self, question: str) -> Reading | Doubt | None:
        """None if the question stands by itself."""
        said, cues = question.strip(" ?.!"), self.cues
        bare = re.sub(rf"^(?:{_any(cues.connectives)}[\s,]*)*", "", said, flags=re.IGNORECASE)
        rest = re.sub(rf"(?:[\s,]*{_any(cues.asides + cues.additions)})*$", "", bare, flags=re.IGNORECASE)
        is_why = re.fullmatch(_any(cues.whys), bare, re.IGNORECASE)
        if not self.before.metrics:  # A listing, or an answer in several steps.
            return UNFOLLOWED if is_why or _is_unnamed(self.read(rest)) else None
        if is_why:
            kept = self.before.model_dump(include={"filters", "has", "period", "time", "compare"})
            return self._noted(Reading(query=Query(metrics=self.before.metrics[:1], **kept), intent="why"))
        if reshaped := self._reshaped(rest.casefold()):
            return self._noted(reshaped)
        if period := self._counted_from_the_last(rest.casefold()):
            return self._applied(Reading(query=Query(period=period.label)), False) or UNFOLLOWED
        rest = re.sub(rf"^{_any(cues.comparing)}", "vs", rest, flags=re.IGNORECASE)
        is_signalled = rest != said or _opens_with(rest, cues.openings + cues.comparisons)
        change = self._change(self._anchored(rest), is_signalled) if len(said.split()) <= MOST_WORDS else None
        is_addition = re.search(rf"{_any(cues.additions)}$", bare, re.IGNORECASE) is not None
        if change is None:
            return UNFOLLOWED if rest != said and _is_unnamed(self.read(rest)) else None
        return self._applied(change, is_addition) or UNFOLLOWED

    def _reshaped(self, rest: str) -> Reading | None:
        """The same figures cut to another length, as shares, or with a filter lifted."""
        before, cues = self.before, self.cues
        if self.last.versus or before.summary:
            return None
        if (cut := RANKED.fullmatch(rest)) and (before.dimensions or before.grain):
            order = Order(by=before.order[0].by if before.limit and before.order else before.metrics[0])
            order = order.model_copy(update={"descending": cut[1] == "top"})
            return Reading(query=before.model_copy(update={"order": (order,), "limit": int(cut[2])}))
        if rest in cues.overall:
            whole = {name: getattr(before, name) for name in ("metrics", "period", "time", "compare")}
            is_split = before.dimensions or before.grain
            return Reading(query=Query(**whole, filters=before.filters * bool(is_split), has=before.has))
        if rest in cues.shares and len(before.metrics) == 1 and not (before.compare or before.having):
            if before.dimensions or before.grain:
                return Reading(query=before, intent="share")
            whole_of_it = before.model_copy(update={"filters": ()})
            return Reading(query=before, intent="share", versus=whole_of_it) if len(before.filters) == 1 else None
        return self._unfiltered(rest) if _opens_with(rest, cues.everyone) else None

    def _unfiltered(self, rest: str) -> Reading | None:
        split = self.read(f"{self.last.metric} by {re.sub(_any(self.cues.everyone), '', rest, count=1)}")
        if isinstance(split, Doubt) or _given(split.query).keys() != {"metrics", "dimensions"}:
            return None
        lifted = set(split.query.dimensions)
        kept = tuple(each for each in self.before.filters if lifted.isdisjoint((each.field, each.field.split(".")[0])))
        query = self.before.model_copy(update={"filters": kept})
        return Reading(query=query, intent=self.last.intent) if query != self.before else None

    def _counted_from_the_last(self, rest: str) -> Period | None:
        """After March, "the previous month" is February, whatever today is."""
        asked, calendar, said = self.last.period, self.calendar, re.sub(r"^(for|in) ", "", rest)
        if asked is None or not asked.bounded:
            return None
        for grain in get_args(Grain):
            around = calendar.period_of(asked.start, grain)
            steps = ((-1, self.cues.earlier), (1, self.cues.later), (0, self.cues.around))
            step = next((step for step, forms in steps if said in (form.format(grain) for form in forms)), None)
            if step == -1 and grain == "year":
                return calendar.year_before(asked)
            if step is not None and asked.end <= around.end:
                return calendar.shift(around, step)
        return None

    def _change(self, rest: str, is_signalled: bool) -> Reading | None:
        """What the new words say. With no metric of their own, they are read beside the last, to bind to its table."""
        alone = self.read(rest)
        if isinstance(alone, Reading) and alone.query.metrics and not _is_unnamed(alone):
            return alone if is_signalled else None
        if not is_signalled and len(rest.split()) > MOST_UNSIGNALLED:
            return None
        metric, period = self.last.metric, self.last.period
        subject = f"{metric} in {period.label}" if period and _opens_with(rest, self.cues.comparisons) else metric
        for question in (f"{subject} {rest}", f"{subject} for {rest}", f"{rest} by {subject}"):
            reading = self.read(question)
            if isinstance(reading, Reading) and reading.query.metrics == self.before.metrics[:1]:
                query = reading.query.model_copy(update={"metrics": ()})
                only_narrows = set() < _given(query).keys() <= {"period", "filters"}
                return reading.model_copy(update={"query": query}) if is_signalled or only_narrows else None
        return None

    def _anchored(self, rest: str) -> str:
        """A bare month or quarter stays in the year that was asked about, unless it is next door across its end."""
        found, asked = YEARLESS.search(rest), self.last.period
        if not (found and asked and asked.bounded) or re.search(r"(?i)\d{4}|\b(last|this|next|ago)\b", rest):
            return rest
        year = self.calendar.fiscal_year(asked.last) if found[0][1].isdigit() else asked.last.year
        spelled = (
            f"{found[0]} {'FY' * (self.calendar.fiscal and found[0][1].isdigit())}{year + n}" for n in (0, 1, -1)
        )
        periods = [period for phrase in spelled if (period := parse_period(phrase, self.today, self.calendar))]
        begun = [period for period in periods if period.start <= self.today]
        beside = [p for p in begun if p.grain == asked.grain and (p.start == asked.end or p.end == asked.start)]
        return rest.replace(found[0], (beside or begun)[0].label, 1) if begun else rest

    def _applied(self, change: Reading, is_addition: bool) -> Reading | None:
        """A share of another query can only move to another period: which side any other change is for is unclear."""
        query, versus = merged(self.before, change.query, is_addition), self.last.versus
        if change.versus or (versus and query != self.before.model_copy(update={"period": query.period})):
            return None
        intent = self.last.intent if change.intent == "show" and not change.query.limit else change.intent
        versus = versus and versus.model_copy(update={"period": query.period})
        return self._noted(change.model_copy(update={"query": query, "intent": intent, "versus": versus}))

    def _noted(self, reading: Reading) -> Reading:
        note = basis("follow-up", f"This follows on from the last answer, which was of: {self.last.scope}.")
        return reading.model_copy(update={"assumptions": (note, *reading.assumptions)})


def merged(before: Query, change: Query, is_addition: bool) -> Query:
    """What is said anew replaces its like, and the rest is kept. A new split starts without the old one's ranking."""
    new = _given(change)
    kept = vars(before).copy()
    if is_addition:
        new |= {name: tuple(dict.fromkeys((*kept[name], *new.get(name, ())))) for name in ("metrics", "dimensions")}
    elif change.dimensions or change.grain:
        kept |= {"order": (), "limit": None, "having": (), "summary": None, "grain": None, "dimensions": ()}
    elif change.metrics:
        ranked = {"by": change.metrics[0]}
        kept["order"] = tuple(o.model_copy(update=ranked) if o.by in before.metrics else o for o in before.order)
    replaced = {short_name(name) for name in (*change.dimensions, *(each.field for each in change.filters))}
    filters = [each for each in before.filters if not _gives_way(each, replaced, change)]
    return Query(
        **kept | new | {"filters": (*filters, *_widened(change.filters, before.filters if is_addition else ()))}
    )


def _given(query: Query) -> dict[str, Any]:
    return {name: value for name, value in vars(query).items() if value != Query.model_fields[name].default}


def _gives_way(earlier: Filter, replaced: set[str], change: Query) -> bool:
    """An exclusion stands, unless the new words pick members of that field."""
    if short_name(earlier.field) not in replaced:
        return False
    anew = [each for each in change.filters if short_name(each.field) == short_name(earlier.field)]
    if not anew:
        return earlier.op == "is" and len(earlier.values) == 1
    return any(each.op != "is_not" for each in anew)


def _widened(anew: tuple[Filter, ...], earlier: tuple[Filter, ...]) -> list[Filter]:
    """ "South too" adds to the members that were picked."""
    picked = {each.field: each.values for each in earlier if each.op == "is"}
    return [
        each.model_copy(update={"values": (*picked.get(each.field, ()), *each.values)}) if each.op == "is" else each
        for each in anew
    ]


def _is_unnamed(reading: Reading | Doubt) -> bool:
    return isinstance(reading, Reading) and any(
        assumption.code == "default-metric" for assumption in reading.assumptions
    )


def _opens_with(text: str, phrases: tuple[str, ...]) -> bool:
    return re.match(_any(phrases), text, re.IGNORECASE) is not None


def _any(phrases: tuple[str, ...]) -> str:
    return rf"(?<!\w)(?:{'|'.join(map(re.escape, sorted(phrases, key=len, reverse=True))) or '(?!)'})(?!\w)"
