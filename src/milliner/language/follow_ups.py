"""Reads "And February?", "by region" and "why?" as edits to the tree of the last question."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from milliner.frozen import Frozen
from milliner.language.assembly.partial_tree import PartialTree
from milliner.language.assembly.periods import in_year_of
from milliner.language.parser import Parser, ParseResult
from milliner.language.reading import Unresolved
from milliner.language.schema import Schema
from milliner.language.tree import (
    GRAINS,
    Criteria,
    Criterion,
    During,
    FieldTest,
    MemberSet,
    Not,
    QuestionTree,
    Rank,
    Senseless,
    Share,
    Tally,
    Versus,
    deciding,
    filled_with,
    is_unsaid,
    only,
    restrict,
    rewrite,
    unrestricted,
    walk,
    without,
)  # fmt: skip
from milliner.semantic.catalog import Match

MOST_WORDS, MOST_UNSIGNALLED = 14, 3
UNFOLLOWED = Unresolved(
    "unclear-follow-up", "I cannot tell how that changes the last answer. Ask the question in full."
)

Words = tuple[str, ...]


class Cues(Frozen):
    """See library/vocabulary/follow_ups.yaml."""

    connectives: Words = ()
    openings: Words = ()
    comparisons: Words = ()
    whys: Words = ()
    additions: Words = ()
    asides: Words = ()
    comparing: Words = ()
    shares: Words = ()
    counts: Words = ()
    lists: Words = ()
    everyone: Words = ()
    overall: Words = ()
    earlier: Words = ()
    later: Words = ()
    around: Words = ()


def follow(text: str, last: QuestionTree | None, parser: Parser, matches: Sequence[Match] = ()) -> ParseResult | None:
    """None if the question stands by itself. `last` is None if the last answer has no tree to edit."""
    said, cues = text.strip(" ?.!"), Cues.model_validate(parser.schema.vocabulary.follow_ups)
    bare = re.sub(rf"(?i)^(?:{_any(cues.connectives)}[\s,]*)*", "", said)
    rest = re.sub(rf"(?i)(?:[\s,]*{_any(cues.asides + cues.additions)})*$", "", bare)
    rest = re.sub(rf"(?i)^{_any(cues.comparing)}", "vs", rest)
    is_signalled = rest != said or re.match(f"(?i){_any(cues.openings + cues.comparisons)}", rest) is not None
    if last is None:
        return (
            UNFOLLOWED
            if bare.casefold() in cues.whys or (rest != said and not _stands_alone(rest, parser, matches))
            else None
        )
    try:
        if reshaped := _reshaped(rest.casefold(), last, cues, parser.schema):
            return _or_unfollowed(parser.whole(reshaped))
    except Senseless:
        return UNFOLLOWED
    alone = parser.read(rest, matches, guessing=False) if len(said.split()) <= MOST_WORDS else UNFOLLOWED
    is_whole, is_partial = (isinstance(alone, list) and bool(alone[0].guessed) == guessed for guessed in (False, True))
    if (
        alone is UNFOLLOWED
        or (rest == said and is_whole)
        or not (is_signalled or is_partial or len(said.split()) <= MOST_UNSIGNALLED)
    ):
        return None
    is_addition = re.search(rf"(?i){_any(cues.additions)}$", bare) is not None
    lifting = re.fullmatch(f"(?i){_any(cues.everyone)} (?!but|except)(.+)", rest)

    def edit(change: PartialTree) -> PartialTree:
        return _lifted(last, change) if lifting else _edited(last, change, is_addition, parser.schema)

    outcome = parser.read(f"by {lifting[1]}" if lifting else rest, matches, edit)
    if isinstance(outcome, list) or outcome.options:
        return outcome
    return None if rest == said or is_whole else outcome if outcome.words else UNFOLLOWED


def _stands_alone(text: str, parser: Parser, matches: Sequence[Match]) -> bool:
    outcome = parser.read(text, matches, guessing=False)
    return isinstance(outcome, list) and not outcome[0].guessed


def _or_unfollowed(outcome: ParseResult) -> ParseResult:
    return outcome if isinstance(outcome, list) or outcome.options else UNFOLLOWED


def _draft(last: QuestionTree) -> PartialTree:
    """A ranking's figure is shown, so that it is there to edit."""
    deciding = tuple(rank.by for members in last.members for rank in only(Rank, members.where))
    why = frozenset({"why"} if last.intent == "why" else ())
    return PartialTree(**vars(last)).but(
        figures=last.figures or deciding, intent=last.intent.replace("why", "show"), marks=why | {"show"}
    )


