"""What a question leaves unsaid: its figure, what it counts, and whom or what "who", "when" and "where" ask for."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, cast

from milliner.books.model import CASHBOOK, LEDGER, OPEN_BILLS, OPEN_INVOICES
from milliner.language.assembly.partial_tree import PartialTree
from milliner.language.schema import MOST_GUESSES, Schema
from milliner.language.tree import (
    NEWNESS,
    Aggregation,
    Arithmetic,
    Change,
    During,
    Expression,
    FieldTest,
    Has,
    MemberSet,
    Node,
    Not,
    Planned,
    Quantity,
    Rank,
    Senseless,
    Share,
    Tally,
    Threshold,
    Unsaid,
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
from milliner.semantic.catalog import Field, Role
from milliner.semantic.query import Operator

OLDEST = 120
_NOT_BY_THEIR_TRADE = ((CASHBOOK, "party"), (OPEN_INVOICES, "customer"), (OPEN_BILLS, "supplier"))


def with_defaults(draft: PartialTree, schema: Schema) -> Iterator[PartialTree]:
    """Where several things may be meant, each makes a rival."""
    for asked in _asked_for(draft.but(members=tuple(map(_by_the_change, draft.members))), schema):
        is_bare = not asked.figures and asked.intent == "show"
        if is_bare and (
            not asked.members
            or asked.marks & {"much", "why", "compare", "trend", "perform", "breakdown"}
            or asked.against
        ):
            if "listing" in asked.marks and not asked.everyone:
                raise Senseless
            is_told = not all(map(is_unsaid, deciding(asked.members)))
            asked = asked if is_told and asked.members else asked.plus(1.0, figures=(Expression(),))
        for whole in _with_figure(_with_counts(asked, schema), schema):
            settled = rewrite(whole, partial(_settled, draft=whole, schema=schema))
            if NEWNESS not in map(unrestricted, walk(settled, Quantity)):  # "new" may describe nothing that is dated
                yield settled


def _by_the_change(members: MemberSet) -> MemberSet:
    """The month that was "furthest over budget" is ranked by how far, and not by its amount."""
    moves = [test for test in only(Threshold, members.where) if isinstance(test.measure, Change)]
    ranks = [rank for rank in only(Rank, members.where) if is_unsaid(rank.by) and rank.descending and not rank.limit]
    if not (moves and ranks):
        return members
    rank = Rank(
        moves[0].measure, moves[0].op not in ("lt", "lte", "worse"), by_merit=moves[0].op in ("better", "worse")
    )
    return replace(members, where=(*without(Rank, members.where), rank))


def _asked_for(draft: PartialTree, schema: Schema) -> Iterator[PartialTree]:
    marks, tables = draft.marks, schema.tables(draft)
    about = [m for m in (*draft.members, *(c.members for c in only(Has, draft.where))) if m.table]
    if any(m.implied and not only(Rank, m.where) for m in draft.everyone) and not marks & {"listing", "which", "who"}:
        raise Senseless
    if "everything" in marks:
        table = next((m.table for m in about), None) or next(iter(tables), None) or next(iter(schema.catalog.entities))
        fields = [field for field in schema.catalog.fields_of(table) if not field.secret]
        yield draft.plus(members=_columns(fields)) if not draft.figures else _senseless()
    elif "when" in marks and not any(members.unit for members in draft.members):
        yield from _when(draft, schema)
    elif "who" in marks and not draft.members:
        for place, people in enumerate(_people(draft, schema)):
            own = tuple(c for c in draft.where if isinstance(c, Rank | Threshold | Not | Has))
            rest = tuple(c for c in draft.where if c not in own)
            yield draft.but(members=(restrict(people, own),), where=rest).plus(0.1 * place)
    elif "who" in marks and all(schema.is_event(m) or _is_named(m, draft, schema) for m in draft.members):
        yield from (draft.plus(0.1 * place, members=(one,)) for place, one in enumerate(_people(draft, schema)))
    elif "location" in marks and not any(schema.is_called(m.field or m.table, "places") for m in draft.members):
        places = [
            f for table in tables[:1] for f in schema.catalog.fields_of(table) if schema.is_called(f.label, "places")
        ]
        places = [field for field in places if field.role is not Role.KEY]
        yield draft.plus(members=_columns(places)) if places and not draft.figures else _senseless()
    elif (
        len(draft.members) == 1
        and not draft.figures
        and schema.is_event(draft.members[0])
        and schema.is_row(draft.members[0])
    ):
        told = [
            c for c in without(During, draft.members[0].where + draft.where) if getattr(c, "measure", None) != NEWNESS
        ]
        is_tally = not (marks & {"listing", "which"} or told)
        yield draft.plus(1.3 * is_tally)
    else:
        yield draft


def _people(draft: PartialTree, schema: Schema) -> list[MemberSet]:
    """Staff sell and manage, and customers buy. With any other verb, either may be meant."""
    tables = schema.tables(draft)
    manager = schema.called("managers", tables) if "manages" in draft.marks else None
    staff, anyone = manager or schema.called("staff", tables), schema.called("people", tables)
    if draft.marks & {"works", "manages"}:
        return list(filter(None, [staff or (anyone if schema.called("buyers", tables) != anyone else None)]))
    return list(dict.fromkeys(filter(None, (anyone, None if "buys" in draft.marks else staff))))


def _is_named(members: MemberSet, draft: PartialTree, schema: Schema) -> bool:
    """In "who runs the Atlas project", the project is no answer."""
    tests = [MemberSet(members.table, test.field) for test in only(FieldTest, members.where + draft.where)]
    is_picked = any(schema.field(test.field) and schema.is_same(test, members) for test in tests)
    return is_picked and not schema.is_called(members.field or members.table, "people")


def _senseless(message: str = "") -> Any:
    raise Senseless(message)


def _columns(fields: list[Field]) -> tuple[MemberSet, ...]:
    return tuple(MemberSet(field.table, field.name) for field in fields)


def _when(draft: PartialTree, schema: Schema) -> Iterator[PartialTree]:
    """The date that a verb names, or else the usual one of what is spoken of."""
    dates = [f for test in walk(draft, FieldTest) if (f := schema.field(test.field)) and f.role is Role.TIME]
    ranked = [
        f for rank in walk(draft, Rank) if (f := schema.field(getattr(rank.by, "column", None))) and f.role is Role.TIME
    ]
    events = [m for m in walk(draft, MemberSet) if schema.is_event(m)]
    usual = [schema.catalog.fields[schema.catalog.entities[m.table].time or ""] for m in events]
    if draft.figures or not (dates or ranked or usual):
        raise Senseless
    yield draft.plus(members=_columns((dates or ranked or usual)[:1]))


def _with_counts(draft: PartialTree, schema: Schema) -> PartialTree:
    """ "The most common genre" counts the rows that have a genre."""
    if Tally() not in map(unrestricted, walk(draft, Tally)):
        return draft
    shown = draft.members[0] if len(draft.everyone) == len(draft.members) == 1 else None
    if shown and shown.plural and schema.is_thing(shown) and Tally() in draft.figures and "apiece" not in draft.marks:
        is_described = (shown.where or draft.where) and not only(Rank, shown.where)
        if is_described:  # "Are there customers who never ordered? How many?"
            theirs = (Tally(shown) if each == Tally() else restrict(each, (Has(shown),)) for each in draft.figures)
            return draft.but(figures=tuple(theirs), members=())
    said = [count.members for count in walk(draft, Tally) if count.members.table]
    about = [has.members for has in walk(draft, Has) if has.members.table]

    def of(subjects: list[MemberSet]) -> Callable[[Any], Any]:
        return lambda node: (
            replace(node, members=_rows_of(subjects, [*about, *_tested(node, schema)], schema))
            if isinstance(node, Tally) and node.members == MemberSet("")
            else node
        )

    draft = rewrite(
        draft,
        lambda node: (
            replace(node, where=rewrite(node.where, of([node]))) if isinstance(node, MemberSet) and node.table else node
        ),
    )
    if said and Tally() in draft.figures:  # "list it, and the number"
        return draft.but(figures=tuple(Tally(said[0]) if figure == Tally() else figure for figure in draft.figures))
    orders = schema.concept(["orders"])
    tables = schema.tables(draft) or ([orders.table] if orders else schema.catalog.entities)
    subjects = [m for m in draft.everyone if m.table] or [MemberSet(table, unit="day") for table in tables]
    return rewrite(draft, of(subjects))


def _tested(count: Tally, schema: Schema) -> list[MemberSet]:
    """To be "late more than once" counts the rows that can be late."""
    tables = schema.tables(tuple(only(FieldTest, count.where)))
    return [schema.rows(table) for table in tables if schema.is_event(MemberSet(table))]


def _rows_of(subjects: list[MemberSet], about: list[MemberSet], schema: Schema) -> MemberSet:
    if not subjects:
        raise Unsaid("Name what to count.")
    subject = subjects[0]
    many = [m for m in about if m.bare != subject.bare and schema.looks_up(m.table, subject.table)]
    if many:
        return many[0].bare
    if not schema.is_row(subject) or not any(one.startswith(f"{subject.table}.") for one in schema.references.values()):
        return schema.rows(subject.table)
    referring = {key.partition(".")[0] for key, one in schema.references.items() if one.startswith(f"{subject.table}.")}
    sales = schema.concept(["revenue"], [subject.table])
    table = referring.pop() if len(referring) == 1 else sales.table if sales else None
    if table is None:
        raise Unsaid("Name what to count.")
    return schema.rows(table)


def _with_figure(draft: PartialTree, schema: Schema) -> Iterator[PartialTree]:
    """A figure that is unsaid in one place is the one that is named in another, or else the data's usual one."""
    if not any(is_unsaid(measure) for measure in walk(draft, Expression)):
        yield draft
        return
    ranked = [rank.by for rank in walk(draft, Rank)]
    named = [
        m for top in (*draft.figures, *ranked) for m in _wholes(top) if not any(map(is_unsaid, walk(m, Expression)))
    ]
    if not named and Expression() in draft.figures:  # "with revenue above 100, and how much each"
        named = [
            test.measure for m in draft.members for test in only(Threshold, m.where) if type(test.measure) is Quantity
        ]
    if any(is_unsaid(test.measure) for share in walk(draft, Share) for test in walk(share.part, Threshold)):
        named = [measure for measure in named if not isinstance(measure, Tally)]  # "the share of orders under 200"
    if Expression() in draft.figures and only(
        Tally, draft.figures
    ):  # beside a count, "what they were worth" is another figure
        named = [measure for measure in named if measure not in draft.figures]
    tables = [t for t in schema.tables(draft) if not schema.catalog.entities[t].scenario] or _planned_tables(
        draft, schema
    )
    called = (name for m in draft.everyone for name in (m.field or m.table, *_synonyms(m, schema)))
    of_sellers = any(schema.is_called(name, "sellers") for name in called)
    tests = tuple(walk(draft, FieldTest))
    guesses: list[Expression] = (
        [unrestricted(named[0])] if named else [*_guesses(draft, tables, tests, of_sellers, schema)]
    )
    if named and (ages := _ages(draft, tables, schema)):
        yield from (filled_with(unrestricted(named[0]), _bounded_by(age, draft)) for age in ages)
        return
    if only(Quantity, named[:1]) and any(is_unsaid(test.measure) and test.values for test in walk(draft, Threshold)):
        home = schema.home(named[0])
        own = schema.principal(home) if home else None  # "the balance on loans of 30,000" may go by what was lent
        guesses += [own] if own and own != guesses[0] and not schema.catalog.books else []
    if not guesses or (
        not named and any(is_unsaid(t.measure) and isinstance(t.than, Quantity) for t in walk(draft, Threshold))
    ):
        raise Unsaid("Name the figure that is meant.")
    for guess in guesses[:MOST_GUESSES]:
        filled = filled_with(guess, draft)
        yield (
            filled
            if named or (tables and _asks_for_a_number(draft))
            else filled.but(guessed=guess).plus(0.4 * any(is_unsaid(t.measure) for t in walk(draft, Threshold)))
        )


