"""Phrases that only describe all of the data, as "across both files" does. Each is checked against the data."""

import re
from collections.abc import Iterator, Sequence
from datetime import date

from milliner.datasets.model import Dataset
from milliner.language.schema import Schema
from milliner.language.tokens import tokenise
from milliner.naming import stems_of
from milliner.notes import Note, basis
from milliner.sources.tables import Table

_MONTHS_IN = {"months": 1, "quarters": 3, "years": 12}
_THE_ONLY = r"(?i)\b((?:end|start) of|during|for|in|over) the (?:whole |entire |full )?{}\b(?=\W*$)"


def without_extents(text: str, schema: Schema, tables: Sequence[Table]) -> tuple[str, tuple[Note, ...]]:
    """ "In both years" stays, since it may ask for members that have rows in each."""
    language, notes = schema.language, []
    spanning, together = ("|".join(listed) for listed in (language.names["spanning"], language.words["together"]))
    count = rf"both(?: of)?(?: the| our)?|(?:all )?(?:the|these|our|all) (?P<number>\d+|{'|'.join(language.numbers)})"
    pattern = (
        rf"(?i),? (?P<link>(?:{spanning}|in|for|of|from|on) )?(?:{count}) (?P<noun>\w+)(?P<sum> (?:{together}))?\b"
    )
    is_plain = not any(token.word in language.names["spreading"] for token in tokenise(text))
    for found in re.finditer(pattern, text) if is_plain else ():
        number, noun = (found["number"] or "2").lower(), found["noun"].lower()
        link, is_span = (found["link"] or "").strip().lower(), noun in _MONTHS_IN
        is_summed = found["sum"] or link in language.names["spanning"] or (found["number"] and is_span and link)
        if found["number"] and not is_span and noun not in language.names["sources"]:
            is_summed = found["sum"]  # "across the four regions" may ask for each
        is_last = not re.match(r"\s+(?:to|of|from|ending|ended|before|after|since|up|in|until)\b", text[found.end() :])
        if is_summed and is_last and int(language.numbers.get(number, number)) in _counts(noun, schema, tables):
            text = text.replace(found[0], "", 1)
            notes.append(basis("reading", f'"{found[0].strip(" ,")}" is all of the data.'))
    first, last = extent_of(schema, list(schema.catalog.entities))
    for unit, months, form in (("month", 1, "%Y-%m"), ("year", 12, "%Y")):
        if first and last and _spanned(first, last, months) == 1 and not (months > 1 and schema.catalog.books):
            text = re.sub(_THE_ONLY.format(unit), rf"\1 {last:{form}}", text)
    return text, tuple(notes)


def extent_of(schema: Schema, tables: Sequence[str]) -> tuple[date | None, date | None]:
    """The first and the last date of these tables' rows, other than a plan's."""
    entities = (schema.catalog.entities.get(table) for table in tables)
    fields = (schema.field(entity.time) for entity in entities if entity and not entity.scenario)
    days = [day for field in fields if field and not field.ambiguity for day in (field.first, field.last) if day]
    return min(days, default=None), max(days, default=None)


def _counts(noun: str, schema: Schema, tables: Sequence[Table]) -> Iterator[int]:
    """How many of such things the data could be said to have."""
    first, last = extent_of(schema, list(schema.catalog.entities))
    if noun in _MONTHS_IN:
        yield from [_spanned(first, last, _MONTHS_IN[noun])] if first and last else []
        return
    named = [field for field in schema.catalog.fields.values() if stems_of(noun)[0] in stems_of(field.label)]
    yield from (len(field.values) for field in named if field.values)
    if noun in schema.language.names["sources"] and not named:
        used = [{part.origin for part in Dataset.of(table).parts if part.used} for table in tables]
        dated = [parts for parts, table in zip(used, tables, strict=True) if Dataset.of(table).kind != "lookup"]
        every = set[str]().union(*dated)
        yield from [len(every)] if every in dated else []


def _spanned(first: date, last: date, months: int) -> int:
    start, end = ((day.year * 12 + day.month - 1) // months for day in (first, last))
    return end - start + 1