def _reshaped(rest: str, last: QuestionTree, cues: Cues, schema: Schema) -> PartialTree | None:
    """The same figures explained, as shares, all together, or for a period counted from theirs."""
    draft = _draft(last)
    tests = tuple(only(FieldTest, last.where))
    if rest in cues.whys:
        return (
            draft.but(figures=draft.figures[:1], members=(), within=(), order=()).marked("why")
            if draft.figures
            else _senseless()
        )
    if rest in cues.counts and len(last.members) == 1:
        return draft.but(figures=(Tally(last.members[0]),), members=(), order=())
    if rest in cues.lists and len(counts := only(Tally, last.figures)) == 1:
        return draft.but(figures=(), members=(restrict(counts[0].members, counts[0].where),)).marked("listing")
    if rest in cues.overall:
        return draft.but(
            members=(),
            within=(),
            order=(),
            where=last.where if last.members else without((FieldTest, Not), last.where),
        )
    if rest in cues.shares:
        if len(draft.figures) != 1 or last.against or not (last.members or len(tests) == 1):
            raise Senseless
        part = () if last.members else tests
        return draft.but(figures=(Share(draft.figures[0], part),), where=tuple(c for c in last.where if c not in part))
    period = _counted(re.sub(r"^(for|in) ", "", rest), last, cues, schema)
    return (
        draft.but(where=(*without(During, last.where), During((period,))), against=_lasting(last)) if period else None
    )


def _senseless() -> Any:
    raise Senseless


def _counted(said: str, last: QuestionTree, cues: Cues, schema: Schema) -> str | None:
    """After March, "the previous month" is February, whatever today is."""
    asked = next((schema.period(during.periods[0]) for during in only(During, last.where)), None)
    calendar = schema.catalog.calendar
    for grain in GRAINS if asked and asked.bounded else ():
        assert asked
        around = calendar.period_of(asked.start, grain)
        steps = ((-1, cues.earlier), (1, cues.later), (0, cues.around))
        step = next((step for step, forms in steps if said in (form.format(grain) for form in forms)), None)
        if step == -1 and grain == "year":
            return calendar.year_before(asked).label
        if step is not None and asked.end <= around.end:
            return calendar.shift(around, step).label
    return None


def _lasting(last: QuestionTree) -> tuple[Versus, ...]:
    """A baseline that is a fixed period would not suit another period."""
    return tuple(against for against in last.against if not any(map(str.isdigit, against.baseline)))


def _lifted(last: QuestionTree, change: PartialTree) -> PartialTree:
    """ "For all regions"."""
    named = change.groups
    lifted = {name for members in named for name in (members.field, members.table if not members.field else None)}
    kept = tuple(c for c in last.where if lifted.isdisjoint((_field(c), _field(c).partition(".")[0])))
    if kept == last.where or change.figures or len(named) != 1:
        raise Senseless
    return _draft(last).but(where=kept, regardless=named)


def _field(condition: Criterion) -> str:
    return (
        next((test.field for test in walk(condition, FieldTest)), "") if isinstance(condition, FieldTest | Not) else ""
    )


