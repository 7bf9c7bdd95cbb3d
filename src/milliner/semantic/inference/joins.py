"""Finds lookups from declared keys and from names, and keeps those that the data bears out."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from milliner.naming import Phrase
from milliner.semantic.catalog import Field, Join, Role
from milliner.semantic.inference.draft import CatalogDraft
from milliner.semantic.inference.keys import is_of_goods, is_unique, names_subject, thing_of
from milliner.sources.tables import ColumnType

DECLARED = 0.0
_NAMED = 0.5
_HINTED = 0.9
_MOST_CANDIDATES = 3
_PREFIX = 3
_FEWEST_VALUES = 4
_SHORTEST_CODE, _LONG_CODE = 5, 8
_JOINABLE = (Role.KEY, Role.CATEGORY, Role.NAME)


class Candidate(NamedTuple):
    one: Field
    share: float
    """The share of the referring values that must be found there."""
    may_repeat: bool = True


def find_joins(draft: CatalogDraft) -> None:
    """Declared keys come first, so that no guess stands in the way of one."""
    owners = _Owners(draft)
    fields = [f for f in draft.fields.values() if (f.name, "join") not in draft.settled and not f.groups]
    for candidates_of in (owners.declared_by, owners.named_by, owners.keyed_alike, owners.listing):
        for field in (field for field in fields if field.name not in draft.joins):
            candidates = islice(_once(candidates_of(field)), _MOST_CANDIDATES)
            if join := next(filter(None, (checked_join(field, one, draft) for one in candidates)), None):
                add_join(join, draft)
    for field in (field for field in fields if field.name in draft.joins and _repeats_an_id(field, draft)):
        draft.revise_field(field.name, copy_of=draft.joins.pop(field.name).one)


def _repeats_an_id(name: Field, draft: CatalogDraft) -> bool:
    """A client's name beside its id is a copy, and not a second way to the clients."""
    one = draft.fields[draft.joins[name.name].one]
    key = draft.entities[one.table].key
    ids = [f for f in draft.fields_of(name.table) if f.name in draft.joins and draft.joins[f.name].one == key]
    is_copy = draft.headers[name.name] == draft.headers[one.name]
    return (
        one.role is not Role.KEY
        and one.name != key
        and any(is_copy or thing_of(field, draft) == thing_of(name, draft) for field in ids)
    )


def add_join(join: Join, draft: CatalogDraft) -> None:
    draft.joins[join.many] = join
    if draft.fields[join.many].role == Role.MEASURE:
        draft.revise_field(join.many, role=Role.KEY)
    one = draft.fields[join.one]
    is_keyless = draft.entities[one.table].key is None and one.role is Role.KEY and not one.secret
    if is_keyless and is_unique(one, draft):
        draft.revise_entity(one.table, key=one.name)
    if one.secret:
        draft.revise_field(join.many, secret=True, values=())


def checked_join(many: Field, candidate: Candidate, draft: CatalogDraft) -> Join | None:
    """The join, if enough keys are found. A key that repeats may look up only what it determines.

    Rule: joins-never-multiply.
    """
    one = candidate.one
    connected = draft.entities[many.table].connection == draft.entities[one.table].connection
    reverse = draft.joins.get(one.name)
    if not connected or many.name == one.name or (reverse and reverse.one == many.name):
        return None
    is_empty = draft.entities[many.table].rows and not draft.entities[one.table].rows
    if is_empty or (many.type != one.type and not _is_same_number(many, one, candidate)):
        return None
    keys, found, most_rows = _overlap(many, one, draft)
    if (keys and not found) or found < keys * candidate.share or (not keys and candidate.share != DECLARED):
        return None
    if most_rows > 1:
        return Join(many=many.name, one=one.name, determines=_determined(one, draft)) if candidate.may_repeat else None
    return Join(many=many.name, one=one.name)


