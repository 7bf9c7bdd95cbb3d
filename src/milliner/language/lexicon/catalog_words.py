"""The senses that the data's names and values give to some words, less those that their neighbours rule out."""

import re
from collections.abc import Iterator, Sequence
from itertools import takewhile

from milliner.language.lexicon.senses import UNUSUAL, Sense, Senses, Verb
from milliner.language.lexicon.spans import EDGES, WORD, Span
from milliner.language.lexicon.values import DERIVED, OTHER_NUMBER, ValueMatch, plain
from milliner.language.schema import FEW, Schema
from milliner.language.tokens import Phrase, phrase_of
from milliner.language.tree import FieldTest, MemberSet
from milliner.naming import singular
from milliner.semantic.catalog import Match, Role

LONGEST_NAME, SHORTEST_PART = 7, 3
_LITTLE = ("idle", "prep", "be", "aux", "and", "or", "by", "as", "none", "Negation", "with", "which", "who", "all")
_JOINING = ("idle", "and", "comma", "prep", "be", "by", "not")
_YIELDING = (
    "link", "vague", "Trade", "rate", "rows", "request", "future", "edit", "kind", "postings", "Span", "age", "band",
    "text",
)  # fmt: skip
"""The grammar's words that any name in the data may stand beside."""
_STRICT = ("Recent", "Extreme", "Function", "tally", "number", "Unit", "Owing")
"""Those that only the very name may stand beside."""


