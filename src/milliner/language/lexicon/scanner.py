"""Lays every sense of a question's words on the chart, each at its price."""

from collections.abc import Sequence
from typing import NamedTuple

from milliner.language.chart import Leaf, Position
from milliner.language.lexicon.catalog_words import CatalogWords
from milliner.language.lexicon.doubts import with_doubts
from milliner.language.lexicon.function_words import function_senses, searched_word
from milliner.language.lexicon.join_distance import by_nearness
from milliner.language.lexicon.literals import literal_senses
from milliner.language.lexicon.paraphrases import paraphrased
from milliner.language.lexicon.senses import UNUSUAL, Sense, Senses
from milliner.language.lexicon.slips import near_values, phrase_spellings, spellings
from milliner.language.lexicon.spans import WORD, Span, spans_of
from milliner.language.lexicon.stock_movements import with_sides
from milliner.language.lexicon.trades import with_trades
from milliner.language.schema import Schema
from milliner.language.tokens import Token, tokenise
from milliner.language.tree import FieldTest, Node, walk
from milliner.language.words import SPARE
from milliner.semantic.catalog import Match

INSIDE = 0.45
"""What it costs to read by itself a word that is part of a longer name."""
MOST_PASSED_OVER = 3.0
"""What a run of idle words may cost."""


class Scan(NamedTuple):
    leaves: list[Leaf]
    starts: dict[Position, float]
    """Where the question may start, with the cost of the words before."""
    end: Position
    unknown: list[Token]


class Lexicon:
    def __init__(self, schema: Schema) -> None:
        self.schema, self.senses = schema, Senses(schema)
        self._catalog_words = CatalogWords(schema, self.senses)

    def scan(self, text: str, matches: Sequence[Match] = (), extra: Sequence[Leaf] = ()) -> Scan:
        """Only idle words can be passed over. `extra` holds further senses, for a reading that is only offered."""
        tokens, leaves = tokenise(text), self._leaves(text, matches)
        spans = list(spans_of(text, tokens))
        leaves += list(paraphrased(spans, leaves, self.schema, lambda meaning: self._leaves(meaning, matches)))
        known = (leaf for leaf in leaves if leaf.category not in SPARE)
        covered = {place for leaf in known for place in range(int(leaf.start), -int(-leaf.end // 1))}
        unknown = [token for place, token in enumerate(tokens) if place not in covered]
        unread = (span for span in spans if not covered.issuperset(range(span.start, span.end)))
        leaves += near_values(unread, matches, self.schema, self.senses)
        leaves += [*extra, Leaf(len(tokens), len(tokens) + 1, "stop")]
        leaves, starts = _without_idle(with_doubts(by_nearness(self.schema, leaves, tokens), self.schema))
        return Scan(leaves, starts, len(tokens) + 1, unknown)

    def spellings(self, word: str, following: str) -> list[str]:
        return spellings(word, self.schema, self.senses) or phrase_spellings(word, following, self.schema)

    def _leaves(self, text: str, matches: Sequence[Match]) -> list[Leaf]:
        tokens = tokenise(text)
        leaves = [
            span.leaf(
                sense, next(iter(self.schema.tables(sense.node)), "") if isinstance(sense.node, Node | tuple) else ""
            )
            for span in spans_of(text, tokens)
            for sense in self._senses(span, matches)
        ]
        leaves = with_trades(leaves, tuple(token.word for token in tokens), self.schema)
        leaves = with_sides(leaves, tokens, self.schema)
        return _longest_first(_dates_before_statuses(leaves), self.schema)

    def _senses(self, span: Span, matches: Sequence[Match]) -> list[Sense]:
        if span.word and (quoted := span.tokens[0].quoted):
            return self._catalog_words.quoted(quoted, matches)
        language, named = self.schema.language, self._catalog_words.senses(span, matches)
        return [
            *function_senses(span, language, named),
            *literal_senses(span, self.schema, self.senses.values),
            *searched_word(span, language, named),
            *named,
        ]


def _dates_before_statuses(leaves: list[Leaf]) -> list[Leaf]:
    """ "Cancelled in June" names a date, where there is one of that name."""
    verbs = (leaf for leaf in leaves if leaf.category == "Verb" and leaf.node.date and leaf.cost < 3 * WORD)
    periods = {leaf.start - gap for leaf in leaves if leaf.category == "Period" for gap in (0, 1)}
    dated = periods.intersection(leaf.end for leaf in verbs)
    return [
        leaf._replace(cost=leaf.cost + UNUSUAL) if leaf.end in dated and any(walk(leaf.node, FieldTest)) else leaf
        for leaf in leaves
    ]


def _longest_first(leaves: list[Leaf], schema: Schema) -> list[Leaf]:
    main = (leaf for leaf in leaves if leaf.table and not schema.catalog.entities[leaf.table].is_secondary)
    wholes = {(leaf.start, leaf.end) for leaf in main if leaf.cost < WORD + 0.25}

    values = {(leaf.start, leaf.end, leaf.node.field) for leaf in leaves if leaf.category == "Value"}
    columns = [leaf for leaf in leaves if leaf.category == "Noun" and leaf.cost <= WORD]
    wholes -= {  # "Kent County" may also be Kent, in a column of counties
        (start, noun.end)
        for start, end, field in values
        for noun in columns
        if (noun.start, noun.node.field) == (end, field)
    }

    def is_inside(leaf: Leaf) -> bool:
        others = wholes - {(leaf.start, leaf.end)} if leaf.table or leaf.category in ("Periodic", "Recent") else ()
        return any(start <= leaf.start and leaf.end <= end for start, end in others)

    return [
        leaf._replace(cost=leaf.cost + INSIDE, unsure=leaf.unsure or leaf.category == "Recent")
        if is_inside(leaf)
        else leaf
        for leaf in leaves
    ]


def _without_idle(leaves: list[Leaf]) -> tuple[list[Leaf], dict[Position, float]]:
    """Each leaf takes in the idle words that follow it. With the places at which the question may start."""
    idle = [leaf for leaf in leaves if leaf.category == "idle"]
    others = [leaf for leaf in leaves if leaf.category != "idle"]
    starts = {leaf.start for leaf in others} | {max(leaf.end for leaf in others)}

    def onward(at: Position) -> dict[Position, float]:
        further = {to: leaf.cost + cost for leaf in idle if leaf.start == at for to, cost in reach[leaf.end].items()}
        further = {to: cost for to, cost in further.items() if cost <= MOST_PASSED_OVER}
        return further | ({at: 0.0} if at in starts else {})

    reach: dict[Position, dict[Position, float]] = {}
    for at in sorted({0, *(leaf.end for leaf in leaves)}, reverse=True):
        reach[at] = onward(at)
    stretched = [
        leaf._replace(end=to, cost=leaf.cost + cost) for leaf in others for to, cost in reach[leaf.end].items()
    ]
    return stretched, reach[0]