def is_within(some: Field, every: Field, draft: CatalogDraft) -> bool:
    """Each value of one column is in the other."""
    return checked_join(some, Candidate(every, 1), draft) is not None


def _is_same_number(many: Field, one: Field, candidate: Candidate) -> bool:
    """One table may hold as text the whole numbers that another holds as numbers."""
    are_keys = candidate.share == DECLARED or many.role is one.role is Role.KEY
    return are_keys and {many.type, one.type} == {ColumnType.INTEGER, ColumnType.TEXT}


def _once(candidates: Iterable[Candidate]) -> Iterator[Candidate]:
    seen: set[str] = set()
    for candidate in candidates:
        if candidate.one.name not in seen:
            seen.add(candidate.one.name)
            yield candidate


def _overlap(many: Field, one: Field, draft: CatalogDraft) -> tuple[int, int, int]:
    sql = draft.sql(many.table)
    here, there = (sql.name(*draft.entities[field.table].path) for field in (many, one))
    key, target = sql.name(many.column), sql.name(one.column)
    if many.type != one.type:
        key, target = sql.as_text(key), sql.as_text(target)
    [(keys, found, most_rows)] = sql.select(
        f"SELECT COUNT(m.k), COUNT(CASE WHEN m.k = o.k THEN 1 END), MAX(o.n) "
        f"FROM (SELECT DISTINCT {key} AS k FROM {here}) m "
        f"LEFT JOIN (SELECT {target} AS k, COUNT(*) AS n FROM {there} GROUP BY {target}) o ON m.k = o.k"
    )
    return keys, found, most_rows or 0


def _determined(key: Field, draft: CatalogDraft) -> tuple[str, ...]:
    sql = draft.sql(key.table)
    others = [f for f in draft.fields_of(key.table) if f.name != key.name and not f.secret and not f.groups]
    if not others:
        return ()
    spreads = ", ".join(
        f"COUNT(DISTINCT {name}) + MAX(CASE WHEN {name} IS NULL THEN 1 ELSE 0 END) AS c{n}"
        for n, name in enumerate(sql.name(field.column) for field in others)
    )
    column, source = sql.name(key.column), sql.name(*draft.entities[key.table].path)
    [widest] = sql.select(
        f"SELECT {', '.join(f'MAX(c{n})' for n in range(len(others)))} "
        f"FROM (SELECT {spreads} FROM {source} WHERE {column} IS NOT NULL GROUP BY {column}) spreads"
    )
    return tuple(field.name for field, spread in zip(others, widest, strict=True) if spread == 1)


