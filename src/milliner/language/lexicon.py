"""Finds every sense of every run of a question's words. Nothing is chosen here."""

import re
from collections.abc import Iterator, Sequence
from itertools import count
from typing import NamedTuple

from milliner.language.chart import Leaf, Position
from milliner.language.join_distance import by_nearness
from milliner.language.open_items import debts
from milliner.language.schema import FEW, Schema
from milliner.language.senses import UNUSUAL, Sense, Senses, Verb
from milliner.language.tokens import Phrase, Token, phrase_of, tokenise
from milliner.language.tree import During, FieldTest, Node, Versus, walk
from milliner.language.values import DERIVED, ValueMatch, is_slip, plain
from milliner.language.words import Paraphrase
from milliner.notes import basis
from milliner.semantic.calendars import Calendar
from milliner.semantic.catalog import Match, Role
from milliner.semantic.periods import parse_period

LONGEST_NAME, LONGEST_VALUE = 7, 14
WORD, FUNCTION_WORD, INSIDE, SHADOWED, NEXT_MEANING = 0.3, 0.02, 0.45, 0.8, 0.7
"""What a leaf costs for being one, so that a longer name is preferred to its parts."""
EARLIEST_YEAR, YEARS_AHEAD = 1800, 30
SHORTEST_PART = 3
_LITTLE = ("idle", "prep", "be", "aux", "and", "or", "by", "as", "none", "Negation", "with", "which", "who", "all")
MOST_PASSED_OVER = 3.0
"""What a run of idle words may cost."""
_EDGES = ("the", "of", "in", "s", "and")


class Numeral(NamedTuple):
    value: float
    percent: bool = False
    money: bool = False


class Scan(NamedTuple):
    leaves: list[Leaf]
    starts: dict[Position, float]
    """Where the question may start, with the cost of the words before."""
    end: Position
    unknown: list[Token]


