"""Binds values, literals and text matches to their fields, as conditions on rows."""

from dataclasses import replace

from milliner.reasoners.planner.context import Context, Unclear
from milliner.reasoners.planner.terms import Found, Rule, Term, search, tagged, text_of
from milliner.semantic.catalog import Field, Role
from milliner.semantic.query import Filter, Operator, Scalar
from milliner.sources.tables import ColumnType

OPPOSITES: dict[Operator, Operator] = {
    "is": "is_not", "is_not": "is", "gt": "lte", "lte": "gt", "lt": "gte", "gte": "lt",
    "contains": "not_contains", "not_contains": "contains", "blank": "not_blank", "not_blank": "blank",
}  # fmt: skip
TEXT_MATCHES: tuple[Operator, ...] = ("contains", "starts_with", "ends_with")
_NOT_AFTER_A_VALUE = ("high", "low", "latest", "earliest", "or_more", "or_less")
_TRUE = ("1", "yes", "y", "true", "t")


def condition(text: str, field: Field, op: Operator, *values: Scalar) -> Term:
    wanted = Filter(field=field.name, op=op, values=values)
    return Term(text, frozenset({"condition"}), table=field.table, field=field, filter=wanted)


def negate(term: Term) -> Term:
    if term.filter is None or term.filter.op not in OPPOSITES or term.filter.alternatives:
        raise Unclear(f'I cannot turn "{term.text}" into its opposite. Say which rows to keep instead.')
    return replace(term, filter=term.filter.model_copy(update={"op": OPPOSITES[term.filter.op]}))


def _is_asked_for(found: Found) -> bool:
    """Whether the noun that starts a match is something to show or count, and not only the name of a condition."""
    return bool(search("(by|each|per|which|count|distinct|high|low|list) number? $", found.before))


def _naming_field(noun: Term, context: Context) -> Field | None:
    if noun.entity and len(noun.entity.display) == 1:
        return context.catalog.fields[noun.entity.display[0]]
    return context.catalog.fields.get(f"{noun.table}.name") if noun.entity else noun.field


def _text_in_name(found: Found, context: Context) -> list[Term] | None:
    """In "a song with 'Hey' in its name", the name is the song's."""
    owner = found.before[-1] if found.follows("field") else None
    if owner is None or owner.field is None or not owner.field.short.endswith(found["noun"].text.casefold()):
        return _text_match(found, context)
    match = condition(found.text, owner.field, "contains", found["text"].text)
    return [negate(match) if tagged(found.all(), "not") else match]


def _text_match(found: Found, context: Context) -> list[Term] | None:
    noun, text = found["noun"], found["text"]
    field = _naming_field(noun, context)
    if field is None or (noun.entity and text.has("value") and text.field != field):
        return None
    op: Operator = next((op for op in TEXT_MATCHES if found["op"].has(op)), "contains")
    match = condition(found.text, field, op, text.text)
    is_only_noun = not tagged(found.before, "noun", "amount")
    kept = [noun] if noun.entity or is_only_noun or _is_asked_for(found) else []
    return [*kept, negate(match) if tagged(found.all(), "not") else match]


def _field_before_value(found: Found, _: Context) -> list[Term] | None:
    name, *rest = found.all()
    is_asked_for = _is_asked_for(found) and not tagged(found.after[:1], "noun")
    return rest if name.field == rest[-1].field and not is_asked_for else None


def _field_after_value(found: Found, _: Context) -> list[Term] | None:
    value, name = found.all()
    return [value] if name.field == value.field else None


def _table_beside_its_name(found: Found, _: Context) -> list[Term] | None:
    """In "the artist Queen", the noun only says what Queen is."""
    entity, value = found["table"].entity, found["value"]
    names_it = entity and value.field and value.field.name in entity.display
    is_alone = not tagged(found.before + found.after, "noun", "amount", "much")
    if not names_it or is_alone or _is_asked_for(found):
        return None
    return [term for term in found.all() if term is not found["table"]]


def _literal(found: Found, context: Context) -> list[Term] | None:
    """A number or quoted text that the search for values did not place: "order 10248", "code equal to 2"."""
    noun, literal = found["noun"], found["literal"]
    field = _naming_field(noun, context)
    if noun.entity and literal.number is not None:
        field = context.catalog.fields.get(noun.entity.key or "")
    if field is None or field.role is Role.TIME or literal.has("value", "percent"):
        return None
    if literal.has("period") and not (found.get("equal") or (noun.field and noun.has("orderable"))):
        return None
    if literal.has("number") and (_is_asked_for(found) or tagged(found.after[:1], *_NOT_AFTER_A_VALUE)):
        return None
    value = literal.text if literal.number is None or field.type is ColumnType.TEXT else plain(literal.number)
    kept = [noun] if noun.entity else []
    return [*kept, *found.all("not"), condition(found.text, field, "is", value)]