class _Owners:
    """The fields that other tables might refer to, indexed so that no field is compared with every table."""

    def __init__(self, draft: CatalogDraft) -> None:
        self._draft = draft
        self._by_subject: dict[str, list[Field]] = defaultdict(list)
        self._by_header: dict[Phrase, list[Field]] = defaultdict(list)
        self._by_value: dict[str, list[Field]] = defaultdict(list)
        self._by_first_header: dict[Phrase, list[Field]] = defaultdict(list)
        self._by_width: dict[int, list[Field]] = defaultdict(list)
        self._goods: list[Field] = []
        self._subjects = set(map(draft.subject, draft.entities))
        self._tables = {table.name.casefold(): name for name, table in draft.tables.items()}
        for table in draft.entities:
            things = {thing_of(f, draft) for f in (*draft.fields_of(table, Role.KEY), *draft.fields_of(table)[:1])}
            is_a_list = draft.subject(table)[-1:] in things  # of the plans that customers are on
            is_a_plan = draft.lexicon.scenarios.within(draft.subject(table)) and not is_a_list
            if not (is_a_plan or draft.entities[table].is_secondary):
                self._add(table)
                self._add_key(table)

    def declared_by(self, field: Field) -> Iterator[Candidate]:
        for key in self._draft.tables[field.table].foreign_keys:
            if key.column == field.column and (table := self._tables.get(key.table.casefold())):
                targets = (f for f in self._draft.fields_of(table) if f.column.casefold() == key.references.casefold())
                yield from (Candidate(one, DECLARED) for one in targets)

    def named_by(self, field: Field) -> Iterator[Candidate]:
        draft = self._draft
        thing = thing_of(field, draft)
        if field.role not in _JOINABLE or not thing or field.type == ColumnType.BOOLEAN:
            return
        if names_subject(thing, draft.subject(field.table)) and not self._belongs_elsewhere(thing, field.table):
            return
        owners = [one for one in self._by_subject.get(thing[-1][:_PREFIX], ()) if one.table != field.table]
        owners.sort(key=lambda one: (draft.subject(one.table) != thing, one.short != field.short))
        yield from filter(None, (self._candidate(field, thing, one) for one in owners))
        header = draft.headers[field.name]
        qualified = self._by_header.get(header[1:], []) if header[2:] else []  # a sales agent code is an agent code
        yield from (Candidate(one, _HINTED, may_repeat=False) for one in qualified[:1] if one.table != field.table)
        for one in self._by_header.get(header, ())[:_MOST_CANDIDATES]:
            is_theirs = _is_of_people(one.table, draft) and not _is_of_people(
                field.table, draft
            )  # a card for each customer
            may_refer = field.name != draft.entities[field.table].key or _is_article(one, draft) or is_theirs
            if one.table != field.table and may_refer:
                is_key = field.role == Role.KEY
                yield Candidate(one, _NAMED if is_key else _HINTED, may_repeat=_is_article(one, draft))

    def keyed_alike(self, field: Field) -> Iterator[Candidate]:
        """An id that heads another table under the same header, or whose codes are all those of a list of names."""
        draft, header = self._draft, self._draft.headers[field.name]
        profile = draft.profiles[field.name]
        is_a_code = profile.width >= _SHORTEST_CODE and draft.lexicon.names(
            thing_of(field, draft), "price_list", "article"
        )
        for one in self._goods if is_a_code and field.role is Role.KEY else ():  # an item number is a SKU
            if one.table != field.table and one.table not in draft.lookups(field.table):
                yield Candidate(one, _HINTED, may_repeat=False)
        if field.name == draft.entities[field.table].key or (
            field == draft.fields_of(field.table)[0] and profile.unique
        ):
            return
        if field.role in (Role.KEY, Role.TEXT) and not draft.entities[field.table].is_secondary:
            yield from (
                Candidate(one, _HINTED, may_repeat=False)
                for one in self._by_first_header.get(_in_full(header, draft), ())
            )
        is_a_code = field.type == ColumnType.TEXT and field.role in (Role.KEY, Role.CATEGORY)
        for one in self._by_width.get(profile.width, ()) if is_a_code and (profile.distinct or 0) > 1 else ():
            is_told = draft.subject(one.table)[-1] in header or (profile.width >= _LONG_CODE and field.role is Role.KEY)
            if is_told and one.table != field.table and one.table not in draft.lookups(field.table):
                yield Candidate(one, 1.0, may_repeat=False)

    def listing(self, field: Field) -> Iterator[Candidate]:
        """A list with no ids, whose names hold every value of the column, whatever either is called."""
        values = self._draft.profiles[field.name].values
        if field.role is not Role.CATEGORY or len(values) < _FEWEST_VALUES or values[0] not in self._by_value:
            return
        joined = {self._draft.fields[end].table for join in self._draft.joins.values() for end in (join.many, join.one)}
        lists = (one for one in self._by_value[values[0]] if one.table not in (field.table, *joined))
        yield from (Candidate(one, 1.0, may_repeat=False) for one in lists)

    def _belongs_elsewhere(self, thing: Phrase, table: str) -> bool:
        """As territory_id in employee_territories does when there are territories, and a model in sales_by_model."""
        subject = self._draft.subject(table)
        return thing != subject and (thing in self._subjects or self._draft.lexicon.has(subject, "broken_down"))

    def _candidate(self, field: Field, thing: Phrase, one: Field) -> Candidate | None:
        subject, keys = self._draft.subject(one.table), field.role == Role.KEY and one.role == Role.KEY
        if thing == subject and (keys or one.short == field.short):
            is_name = one.role is Role.NAME or one == self._draft.fields_of(one.table)[0]
            return Candidate(one, _NAMED, may_repeat=keys or (is_name and _is_list(one.table, self._draft)))
        if keys and one.short == field.short and names_subject(thing, subject):
            return Candidate(one, _NAMED, may_repeat=_is_list(one.table, self._draft))
        if thing[-len(subject) :] == subject or (field.role == Role.KEY and names_subject(thing, subject)):
            return Candidate(one, _HINTED, may_repeat=False)
        return None

    def _add_key(self, table: str) -> None:
        draft, entity = self._draft, self._draft.entities[table]
        for first in draft.fields_of(table)[:1]:
            if (
                draft.profiles[first.name].unique
                and first.role in (Role.KEY, Role.TEXT)
                and draft.headers[first.name][1:]
            ):
                self._by_first_header[_in_full(draft.headers[first.name], draft)].append(first)
            if first.name == entity.key and is_of_goods(table, draft) and _is_article(first, draft):
                self._goods.append(first)
            if first.name == entity.key and entity.display and first.type == ColumnType.TEXT:
                self._by_width[draft.profiles[first.name].width].append(first)

    def _add(self, table: str) -> None:
        draft, subject = self._draft, self._draft.subject(table)
        fields = draft.fields_of(table, *_JOINABLE)
        for field in fields:
            thing = thing_of(field, draft)
            is_key = field.name == draft.entities[table].key
            is_its_own = is_key or (field.name,) == draft.entities[table].display
            if subject and (names_subject(thing, subject) or (not thing and field.role != Role.CATEGORY) or is_its_own):
                self._by_subject[subject[-1][:_PREFIX]].append(field)
            identifies = draft.profiles[field.name].unique or _is_article(field, draft)
            display = draft.entities[table].display
            is_a_list = not (draft.entities[table].key or draft.entities[table].time)
            if (field.name,) == display and is_a_list:
                for value in draft.profiles[field.name].values:
                    self._by_value[value].append(field)
            is_first_key = display and field.role is Role.KEY and field == draft.fields_of(table, Role.KEY)[0]
            is_own = field is fields[0] or (field.name,) == display or is_first_key
            is_named = subject[: len(thing)] == thing or _is_of_people(table, draft)
            is_of_them = is_key and is_named and draft.lexicon.names(thing, "individual")
            is_initials = (
                is_key and field.role is Role.KEY and thing == ("".join(word[0] for word in subject),)
            )  # po_id
            if thing and is_own and identifies and (is_of_them or is_initials or _is_list(table, draft)):
                self._by_header[draft.headers[field.name]].append(field)


def _in_full(header: Phrase, draft: CatalogDraft) -> Phrase:
    return tuple(draft.vocabulary.abbreviations.get(word, word) for word in header)


def _is_of_people(table: str, draft: CatalogDraft) -> bool:
    return draft.lexicon.ends(draft.subject(table), "individual")


def _is_article(field: Field, draft: CatalogDraft) -> bool:
    """A SKU in a list of products is meant as its key, even if it repeats."""
    is_listed = draft.lexicon.ends(draft.subject(field.table), "price_list")
    return is_listed and draft.lexicon.names(draft.headers[field.name], "article")


def _is_list(table: str, draft: CatalogDraft) -> bool:
    """It describes things, and records no flow of money or goods. Two tables of flows are never joined on a name."""
    headers = [draft.headers[field.name] for field in draft.fields_of(table, Role.MEASURE)]
    if draft.entities[table].display and not draft.fields_of(table, Role.TIME):
        return True
    return all(draft.lexicon.has(header, "average") for header in headers)