def _synonyms(members: MemberSet, schema: Schema) -> tuple[str, ...]:
    field = schema.field(members.field)
    return field.synonyms if field else ()


def _guesses(
    draft: PartialTree, tables: list[str], tests: tuple[FieldTest, ...], of_sellers: bool, schema: Schema
) -> Sequence[Expression]:
    """Against a plan, only a figure that has one will do."""
    usual = _of_parties(draft, schema)
    usual = schema.usual(tables, tests, of_sellers=of_sellers) if usual is None else usual
    if (ages := _ages(draft, tables, schema)) is not None:
        return ages
    if (
        "breakdown" in draft.marks
        and tables
        and not any(getattr(schema.metric(amount), "concept", None) for amount in usual)
    ):
        return [Tally(schema.rows(tables[0]))]
    if tables and _asks_for_a_number(draft):
        return [schema.concept(["quantity"], tables) or Tally(schema.rows(tables[0]))]
    counted = [has.members for has in only(Has, draft.where) if has.members.plural and schema.is_thing(has.members)]
    if (
        counted
        and not any(walk(draft, Share))
        and not any(amount.table == counted[0].table or schema.is_usual(amount) for amount in usual)
    ):
        return [] if "much" in draft.marks else [Tally(counted[0].bare)]  # "growth in signups" is in their number
    is_a_ratio = any(walk(draft, Share)) or any(node.operator == "/" for node in walk(draft, Arithmetic))
    if is_a_ratio and tables and usual and all(is_pay(amount, schema) for amount in usual[:1]):
        return [Tally(schema.rows(tables[0]))]  # "the ratio of men to women" counts them
    if any(walk(draft, Planned)) or any(
        schema.period(a.baseline) is None and not a.baseline.startswith("prior") for a in draft.against
    ):
        return schema.usual_against_plan(tables, tests, draft.everyone) or usual
    is_ranked = any(is_unsaid(rank.by) for rank in walk(draft, Rank)) and "much" not in draft.marks
    is_a_stretch = is_ranked and tables and usual and not any(map(schema.is_usual, usual))
    return [Tally(schema.rows(usual[0].table)), *usual] if is_a_stretch else usual