def _further_literal(found: Found, _: Context) -> list[Term] | None:
    """ "In department 10 or 20"."""
    first, numbers = found["first"], tagged(found.all(), "number")
    if first.filter is None or first.filter.op != "is" or any(isinstance(v, str) for v in first.filter.values):
        return None
    values = (*first.filter.values, *(plain(term.number) for term in numbers if term.number is not None))
    return [replace(first, filter=first.filter.model_copy(update={"values": values})).also("several")]


def _as_members(found: Found, _: Context) -> list[Term] | None:
    """A column of plain numbers may sort rows into kinds: "each advisor", "which major", "ages and their counts"."""
    figure, others = found["figure"], found.before + found.after
    if figure.field is None or figure.entity or figure.field.unit.kind != "number":
        return None
    if figure.metric and figure.metric.concept:
        return None
    grouped = search("(each|which|common|distinct) figure:(figure)", [*found.before, figure, *found.after])
    is_grouped = grouped is not None and grouped["figure"].field == figure.field
    is_tallied = figure.has("plural") and not found.before and search("^(and|comma)+ count", others)
    if not (is_grouped or is_tallied) or found.follows("sum", "avg", "high", "low"):
        return None
    return [figure.becomes("noun", "field", "orderable", *figure.tags & {"plural"}, amount=None, metric=None)]


def plain(number: float) -> Scalar:
    return int(number) if number == int(number) else number


def _value(found: Found, _: Context) -> list[Term] | None:
    value = found["value"]
    return (
        [condition(value.text, value.field, "is", *value.values).also(*value.tags & {"named"})] if value.field else None
    )


def _flag(found: Found, _: Context) -> list[Term] | None:
    field = found["flag"].field
    if field is None or found.follows("by", "each", "per"):
        return None
    true = next((value for value in field.values if value.casefold() in _TRUE), "true")
    as_typed: dict[ColumnType, Scalar] = {ColumnType.BOOLEAN: True, ColumnType.INTEGER: 1}
    return [condition(found.text, field, "is", as_typed.get(field.type, true))]


def _alternatives(found: Found, _: Context) -> list[Term] | None:
    """Values of one field: "East or West", "East and West", "East vs West"."""
    first, *others = tagged(found.all(), "condition")
    if first.filter is None:
        return None
    alike = []
    for other in others:
        if other.filter is None or (other.filter.field, other.filter.op) != (first.filter.field, first.filter.op):
            break
        alike.append(other)
    if not alike:
        return None
    end = next(place for place, term in enumerate(found.all()) if term is alike[-1]) + 1
    joined, rest = found.all()[:end], found.all()[end:]
    values = tuple(value for term in (first, *alike) if term.filter for value in term.filter.values)
    merged = replace(first, text=text_of(joined), filter=first.filter.model_copy(update={"values": values}))
    is_conjunction = tagged(joined, "and") and not tagged(joined, "or")
    return [merged.also("several", *(["conjunction"] if is_conjunction else [])), *rest]


def _absent(found: Found, _: Context) -> list[Term] | None:
    noun = found["noun"]
    if noun.field is None or noun.metric or tagged(found.after[:1], "condition", "number", "gt", "gte", "lt", "lte"):
        return None
    is_filled = bool(tagged(found.all(), "not")) == bool(tagged(found.all(), "blank"))
    return [condition(found.text, noun.field, "not_blank" if is_filled else "blank")]


def _present(found: Found, context: Context) -> list[Term] | None:
    """Unlike "customers with their fax", "customers that have a fax" leaves some out."""
    field = found["noun"].field
    is_condition = found["with"].has("have") or tagged(found.before, "count")
    return _absent(found, context) if field and field.blanks and is_condition else None


def _exclusion(found: Found, _: Context) -> list[Term]:
    word, excluded = found["not"], found["condition"]
    return [negate(excluded).also("negated", *word.tags & {"none"}, *([] if word.has("aside") else ["denied"]))]


def _further_exclusions(found: Found, _: Context) -> list[Term]:
    """ "Excluding Texas and furniture" leaves out both."""
    first, *rest = found.all()
    further = tagged(rest, "condition", "period")
    return [first, *(term.becomes("left_out") if term.has("period") else negate(term) for term in further)]


def _parts_of_name(found: Found, context: Context) -> list[Term] | None:
    """ "Name" is all the columns that name a row, such as a first and a last name."""
    name = found["name"]
    fields = [context.catalog.fields[field] for field in name.entity.display] if name.entity else []
    parts = [name.becomes("noun", "field", entity=None, metric=None, field=field) for field in fields]
    return [term for part in parts for term in (Term("and", frozenset({"and"})), part)][1:]