class CatalogWords:
    def __init__(self, schema: Schema, senses: Senses) -> None:
        self._schema, self._language, self._senses = schema, schema.language, senses

    def senses(self, span: Span, matches: Sequence[Match]) -> list[Sense]:
        named = [] if span.is_ragged or len(span.words) > LONGEST_NAME else self._names(span)
        values = [] if span.question[span.start].is_sign else list(self._values(span, named, matches))
        if any(s.category == "Value" and (s.cost < WORD or s.node.field.endswith(".account")) for s in values):
            named = [sense for sense in named if sense.is_close]
        if any(sense.category == "Verb" and not sense.unsure for sense in values):
            named = [sense for sense in named if not self._is_true_of_all(sense, span)]
        return named + values

    def quoted(self, text: str, matches: Sequence[Match]) -> list[Sense]:
        values = [Sense("Value", each.test, each.cost) for each in self._senses.values.exact(phrase_of(text), matches)]
        return [Sense("Text", text), *(values or self._senses.of_name(phrase_of(text) or ("",)))]

    def _names(self, span: Span) -> list[Sense]:
        language, words = self._language, span.words
        is_joining = language.is_a(words[0], *_JOINING) and language.is_a(words[-1], *_JOINING)
        if is_joining or words == ("we", "owed") or (span.word, span.following) == ("number", "of"):
            return []
        senses = self._senses.of_name(words) or self._said_apart(words) or self._called_by_its_values(span)
        if language.is_a(span.word, "actual"):
            senses = [sense for sense in senses if sense.category != "Noun"]
        if span.word in ("month", "months"):
            senses = [sense.plus(2 * UNUSUAL * self._is_half_a_date(sense.node)) for sense in senses]
        if span.word in ("rate", "ratio"):  # alone, it names a column and none of the rates that are worked out
            senses = [sense for sense in senses if sense.category != "Figure" or sense.node.column]
            is_alone = not span.previous or language.is_a(
                span.previous, "Function", "Extreme", "idle", "prep", "by", "and"
            )
            senses = [s._replace(unsure=s.unsure or not (is_alone or s.cost < UNUSUAL / 2)) for s in senses]
        is_own = language.is_grammar(words)
        if is_own and not language.is_a(words[0], *_YIELDING):
            limit = 0.1 if language.is_a(words[0], *_STRICT) else UNUSUAL / 2
            senses = [s for s in senses if s.cost < limit or (s.category, span.word) == ("Noun", "order")]
        if span.word and (not is_own or language.is_a(span.word, "link", "relate", "Trade")):
            senses += self._verbs(span, senses) + self._moments(span)
        return senses

    def _moments(self, span: Span) -> list[Sense]:
        """In "days from expense to approval", each noun is its date."""
        before = [word for word in span.before if not self._language.is_a(word, "idle")]
        is_timed = any(self._language.is_a(word, "Span") or word == "long" for word in before)
        is_an_end = is_timed and self._language.is_a(before[-1], "between", "to", "and", "until")
        verbs = (s for s in self._senses.of_verb(span.word) if getattr(s.node, "date", None)) if is_an_end else ()
        return [Sense("Moment", MemberSet(s.node.table, s.node.date), s.cost + OTHER_NUMBER) for s in verbs]

    def _said_apart(self, words: Phrase) -> list[Sense]:
        """ "Commission is still pending" names the pending commission, and "the state where the incident happened" the
        incident state."""
        if words[1:2] == ("for",) and len(words) == len("abc") and self._language.is_plural(words[2]):
            return self._columns_called((singular(words[2]), words[0]))  # "reason for delays"
        if words[3:] and self._language.is_a(words[1], "where") and self._language.is_a(words[-1], "link", "relate"):
            owner = tuple(word for word in words[2:-1] if not self._language.is_a(word, "idle", "be"))
            return self._columns_called((*owner, words[0])) if owner else []
        noun = tuple(takewhile(lambda word: not self._language.is_a(word, "be", "have"), words[:-1]))
        between = words[len(noun) : -1]
        is_linked = all(self._language.is_a(word, "be", "have", "still") or word == "we" for word in between)
        is_a_quality = self._language.is_participle(words[-1]) or not self._language.is_grammar(words[-1:])
        if not (noun and between and is_linked and is_a_quality):
            return []
        senses = self._senses.of_name((words[-1], *noun))
        limit = UNUSUAL / 2 if self._language.is_participle(words[-1]) else OTHER_NUMBER
        return [sense for sense in senses if sense.category == "Figure" and sense.cost < limit]

    def _called_by_its_values(self, span: Span) -> list[Sense]:
        """A column of Hall A, Hall B and Hall C is of halls, whatever its header is."""
        is_a_breakdown = self._language.is_a(span.previous, "by", "per", "each", "which")
        is_a_noun = is_a_breakdown and not self._language.is_grammar(span.words)
        fields = self._senses.values.named_alike(span.word) if is_a_noun else ()
        plural = self._language.is_plural(span.word)
        return [Sense("Noun", MemberSet(field.table, field.name, plural=plural), DERIVED) for field in fields]

    def _columns_called(self, name: Phrase) -> list[Sense]:
        return [s for s in self._senses.of_name(name) if s.category == "Noun" and s.node.field and not s.cost]

    def _verbs(self, span: Span, named: Sequence[Sense]) -> list[Sense]:
        if not (span.may_be_a_verb(self._language) or span.following == "rate"):
            return []
        is_a_flag = any(sense.category == "Flag" and sense.cost < UNUSUAL for sense in named)
        verbs = (s for s in self._senses.of_verb(span.word) if not is_a_flag or getattr(s.node, "date", None))
        return [sense.plus(0 if self._language.is_participle(span.word) else UNUSUAL / 2) for sense in verbs]

    def _is_half_a_date(self, node: object) -> bool:
        """Beside a column of years, a column of months' names would add each month to its namesakes."""
        field = self._schema.field(getattr(node, "field", None))
        time = self._schema.field(self._schema.catalog.entities[field.table].time) if field else None
        return bool(field and time and time.grain == "month" and field.role is not Role.TIME and field.short == "month")

    def _is_true_of_all(self, sense: Sense, span: Span) -> bool:
        """ "Won" is a status, before it is anything that all rows have, unless a period follows it."""
        if sense.category != "Verb" or ((date := self._schema.field(sense.node.date)) and date.blanks):
            return False
        after = [token.word for token in span.question[span.end : span.end + 2]]
        is_dated = any(self._schema.period(word) or word in ("last", "this", "after", "before") for word in after)
        has_an_object = not sense.node.date and span.following in ("to", "for")  # "applied to two jobs"
        return not (has_an_object or (sense.node.date and (is_dated or span.previous == "to")))

    def _values(self, span: Span, named: Sequence[Sense], matches: Sequence[Match]) -> Iterator[Sense]:
        if not span.word and (span.words[-1] in (*EDGES[1:], "(", ",", "?", ".") or span.words[0] == "and"):
            return
        language, books = self._language, self._schema.catalog.books
        is_verb = language.is_participle(span.word) or language.is_irregular(span.word)
        is_verb = is_verb or language.is_a(span.word, "Trade") or span.word in language.names["states"]
        is_verb = is_verb and (span.previous not in ("a", "an") or language.is_participle(span.word))
        nouns = ("Noun", "Flag") if language.is_participle(span.word) else ("Figure", "Noun", "Flag")
        is_name = any(sense.is_close and sense.category in nouns for sense in named)
        is_a_flag = any(sense.is_close and sense.category == "Flag" for sense in named)
        found = self._matches(span, named, matches, is_verb=is_verb)
        is_an_account = books and any(each.test.field.endswith(".account") for each in found)
        is_a_noun = span.text.islower() and singular(span.word) in language.names["wares"]  # any row may be a product
        for test, stretch, is_far in found:
            unsure = is_far or is_a_noun
            stretch *= not language.is_a(span.word, "Periodic")  # billed "annually"
            column = test.field.partition(".")[2]
            cost = stretch + UNUSUAL * bool(unsure or (is_an_account and column not in ("account", "department")))
            for account in books.accounts_under(span.text) if books and column == "account_code" else ():
                yield Sense("Literal", FieldTest(test.field.removesuffix("_code"), values=(account.name,)), cost)
            if books and is_name and column in ("line", "account_type"):  # the metric of that name says the same
                continue
            if self._needs_its_field(span, test, is_verb=is_verb):
                yield Sense("Literal", test, cost)
                continue
            is_a_rival = is_a_flag and self._schema.is_called(column, "statuses")  # "active" may be either
            yield Sense("Value", test, cost + 3 * UNUSUAL * (is_name and not is_a_rival), unsure)
            if is_verb or (cost and not is_an_account and span.text.islower() and span.may_be_a_verb(language)):
                yield Sense("Verb", Verb(where=(test,)), cost + (0.1 if is_verb else UNUSUAL), unsure)

    def _matches(
        self, span: Span, named: Sequence[Sense], matches: Sequence[Match], *, is_verb: bool
    ) -> list[ValueMatch]:
        """A whole value comes first, then another name for one, then a part. What names a column is no such part."""
        language, values, said = self._language, self._senses.values, span.text
        found = values.exact(span.words, matches)
        is_named = any(s.category in ("Figure", "Noun", "Flag") and not s.unsure for s in named)
        is_content = all(
            word.isalpha() and not language.is_grammar((word,)) for word in (span.words[0], span.words[-1])
        )
        if surnames := [
            each for each in found if self._schema.is_called(each.test.field.partition(".")[2], "surnames")
        ]:
            aliases = values.by_other_names(span.words, is_capitalised=False)  # French is a nation before it is a name
            is_doubtful = bool(aliases) or (
                said.islower() and (language.is_common(said) or surnames[0].cost >= OTHER_NUMBER)
            )
            found = [*aliases, *(each._replace(unsure=is_doubtful and each in surnames) for each in found)]
        if any(each.cost < DERIVED for each in found):
            return values.with_their_codes(found, span.words)
        if code := re.fullmatch(r"([a-z]\d\d?)s?", span.word):  # "P1", in "P1 - Critical"
            parts = values.partial((code[1],), of_names=False, is_verb=False)
            return found + [part._replace(cost=-OTHER_NUMBER) for part in parts]
        if said.islower() and values.names_the_rows(span.word):
            return []
        if others := values.by_other_names(span.words, is_capitalised=said.isupper()):
            return others
        if kinds := self._with_its_noun(span, matches):
            return kinds
        if len(said) < SHORTEST_PART or not (is_verb or (is_content and not (is_named and said.islower()))):
            return found
        is_common = said.islower() and language.is_common(said) and not self._schema.catalog.books
        may_be_an_account = bool(self._schema.catalog.books) and said.endswith("ing")  # "advertising" is no verb
        parts = values.partial(plain(said), of_names=may_be_an_account or not (is_verb or is_common), is_verb=is_verb)
        parts += [] if is_verb or is_common else values.within(plain(said), matches)
        is_marked = bool(span.start) and not said.islower()
        parts = [part._replace(unsure=part.unsure and not is_marked) for part in parts]
        return found + parts or values.alike(span.word)

    def _with_its_noun(self, span: Span, matches: Sequence[Match]) -> list[ValueMatch]:
        """Where the data has only a customer type, "wholesale customers" are one of its values."""
        *value, noun = span.words
        if not value or not self._language.is_plural(noun) or self._senses.of_name((noun,)):
            return []
        fields, found = self._schema.catalog.fields, self._senses.values.exact(tuple(value), matches)
        return [each for each in found if phrase_of(fields[each.test.field].label)[:1] == (singular(noun),)]

    def _needs_its_field(self, span: Span, test: FieldTest, *, is_verb: bool) -> bool:
        """A value such as "A", "7", "yes" or "in" is one only beside the name of its column."""
        language, said = self._language, span.text
        if len(said) > 1 and said.isupper() and (said in test.values or len(str(test.values[0])) > len(said)):
            return False
        is_a_kind = 0 < len(self._schema.catalog.fields[test.field].values) <= FEW or said.istitle()
        is_content = is_verb or not span.word or not language.is_a(span.word, *_LITTLE)
        is_content = is_content and not (
            language.is_a(span.word, "usual") and span.following.isalpha() and span.previous in ("", "the")
        )
        is_little = language.is_grammar(span.words) and not (is_a_kind and is_content)
        if said.islower() and len(str(test.values[0])) == len("UP") and language.is_grammar((singular(span.word),)):
            return True
        is_vague = len(said) == 1 or said.isdecimal() or span.word in language.names["ayes"] + language.names["noes"]
        return is_little or is_vague