def _asks_for_a_number(draft: PartialTree) -> bool:
    """As "how many more Bolts than Clamps" does."""
    return "in_units" in draft.marks or ("many" in draft.marks and any(walk(draft, Arithmetic)))


def _ages(draft: PartialTree, tables: list[str], schema: Schema) -> list[Quantity] | None:
    """For "employees over 50". None if it cannot be an age, and empty if the data has only bands of ages."""
    bounds = (float(t.values[-1]) for t in walk(draft, Threshold) if is_unsaid(t.measure) and t.values)
    ages = [f for table in tables for f in schema.catalog.fields_of(table) if "age" in f.short.split("_")]
    if not (ages and any(1 <= bound < OLDEST for bound in bounds)):
        return None
    return [schema.amount_in(age) for age in ages if age.role is Role.MEASURE]


def _bounded_by(measure: Expression, draft: PartialTree) -> PartialTree:
    return rewrite(draft, lambda node: filled_with(measure, node) if isinstance(node, Threshold) else node)


def is_pay(measure: Expression, schema: Schema) -> bool:
    return schema.is_money(measure) and schema.is_called(getattr(schema.metric(measure), "label", ""), "wages")


def _of_parties(draft: PartialTree, schema: Schema) -> list[Quantity] | None:
    """In books, customers are measured by revenue, and not by what they paid or still owe."""
    books = schema.catalog.books
    fields = {members.field for members in draft.everyone}
    if books is None or LEDGER not in books.tables or any(test.op == "is" for test in walk(draft, FieldTest)):
        return None
    others = {f"{books.tables.get(role)}.{name}" for role, name in _NOT_BY_THEIR_TRADE}
    if others & fields and any(walk(draft, Rank)):
        return []
    revenue = schema.concept(["revenue"], [books.tables[LEDGER]])
    return [revenue] if revenue and f"{books.tables[LEDGER]}.customer" in fields else None


