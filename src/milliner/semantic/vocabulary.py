"""Domain words as data: what columns and accounts are called, and how metrics follow from one another."""

from collections.abc import Iterable, Mapping
from functools import cache, reduce
from importlib.resources import files
from typing import Any, Literal, Self

import yaml
from pydantic import ValidationError

from milliner.books.vocabulary import BooksVocabulary, BooksWords, LedgerLine
from milliner.errors import InvalidInput
from milliner.frozen import Frozen
from milliner.semantic.catalog import Polarity, UnitKind

Words = tuple[str, ...]
Aggregate = Literal["sum", "avg", "closing", "opening"]


class Concept(Frozen):
    """Something that businesses measure, whatever their columns call it."""

    label: str
    words: Words = ()
    """What people call it, in a question or a header."""
    headers: Words = ()
    """Further headers that mean it, but would mislead in a question."""
    tables: Words = ()
    """Names of tables in which a bare amount means it."""
    beside: Words = ()
    """Columns beside which a bare amount means it."""
    rows: Words = ()
    """What the rows of such a table are called."""
    per_unit: str | None = None
    """The concept that the same header means in a price list."""
    as_amount: str | None = None
    """For a ratio: the concept that the same header means when its cells are amounts."""
    counts: Words = ()
    """For a count: what is counted."""
    unit: UnitKind = "money"
    polarity: Polarity = "neutral"
    aggregate: Aggregate = "sum"


class Recipe(Frozen):
    """One way to compute a concept that no column holds. The first whose ingredients are all present is used."""

    concept: str
    formula: str
    """`[concept]` is a column of the table, or of one that it looks up; `{concept}` is a metric."""
    assumption: str | None = None
    tables: Words = ()
    """If any are given, it applies only to tables with these names."""
    across: bool = False
    """Its metrics may come from different tables, if no one table holds them all."""
    needs: Words = ()
    """Concepts that the table must hold too."""
    unless: Words = ()
    """Concepts whose presence rules it out."""


class FinanceMetric(Frozen):
    """A figure that any set of books can give: the sum of some `lines`, a `formula`, or one `column` of a `table`."""

    label: str = ""
    words: Words = ()
    yields: Words = ()
    """Its words that it gives up to any account or heading that has them."""
    unit: UnitKind | None = None
    polarity: Polarity | None = None
    definition: str | None = None
    lines: Words = ()
    """The first gives its sign."""
    needs: Words = ()
    """Lines of which the books must have one."""
    types: Words = ()
    """Accounts on other lines count too, if this is what the books call them."""
    called: Words = ()
    """If the books give some of its accounts this type or heading, it is of those alone."""
    only: Words = ()
    without: Words = ()
    """Tags of the accounts to keep, and of those to leave out."""
    purchases: bool = False
    """Goods bought for stock count too, where suppliers' bills are posted to it."""
    movement: bool = False
    """It is the change in lines of the balance sheet."""
    formula: str = ""
    table: str | None = None
    column: str | None = None
    where: Mapping[str, str] = {}
    stands_for: str | None = None
    """The metric whose place it takes in books that cannot give that."""


class Ingredient(Frozen):
    """How to find a column, or a state that a row is in. Headers and members match whole."""

    dates: Words = ()
    numbers: Words = ()
    fraction: bool = False
    """Its numbers are parts of one, which a column may hold as percentages."""
    keys: Words = ()
    members: Words = ()
    """Values of a status column."""
    flags: Words = ()
    """Headers of a yes/no column."""
    scale: Mapping[str, Words] = {}
    """For a column among `keys`: the number that each of its members stands for. All of them must be here."""
    label: str | None = None
    """What to call those numbers."""