def _as_rows(found: Found, _: Context) -> list[Term] | None:
    """Where a table is called "sales", that is money, but not in "3 sales", "the last sale" or "dates of sales"."""
    *before, figure = found.all()
    cue = before[0]
    is_rows = {
        "latest": True,
        "earliest": True,
        "number": cue.text[0].isalnum() and not cue.has("period") and not found.follows("high", "low"),
        "low": cue.has("countable") or not figure.has("plural"),
        "high": not figure.has("plural") and figure.entity is not None and figure.entity.name.endswith("s"),
        "field": cue.table == figure.table,
        "figure": cue.table == figure.table,
    }
    is_table = figure.entity and figure.entity.name.startswith(figure.text.casefold())
    if not is_table or not any(holds for tag, holds in is_rows.items() if cue.has(tag)):
        return None
    tags = figure.tags - {"figure", "amount"} | {"noun", "entity"}
    return [*before, replace(figure, tags=tags, amount=None, metric=None, field=None)]


def _qualified_field(found: Found, _: Context) -> list[Term] | None:
    """In one flat table, "customer segment" is the segment, and not the customer's name as well."""
    first, head = found.all()
    is_a_thing = first.field and first.text.casefold() != first.field.label.casefold() and " " not in first.text
    return [head] if is_a_thing and not first.has("plural") and not head.metric else None


def _compound(found: Found, context: Context) -> list[Term] | None:
    """ "Customer orders" are orders, and "sales transactions" are transactions."""
    first, head = found.all()
    if (
        (first.has("noun") and first.has("plural"))
        or first.has("sum")
        or found.follows("which", "high", "low", "by", "each")
    ):
        return None
    if first.text.casefold().endswith(" in"):  # a table called "enrolled in"
        return None
    if first.table in context.lookups(head.table):
        return [head] if first.has("noun") or head.has("plural") else None
    if first.has("noun"):
        raise Unclear(f'I do not know "{found.text}" in this data. {context.session()}')
    return None


def _modifiers_last(found: Found, context: Context) -> list[Term] | None:
    """Makes "total 2017 furniture sales" read like "total sales 2017 furniture"."""
    *modifiers, head = found.all()
    if head.entity and head.has("noun") and not head.entity.time and not found.follows("in", "to", "not"):
        for stray in (term for term in tagged(modifiers, "condition") if term.table not in context.lookups(head.table)):
            raise Unclear(f'"{stray.text}" does not describe {head.text} in this data. {context.session()}')
    return None if head.has("unit", "time") or found.follows("not") else [head, *modifiers]


CONDITIONS: tuple[Rule[Context], ...] = (
    Rule("figure:(figure)", _as_members),
    Rule("(?=noun) field (?=noun) (?!hint) field", _qualified_field),
    Rule("noun:(noun) with? not? op:(contains|starts_with|ends_with) text:(text|value|number)", _text_match),
    Rule("not? op:(with|contains) text:(text) in noun:(field)", _text_in_name),
    Rule("field (equal|link|in|of|to|by|not|both)* value", _field_before_value),
    Rule("value field", _field_after_value),
    Rule("table:(entity) link? value:(value)", _table_beside_its_name),
    Rule("value:(value) table:(entity)", _table_beside_its_name),
    Rule("noun:(noun) not:(not)? equal:(equal|link)? literal:(text|number)(?!noun|amount)", _literal),
    Rule("first:(condition) ((comma|and|or)+ (?!value|period) number)+ (?!noun|amount)", _further_literal),
    Rule("value:(value)", _value),
    Rule("flag:(flag)", _flag),
    Rule("condition ((comma|and|or)+ (in|of|to)? condition)+", _alternatives),
    Rule("between kept:(several)", lambda found, _: found.all("kept")),
    Rule("(not have? blank?|blank) (?!entity) noun:(noun)(?!with|in|of|period)", _absent),
    Rule("noun:(noun) not? blank", _absent),
    Rule("with:(with) noun:(noun)", _present),
    Rule("not:(not) (in|of|to|equal)* condition:(condition)", _exclusion),
    Rule(
        "(negated|left_out) ((comma|and|or)+ (?!named|negated) condition|comma? (and|or) period)+", _further_exclusions
    ),
    Rule("(number|(latest|earliest) number?|high|low|(field|figure) of) figure", _as_rows),
    Rule("name:(naming)", _parts_of_name),
    Rule("(entity|figure) entity", _compound),
    Rule("(condition|period)+ (noun|figure)", _modifiers_last),
)