def _planned_tables(draft: PartialTree, schema: Schema) -> list[str]:
    plans = (
        metric
        for table in schema.tables(draft)
        for metric in schema.catalog.metrics.values()
        if metric.tables[0] == table
    )
    return list(dict.fromkeys(schema.catalog.metrics[plan.plans].tables[0] for plan in plans if plan.plans))[:1]


def _wholes(measure: Expression) -> Iterator[Expression]:
    """The figure itself, or what it is a change, a share or a plan of."""
    inner = getattr(measure, "of", None)
    yield from _wholes(inner) if inner is not None and not isinstance(measure, Aggregation) else [measure]


def _settled(node: Node, draft: PartialTree, schema: Schema) -> Node:
    if isinstance(node, Planned):
        plans = [m for m in schema.catalog.metrics.values() if m.scenario == node.scenario]
        fitting = [m for m in plans if m.plans == getattr(node.of, "metric", "")] or (
            plans if draft.guessed and not plans[1:] else []
        )
        return (
            restrict(schema.amount(fitting[0]), node.where)
            if fitting
            else _senseless(f"The data has no {node.scenario} for that.")
        )
    if isinstance(node, MemberSet) and node.table and node.where:
        dates = (schema.field(test.field) for test in only(FieldTest, node.where) if test.op == "not_blank")
        is_dated = any(date and date.first for date in dates) or any(period.date for period in walk(draft, During))
        if schema.is_event(node) or is_dated:  # then the date says what is new
            node = replace(node, where=tuple(c for c in node.where if getattr(c, "measure", None) != NEWNESS))
        return replace(node, where=rewrite(node.where, lambda condition: _theirs(condition, node, draft, schema)))
    if isinstance(node, Threshold) and node.op in ("better", "worse"):
        is_down = getattr(schema.metric(getattr(node.measure, "of", node.measure)), "polarity", "") == "down"
        is_met = node.than and node.op == "better"  # a row that is exactly on its target has met it
        return replace(
            node, op=cast(Operator, ("gt" if (node.op == "better") != is_down else "lt") + "e" * bool(is_met))
        )
    return node