class KpiRecipe(Frozen):
    """A rate or a count that any table with its ingredients gets. Of several for one concept, the first that fits."""

    concept: str
    formula: str
    """`[ingredient]` is a column, `[rows]` the table, and `{concept}` another metric of it."""
    where: Words = ()
    """Each is a state, `not` a state, or one date `after` or `by` another."""
    without: Words = ()
    """States whose rows are left out, if the table has them."""
    needs: Words = ()
    """Ingredients that the table must have too."""
    unless: Words = ()
    replaces: bool = False
    """It outranks a column of the same meaning, whose plain total would mislead."""
    assumption: str | None = None


class Vocabulary(Frozen):
    concepts: Mapping[str, Concept] = {}
    recipes: tuple[Recipe, ...] = ()
    ingredients: Mapping[str, Ingredient] = {}
    kpis: tuple[KpiRecipe, ...] = ()
    headers: Mapping[str, Words] = {}
    """Words in a header that say what kind of column it is."""
    synonyms: tuple[Words, ...] = ()
    """Groups of names for one table or column."""
    abbreviations: Mapping[str, str] = {}
    """What the short words in a program's headers stand for."""
    void: Words = ()
    """Members that say that a row came to nothing."""
    scenarios: Mapping[str, Words] = {}
    currencies: Mapping[str, Words] = {}
    scales: Mapping[int, Words] = {}
    ledger: Mapping[str, LedgerLine] = {}
    books: BooksWords = BooksWords.model_construct()
    finance: Mapping[str, FinanceMetric] = {}
    follow_ups: Mapping[str, Words] = {}
    language: Mapping[str, Any] = {}
    """The built-in planner's own words."""

    @property
    def for_books(self) -> BooksVocabulary:
        return BooksVocabulary(self.ledger, self.books, self.scenarios, self.currencies, self.scales)

    @classmethod
    def of(cls, documents: Iterable[Mapping[str, Any]]) -> Self:
        """Merge parsed YAML documents: mappings merge, lists join, and a later scalar replaces an earlier one."""
        try:
            return cls.model_validate(_upgraded(reduce(_merge, documents, {})))
        except ValidationError as error:
            first = error.errors()[0]
            raise InvalidInput(f"Vocabulary, {'.'.join(map(str, first['loc']))}: {first['msg']}.") from error


def _merge(earlier: Any, later: Any) -> Any:
    if isinstance(earlier, Mapping) and isinstance(later, Mapping):
        return {**earlier, **{key: _merge(earlier.get(key), value) for key, value in later.items()}}
    if isinstance(earlier, list) and isinstance(later, list):
        return earlier + later
    return later


def _upgraded(document: Mapping[str, Any]) -> Mapping[str, Any]:
    """Release 0.1 gave a concept its own `lines`, and a run that it pinned has none of the words that books need."""
    concepts = document.get("concepts")
    if not isinstance(concepts, Mapping):
        return document
    lined = {name: one for name, one in concepts.items() if isinstance(one, Mapping) and "lines" in one}
    if not lined:
        return document
    plain = {name: {key: value for key, value in one.items() if key != "lines"} for name, one in lined.items()}
    moved = {name: {"lines": one["lines"]} for name, one in lined.items()}
    upgraded = {**document, "concepts": {**concepts, **plain}, "finance": {**moved, **document.get("finance", {})}}
    if "books" in document:
        return upgraded
    shipped = shipped_vocabulary()
    return {**upgraded, "ledger": shipped.ledger, "books": shipped.books, "finance": {**moved, **shipped.finance}}


def parse_yaml(text: str) -> Any:
    # The C loader is ten times quicker, which a one-shot command notices, but not every build of PyYAML has it.
    return yaml.load(text, getattr(yaml, "CSafeLoader", yaml.SafeLoader))


@cache
def shipped_vocabulary() -> Vocabulary:
    folder = files("milliner") / "library" / "vocabulary"
    paths = sorted((path for path in folder.iterdir() if path.name.endswith(".yaml")), key=lambda path: path.name)
    return Vocabulary.of(parse_yaml(path.read_text(encoding="utf-8")) for path in paths)