def _edited(last: QuestionTree, change: PartialTree, is_addition: bool, schema: Schema) -> PartialTree:
    """What is said anew takes the place of its like, and the rest is kept."""
    draft = _with_figures(_draft(last), change, is_addition)
    draft = _with_members(draft, change, is_addition)
    said = (*change.where, *(c for figure in change.figures[:1] for c in figure.where if not change.figures[1:]))
    asked = next((schema.period(during.periods[0]) for during in only(During, last.where)), None)

    def dated(node: Any) -> Any:
        if asked and isinstance(node, During):
            return replace(node, periods=tuple(in_year_of(asked, text, schema, past=True) for text in node.periods))
        return (
            replace(node, baseline=in_year_of(asked, node.baseline, schema, past=True))
            if asked and isinstance(node, Versus)
            else node
        )

    for condition in rewrite(said, dated):
        draft = _with_condition(draft, condition, is_addition)
    against = rewrite(change.against, dated) or (_lasting(last) if only(During, said) else last.against)
    intent = change.intent if change.intent != "show" else draft.intent
    return draft.but(
        against=against,
        order=change.order or draft.order,
        intent=intent,
        functions=change.functions,
        cost=draft.cost + change.cost,
    ).marked(*change.marks)


def _with_figures(draft: PartialTree, change: PartialTree, is_addition: bool) -> PartialTree:
    new = tuple(unrestricted(figure) for figure in change.figures) if len(change.figures) == 1 else change.figures
    if not new or not draft.figures:
        return draft.plus(figures=new)
    old = draft.figures[0]
    new = filled_with(old, new)
    if is_addition:
        return draft.plus(figures=new)
    swapped: tuple[MemberSet, ...] = rewrite(
        draft.members, lambda node: replace(node, by=new[0]) if isinstance(node, Rank) and node.by == old else node
    )
    return draft.but(figures=new, members=swapped)


def _with_members(draft: PartialTree, change: PartialTree, is_addition: bool) -> PartialTree:
    """A new breakdown starts without the old one's ranking, and lifts a filter that picked one of its members."""
    if not change.everyone:
        return draft
    split = {members.field or members.table for members in change.everyone}
    where = tuple(
        c
        for c in draft.where
        if not (
            isinstance(c, FieldTest)
            and c.op == "is"
            and not c.values[1:]
            and split & {c.field, c.field.partition(".")[0]}
        )
    )
    kept = draft if is_addition else draft.but(members=(), within=(), order=())
    is_told = not all(map(is_unsaid, deciding(change.members)))
    figures = change.figures if is_told and not is_addition else draft.figures
    ranks = tuple(rank for members in draft.members for rank in only(Rank, members.where))
    is_like = len(change.members) == 1 and not (change.members[0].where or is_addition)  # "what about products?"
    members = (restrict(change.members[0], ranks),) if is_like else change.members
    is_a_count = is_addition and any(each.plural for each in change.members)
    return kept.but(where=where, figures=figures).plus(
        1.0 * is_a_count, members=members, groups=change.groups, within=change.within
    )


def _with_condition(draft: PartialTree, new: Criterion, is_addition: bool) -> PartialTree:
    if isinstance(new, Rank) and new.descending is None and not new.limit:  # "by profit instead"
        by = new.by
        members = rewrite(draft.members, lambda node: replace(node, by=by) if isinstance(node, Rank) else node)
        return draft.but(figures=(new.by,), members=members) if members != draft.members else _senseless()
    if isinstance(new, Rank):
        return draft.but(members=tuple(replace(m, where=without(Rank, m.where)) for m in draft.members)).plus(
            where=(new,)
        )
    if isinstance(new, During):
        return draft.but(where=(*without(During, draft.where), new))
    if not isinstance(new, FieldTest):
        picked = isinstance(new, Not) and _field(new)
        return draft.but(
            where=tuple(c for c in draft.where if not (picked and isinstance(c, FieldTest) and Not((c,)) == new))
        ).plus(where=(new,))
    parts: Criteria = tuple(c for share in only(Share, draft.figures) for c in share.part if _field(c) == new.field)
    if parts:
        return draft.but(figures=rewrite(draft.figures, lambda node: new if node == parts[0] else node))
    earlier = [test for test in only(FieldTest, draft.where) if test.field == new.field and test.op == new.op == "is"]
    if is_addition and earlier:
        new = replace(new, values=earlier[0].values + new.values)
    return draft.but(where=tuple(c for c in draft.where if _field(c) != new.field)).plus(where=(new,))


def _any(phrases: Words) -> str:
    return rf"(?<!\w)(?:{'|'.join(map(re.escape, sorted(phrases, key=len, reverse=True))) or '(?!)'})(?!\w)"