class Lexicon:
    def __init__(self, schema: Schema) -> None:
        self.schema, self._language, self.senses = schema, schema.language, Senses(schema)
        self._scenarios = {metric.scenario for metric in schema.catalog.metrics.values() if metric.scenario}

    def scan(self, text: str, matches: Sequence[Match] = (), extra: Sequence[Leaf] = ()) -> Scan:
        """Only idle words can be passed over. `extra` holds further senses, for a reading that is only offered."""
        tokens = tokenise(text)
        leaves = self._leaves(text, tokens, matches)
        leaves += self._definitions(text, tokens, leaves, matches)
        covered = {place for leaf in leaves for place in range(int(leaf.start), -int(-leaf.end // 1))}
        unknown = [token for place, token in enumerate(tokens) if place not in covered]
        leaves += self._guesses(text, tokens, covered, matches)
        leaves += [*extra, Leaf(len(tokens), len(tokens) + 1, "stop")]
        leaves, starts = _without_idle(by_nearness(self.schema, leaves, tokens))
        return Scan(leaves, starts, len(tokens) + 1, unknown)

    def spellings(self, word: str) -> list[str]:
        """What a word may be a slip for: a word of the data, or a long one of the grammar's. Never a little word."""
        words = self.senses.names.words | self.senses.values.words
        concepts = (phrase_of(text) for c in self.schema.vocabulary.concepts.values() for text in c.words)
        if word.removesuffix("s") in self._language.known.union(*concepts) or word in self._language.known:
            return []
        own = [each for each in sorted(words) if (each,) not in self._language.phrases and is_slip(word, each)]
        near = own or [each for each in self._language.names["correctable"] if is_slip(word, each)]
        return list({self._language.root(each): each for each in reversed(near)}.values())

    def _leaves(self, text: str, tokens: Sequence[Token], matches: Sequence[Match]) -> list[Leaf]:
        leaves = []
        for start, end in _spans(len(tokens)):
            said = text[tokens[start].start : tokens[end - 1].end]
            for category, node, cost in self._senses(said, tokens, start, end, matches):
                table = next(iter(self.schema.tables(node)), "") if isinstance(node, Node | tuple) else ""
                price = cost + (WORD if table or category in ("Period", "Number") else FUNCTION_WORD)
                leaves.append(Leaf(start, end, category, node, max(price, 0), said, table))
        leaves = [leaf for leaf in leaves if not self._is_takings(leaf, tokens)] + list(self._trades(tokens, leaves))
        dated = {
            leaf.end
            for leaf in leaves
            if getattr(leaf.node, "date", None) and leaf.category == "Verb" and leaf.cost < 4 * WORD
        }
        dated &= {
            leaf.start - gap for leaf in leaves if leaf.category == "Period" for gap in (0, 1)
        }  # "cancelled in June" names a date
        leaves = [
            leaf._replace(cost=leaf.cost + UNUSUAL) if leaf.end in dated and any(walk(leaf.node, FieldTest)) else leaf
            for leaf in leaves
        ]
        wholes = [leaf for leaf in leaves if leaf.table and leaf.end - leaf.start > 1 and leaf.cost < WORD + 0.25]
        parts = {
            (a, b)
            for leaf in wholes
            for a, b in _spans(len(tokens))
            if leaf.start <= a and b <= leaf.end and b - a < leaf.end - leaf.start
        }
        return [
            leaf._replace(cost=leaf.cost + INSIDE) if (leaf.start, leaf.end) in parts and leaf.table else leaf
            for leaf in leaves
        ]

    def _senses(
        self, said: str, tokens: Sequence[Token], start: int, end: int, matches: Sequence[Match]
    ) -> list[Sense]:
        span = tokens[start:end]
        words = tuple(token.word for token in span)
        own = self._language.phrases.get(words, [])
        if span[0].quoted and len(span) == 1:
            return self._quoted(span[0].quoted, matches)
        is_edged = span[0].is_sign or span[-1].is_sign or words[0] in _EDGES or words[-1] in _EDGES
        named = (
            [] if is_edged or len(words) > LONGEST_NAME else self._names(words, bool(own), tokens[:start], tokens[end:])
        )
        values = [] if span[0].is_sign else list(self._values(said, words, bool(own), named, matches))
        is_shadowed = any(cost < UNUSUAL and category != "Literal" for category, _, cost in (*named, *values))
        is_initials = (
            said.isupper()
            and len(said) == len("US")
            and len(tokens) > 1
            and not tokens[0].word.isupper()
            and said != "OK"
        )
        found: list[Sense] = [
            (category, meaning, SHADOWED * (is_shadowed and category in ("idle", "link", "ask", "vague", "rows")))
            for category, meaning in own
            if not (category == "idle" and (is_initials or self._is_universal(tokens, start)))
            and not (category == "rel" and (start == 0 or tokens[start - 1].word in ".?"))
            and not (category in ("who", "when", "location") and start and not self._opens_a_clause(tokens[start - 1]))
            and not (
                category == "ask"
                and end < len(tokens)
                and tokens[end].word in ("rate", "by", "value", "count", "amount")
            )
            and not (category == "Trade" and meaning != "spend" and not self._may_be_a_verb(words[0], tokens[:start]))
        ]
        periods = [] if is_edged or self._is_a_count(tokens, start, end) else self._period(said, words)
        is_a_year = periods and not (
            (start and self._language.is_a(tokens[start - 1].word, "Op", "between", "and", "be"))
            or tokens[start - 1].word == "than"
        )
        found += [(category, number, UNUSUAL * bool(is_a_year)) for category, number, _ in self._number(span)] + periods
        found += self._scenario(words)
        if len(words) == 1 and not (own or span[0].is_sign or any(c == "Noun" and not n.field for c, n, _ in named)):
            found.append(("Word", said, UNUSUAL)) if self._follows_match(tokens, start) else None
        is_a_value = any(
            category == "Value" and (cost < WORD or test.field.endswith(".account")) for category, test, cost in values
        )
        named = [sense for sense in named if not (is_a_value and sense[2] > UNUSUAL - 0.1)]
        if any(
            category == "Verb" for category, _, _ in values
        ):  # "won" is a status, before it is anything that all rows have
            idle = [
                verb
                for category, verb, _ in named
                if category == "Verb" and not getattr(self.schema.field(verb.date), "blanks", 0)
            ]
            is_dated = any(
                self.schema.period(token.word) or token.word in ("last", "this", "after", "before")
                for token in tokens[end : end + 2]
            )
            is_dated |= tokens[start - 1].word == "to"
            named = [sense for sense in named if sense[1] not in idle or (sense[1].date and is_dated)]
        return found + named + values

    def _names(self, words: Phrase, is_own: bool, before: Sequence[Token], after: Sequence[Token]) -> list[Sense]:
        """Only a close name can stand beside one of the grammar's own words."""
        is_grammar = [self._language.is_a(word, "idle", "and", "comma", "prep", "be", "by", "not") for word in words]
        if (
            words == ("we", "owed")
            or (is_grammar[0] and is_grammar[-1])
            or (words == ("number",) and [token.word for token in after[:1]] == ["of"])
        ):
            return []
        senses = self.senses.of_name(words)
        if self._language.is_a(words[0], "actual") and not words[1:]:
            senses = [sense for sense in senses if sense[0] != "Noun"]
        if words in (("month",), ("months",)):
            senses = [(c, node, cost + 2 * UNUSUAL * self._is_half_a_date(node)) for c, node, cost in senses]
        if words in (("rate",), ("ratio",)):  # alone, it names a column and none of the rates that are worked out
            senses = [sense for sense in senses if sense[0] != "Figure" or sense[1].column]
        if is_own and not self._language.is_a(words[0], "link", "vague", "Trade", "rate", "rows", "ask"):
            is_strict = self._language.is_a(
                words[0], "Recent", "Extreme", "Function", "tally", "number", "Unit", "Owing"
            )
            senses = [
                sense
                for sense in senses
                if sense[2] < (0.1 if is_strict else UNUSUAL / 2) or (sense[0] == "Noun" and words == ("order",))
            ]
        if len(words) == 1 and (not is_own or self._language.is_a(words[0], "link", "Trade")):
            is_verb = self._language.is_participle(words[0])
            verbs = (
                self.senses.of_verb(words[0])
                if self._may_be_a_verb(words[0], before) or [t.word for t in after[:1]] == ["rate"]
                else ()
            )
            is_a_flag = any(category == "Flag" and cost < UNUSUAL for category, _, cost in senses)
            senses += [
                (c, node, cost + UNUSUAL * (not is_verb) / 2)
                for c, node, cost in verbs
                if not is_a_flag or getattr(node, "date", None)
            ]
        return senses

    def _is_half_a_date(self, node: object) -> bool:
        """Beside a column of years, a column of months' names would add each month to its namesakes."""
        field = self.schema.field(getattr(node, "field", None))
        time = self.schema.field(self.schema.catalog.entities[field.table].time) if field else None
        return bool(field and time and time.grain == "month" and field.role is not Role.TIME and field.short == "month")

    def _values(
        self, said: str, words: Phrase, is_own: bool, named: list[Sense], matches: Sequence[Match]
    ) -> Iterator[Sense]:
        language, values = self._language, self.senses.values
        if (words[-1] in (*_EDGES[1:], "(", ",", "?", ".") or said.startswith("and ")) and len(words) > 1:
            return
        is_verb = len(words) == 1 and (
            language.is_participle(said.casefold())
            or words[0] in language.irregular.values()
            or language.is_a(words[0], "Trade")
        )
        is_name = any(cost < UNUSUAL - 0.1 and category in ("Figure", "Noun", "Flag") for category, _, cost in named)
        found = values.exact(words, matches)
        is_common = said.islower() and said.removesuffix("s") in language.known and not self.schema.catalog.books
        is_content = all(word.isalpha() and (word,) not in language.phrases for word in (words[0], words[-1]))
        if (
            all(each.cost >= DERIVED for each in found)
            and (is_verb or not is_name)
            and (is_content or is_verb)
            and len(said) >= SHORTEST_PART
        ):
            found = (found + values.partial(plain(said), of_names=not (is_verb or is_common))) or (
                values.alike(words[0]) if len(words) == 1 else []
            )
        is_an_account = self.schema.catalog.books and any(each.test.field.endswith(".account") for each in found)
        for test, stretch, _ in found:
            cost = stretch + UNUSUAL * bool(
                is_an_account and test.field.partition(".")[2] not in ("account", "department")
            )
            is_a_kind = 0 < len(self.schema.catalog.fields[test.field].values) <= FEW or said.istitle()
            is_little = is_own and not (is_a_kind and (is_verb or words[1:] or not language.is_a(words[0], *_LITTLE)))
            is_vague = len(said) == 1 or said.isdecimal() or words[0] in language.names["ayes"] + language.names["noes"]
            is_as_stored = said in test.values and len(said) > 1 and not said.islower() and said.isupper()
            books = self.schema.catalog.books
            for account in books.accounts_under(said) if books and test.field.endswith(".account_code") else ():
                yield "Literal", FieldTest(test.field.removesuffix("_code"), values=(account.name,)), cost
            if books and is_name and test.field.endswith(".line"):  # the metric of that name says the same
                continue
            if (is_little or (is_vague and len(words) == 1)) and not is_as_stored:
                yield "Literal", test, cost
                continue
            yield "Value", test, cost + 3 * UNUSUAL * is_name
            if is_verb or cost:
                yield "Verb", Verb(where=(test,)), cost + (0.1 if is_verb else UNUSUAL)

    def _quoted(self, text: str, matches: Sequence[Match]) -> list[Sense]:
        values = [("Value", found.test, found.cost) for found in self.senses.values.exact(phrase_of(text), matches)]
        return [("Text", text, 0), *(values or self.senses.of_name(phrase_of(text) or ("",)))]

    def _number(self, span: Sequence[Token]) -> list[Sense]:
        rest = " ".join(token.word for token in span[1:])
        value = span[0].number if span[0].number is not None else self._language.numbers.get(span[0].word)
        scale = self._language.scales.get(rest) if rest else 1
        if value is None or scale is None:
            return []
        amount = round(value * scale, 12)
        is_money = not span[0].word[0].isalnum() or rest in self._language.names["money"]
        return [("Number", Numeral(int(amount) if amount == int(amount) else amount, scale < 1, is_money), 0)]

    def _period(self, said: str, words: Phrase) -> list[Sense]:
        years = [int(word) for word in words if word.isdecimal() and len(word) == len("2000")]
        if not all(EARLIEST_YEAR <= year <= self.schema.today.year + YEARS_AHEAD for year in years):
            return []
        period = self.schema.period(said)
        books = self.schema.catalog.books
        is_unsure = books and books.year_starts not in (None, 1) and re.fullmatch(r"(?i)[qh]\d(\W+\d{4})?", said)
        if is_unsure and period and (other := parse_period(said, self.schema.today, Calendar())):
            # The books, and not the user, chose the financial year, so the calendar's quarter is a rival.
            return [("Period", During((said,)), 0), ("Period", During((other.dates,)), 0.1)]
        months = (
            self.senses.values.months(period) if period and not years and period.relative and len(words) == 1 else []
        )
        return (
            [("Period", During((said,)), 0), *(("Value", found.test, found.cost) for found in months)] if period else []
        )

    def _scenario(self, words: Phrase) -> list[Sense]:
        said, known = " ".join(words), self.schema.vocabulary.scenarios
        named = [name for name in sorted(self._scenarios) if said.removesuffix("s") in (name, *known.get(name, ()))]
        return [("Scenario", Versus(name), 0) for name in named]

    def _is_a_count(self, tokens: Sequence[Token], start: int, end: int) -> bool:
        """In "top 5 March" and "over 20 in May", the number is no day of the month."""
        if tokens[start].number is None or end - start == 1 or (tokens[start].number or 0) >= EARLIEST_YEAR:
            return False
        return tokens[start + 1].word == "in" or (start > 0 and self._language.is_a(tokens[start - 1].word, "Extreme"))

    def _may_be_a_verb(self, word: str, before: Sequence[Token]) -> bool:
        """ "Order" is a verb only after "did", "we" or the like."""
        language = self._language
        is_only_a_verb = (
            language.is_participle(word)
            or language.is_a(word, "link")
            or word.removesuffix("s") in language.irregular.values()
        )
        is_called_for = any(language.is_a(token.word, "aux", "Negation") for token in before) and before[
            -1
        ].word not in ("a", "an", "the", "per", "each", "no")
        return (
            is_only_a_verb
            or is_called_for
            or any(token.word in ("to", "we", "who", "that", "they") for token in before[-1:])
        )

    def _opens_a_clause(self, token: Token) -> bool:
        return token.is_sign or self._language.is_a(token.word, "idle", "ask", "and", "prep", "by", "with")

    def _is_universal(self, tokens: Sequence[Token], at: int) -> bool:
        """In "customers who bought all products", "all" is no article."""
        return tokens[at].word == "all" and at > 0 and self._language.is_a(tokens[at - 1].word, "Trade", "link", "have")

    def _follows_match(self, tokens: Sequence[Token], at: int) -> bool:
        before = (tuple(token.word for token in tokens[start:at]) for start in range(max(at - 4, 0), at))
        return any(
            category in ("Match", "text") for words in before for category, _ in self._language.phrases.get(words, ())
        )

    def _is_takings(self, leaf: Leaf, tokens: Sequence[Token]) -> bool:
        """What "we paid" is not the amount that was paid on our invoices."""
        is_ours = (
            leaf.category == "Verb"
            and tokens[int(leaf.start) - 1].word == "we"
            and self._language.root(leaf.text) == "pay"
        )
        return is_ours and self.schema.is_of_sales(leaf.table)

    def _trades(self, tokens: Sequence[Token], leaves: Sequence[Leaf]) -> Iterator[Leaf]:
        words, names = [token.word for token in tokens], self._language.names
        fields = [leaf.node.field or leaf.table for leaf in leaves if leaf.category in ("Noun", "Value")]
        has_buyer = "who" in words or any(self.schema.is_called(name, "buyers") for name in fields)
        for leaf in (leaf for leaf in leaves if leaf.category == "Trade"):
            is_ours = not set(names["ourselves"]).isdisjoint(words[max(int(leaf.start) - 3, 0) : int(leaf.start)])
            is_to_us = words[int(leaf.end) : int(leaf.end) + 1] == ["us"]
            for category, verb, cost in self.senses.of_trade(leaf.node, is_ours, has_buyer or is_to_us):
                yield leaf._replace(category=category, node=verb, cost=cost + WORD, table=verb.table)
            if not is_ours or leaf.node in ("sell", "earn"):
                yield leaf._replace(category="link", node=None, cost=1.5)
        has_seller = any(self.schema.is_called(name, "sellers") for name in fields)
        for leaf in (leaf for leaf in leaves if leaf.category == "Owing"):
            is_ours = leaf.text.casefold() == "owe" and "we" in words[: int(leaf.start)]
            is_told = (
                is_ours
                or (has_buyer and "who" not in words)
                or bool({"us", "owes"} & set(words))
                or ("we" in words and leaf.text == "owed")
            )
            sides = [is_ours] if is_told else [True] if has_seller else [False, True]
            found = next(filter(None, (list(debts(self.schema, ours=side)) for side in sides)), [])
            yield from (
                leaf._replace(category=leaf.node.title(), node=debt, cost=WORD, table=debt.table) for debt in found
            )

    def _definitions(
        self, text: str, tokens: Sequence[Token], leaves: list[Leaf], matches: Sequence[Match]
    ) -> list[Leaf]:
        """The words that define a phrase are laid beside it, as another way from its start to its end."""
        made, lanes = [], count(1)
        named = {leaf.table for leaf in leaves if leaf.category == "Noun"}
        for start, end in _spans(len(tokens)):
            words, said = tuple(t.word for t in tokens[start:end]), text[tokens[start].start : tokens[end - 1].end]
            taken = [
                leaf.cost
                for leaf in leaves
                if (leaf.start, leaf.end) == (start, end) and leaf.table and leaf.category != "Verb"
            ]
            if any(leaf.category == "idle" and (leaf.start, leaf.end) == (start, end) for leaf in leaves):
                continue  # "us" is not the US
            for definition in self._language.defined.get(words, ()) or self._opposite(words, leaves, start):
                meanings = (
                    (m, parts) for m in definition.mean if (parts := self._meaning(m, definition, named, matches))
                )
                for place, (meaning, parts) in enumerate(meanings):
                    extra = NEXT_MEANING * (place + any(cost < WORD + UNUSUAL for cost in taken))
                    note = basis("reading", f'"{said}" was read as {meaning}.') if definition.assumed else None
                    lane, size = start + next(lanes) / 1000, max(part.end for part in parts)
                    ends = {0: start, size: end}
                    for part in parts:
                        first, last = (ends.get(at, lane + at / 100_000) for at in (part.start, part.end))
                        cost = part.cost / 2 + extra * (part.start == 0)
                        made.append(part._replace(start=first, end=last, text=said, note=note, cost=cost))
        return made

    def _opposite(self, words: Phrase, leaves: list[Leaf], start: int) -> list[Paraphrase]:
        """ "Undisputed" is "not disputed"."""
        stripped = words[0].removeprefix("un").removeprefix("non")
        is_known = any(leaf.start == start and leaf.category == "Value" for leaf in leaves)
        is_opposite = (
            len(words) == 1 and stripped != words[0] and self._language.is_participle(stripped) and not is_known
        )
        return [Paraphrase(say=words, mean=(f"not {stripped}",))] if is_opposite else []

    def _meaning(self, meaning: str, definition: Paraphrase, named: set[str], matches: Sequence[Match]) -> list[Leaf]:
        tokens = tokenise(meaning)
        parts = [leaf for leaf in self._leaves(meaning, tokens, matches) if leaf.category != "Text" and leaf.cost < 1.2]
        if definition.describes and named:
            parts = [p for p in parts if not p.table or any(self.schema.looks_up(table, p.table) for table in named)]
        covered = {place for part in parts for place in range(int(part.start), int(part.end))}
        # What can follow a noun after "with" can stand before one too: "underwater regions".
        leading = [Leaf(0, 1, "attributive")] if tokens and tokens[0].word == "with" else []
        return parts + leading if len(covered) == len(tokens) else []

    def _guesses(
        self, text: str, tokens: Sequence[Token], covered: set[int], matches: Sequence[Match]
    ) -> Iterator[Leaf]:
        """Values that some words are nearly, or are part of. A slip or a part is taken; any other must be confirmed."""
        for start, end in _spans(len(tokens)):
            said = text[tokens[start].start : tokens[end - 1].end]
            if not covered.issuperset(range(start, end)) and tokens[start].word not in _EDGES:
                for found in self.senses.values.near(plain(said), matches):
                    yield self._guess(Leaf(start, end, "Value", found.test, WORD + found.cost, said), found)

    def _guess(self, leaf: Leaf, found: ValueMatch) -> Leaf:
        field, value = self.schema.catalog.fields[found.test.field], str(found.test.values[0])
        typed, meant = plain(leaf.text), plain(value)
        is_part = set(typed) < set(meant) and (not leaf.text.islower() or len(typed) > 1 or field.role is Role.NAME)
        is_sure = is_part or is_slip("".join(typed), "".join(meant))
        note = basis("spelling", f'"{leaf.text}" was read as "{value}".', words=leaf.text)
        return leaf._replace(table=field.table, note=note, unsure=not is_sure, cost=leaf.cost + UNUSUAL * (not is_sure))


def _spans(size: int) -> Iterator[tuple[int, int]]:
    return ((start, end) for start in range(size) for end in range(start + 1, min(start + LONGEST_VALUE, size) + 1))


def _without_idle(leaves: list[Leaf]) -> tuple[list[Leaf], dict[Position, float]]:
    """Each leaf takes in the idle words that follow it. With the places at which the question may start."""
    idle, others = (
        [leaf for leaf in leaves if leaf.category == "idle"],
        [leaf for leaf in leaves if leaf.category != "idle"],
    )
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