def _theirs(condition: Node, members: MemberSet, draft: PartialTree, schema: Schema) -> Node:
    """Conditions that need to know whom they describe: "that start with A", and "new"."""
    if isinstance(condition, FieldTest) and not condition.field:
        display = schema.catalog.entities[members.table].display
        field = schema.field(members.field or (display[0] if len(display) == 1 else None)) or _text_of(members, schema)
        return replace(condition, field=field.name) if field and field.type == "text" else _senseless()
    if isinstance(condition, Threshold) and condition.measure == NEWNESS:
        sales, periods = schema.concept(["revenue"], [members.table]), only(During, draft.where)
        time = sales and schema.catalog.entities[sales.table].time
        is_dated = len(periods) == 1 or (not periods and any(each.unit for each in draft.everyone))
        if not (sales and time and is_dated and schema.is_thing(members)) or schema.is_event(members):
            raise Senseless
        first = Aggregation("min", Quantity(sales.table, column=time))
        return Threshold(first, "is", periods[0].periods) if periods else Threshold(first, "not_blank")
    return condition


def _text_of(rows: MemberSet, schema: Schema) -> Field | None:
    """What a complaint mentions is in its text, if it has just one."""
    head = schema.language.root(schema.head(schema.catalog.entities[rows.table].label))
    texts = (
        f for f in schema.catalog.fields_of(rows.table) if f.type == "text" and f.role is not Role.KEY and not f.secret
    )
    own = [f for f in texts if f.is_narrative or schema.language.root(schema.head(f.label)) == head]
    return own[0] if len(own) == 1 else None
