"""Which date makes something the latest or the earliest."""

from milliner.reasoners.planner.context import Context, Unclear
from milliner.reasoners.planner.terms import Found, Term, field_term, tagged
from milliner.reasoners.planner.tokens import phrase_of, root_of
from milliner.semantic.catalog import Field, Role


def date_to_rank(noun: Term, found: Found, context: Context) -> Term:
    if found.all()[-1] is noun and (dates := tagged(found.after[:1], "time")):
        raise Unclear(f'I cannot tell which date "{noun.text} {dates[0].text}" is. Call it by its column\'s name.')
    event = _event(found)
    field = _date_of_event(event, noun, context) if event else _own_date(noun, context)
    return field_term(field, "time")


def _event(found: Found) -> Term | None:
    """In "shipped last" and "most recently shipped", a status is also something that happened on a date of its own."""
    word = found["word"]
    if word.text.casefold().endswith("ly"):
        near = found.before + found.after
    else:
        near = found.before[-1:] if found.all()[-1] is word else []
    return next((term for term in tagged(near, "condition") if term.text.casefold().endswith("ed")), None)


def _date_of_event(event: Term, noun: Term, context: Context) -> Field:
    root = root_of(event.text.casefold())
    fields = (field for table in context.lookups(noun.table) for field in context.catalog.fields_of(table))
    dates = [field for field in fields if field.role is Role.TIME and root in map(root_of, phrase_of(field.label))]
    if len(dates) != 1:
        raise Unclear(f'I cannot tell when each {noun.text} was "{event.text}". Name the date to go by.')
    return dates[0]


def _own_date(noun: Term, context: Context) -> Field:
    is_event = noun.entity or (noun.field and noun.field.role is Role.KEY)
    time = context.catalog.entities[noun.table].time if is_event else None
    if time is None and noun.entity and len(years := context.years(noun.table)) == 1:
        time = years[0].name
    if time is None:
        raise Unclear(f'I cannot put "{noun.text}" in order of time. Name a date or a period.')
    return context.catalog.fields[time]
