"""The values of the data that a question's words are, or nearly are."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property

from milliner.reasoners.planner.context import Context, either
from milliner.reasoners.planner.lexicon import EXACT, SHORTENED, UNUSUAL
from milliner.reasoners.planner.terms import Sense, Term
from milliner.reasoners.planner.tokens import Phrase, bare, phrase_of
from milliner.semantic.catalog import Field, Match, Role

FEW_KINDS = 12


class Values:
    def __init__(self, context: Context, matches: Iterable[Match]) -> None:
        self._context = context
        self._matches: dict[Phrase, list[Match]] = defaultdict(list)
        for match in matches:
            self._matches[bare(phrase_of(match.phrase))].append(match)

    def exact(self, words: Phrase) -> list[Match]:
        return [match for match in self._matches.get(bare(words), []) if match.exact]

    def kinds(self, verb: str) -> list[Match]:
        """Where a column sorts rows into "buy" and "sell", "sold" is no mere verb."""
        fields, base = self._context.catalog.fields, self._context.language.participles.get(verb, verb)
        matches = self._listed.get((verb,)) or self._listed.get((base,), [])
        return [
            m for m in matches if fields[m.field].role is Role.CATEGORY and len(fields[m.field].values) <= FEW_KINDS
        ]

    def listed(self, text: str) -> Term | None:
        """A value that the search missed, because it was hyphenated, in the singular, or given in a reply."""
        matches = self._listed.get(self._context.language.stems(phrase_of(text)))
        return Term(text, frozenset({"value"}), self.senses(matches)) if matches else None

    def near(self, text: str) -> Term | None:
        matches = self._matches.get(bare(phrase_of(text)), [])
        if not matches:
            return None
        values = list(dict.fromkeys(match.value for match in matches))
        chosen = self._context.choose(f'"{text}" is not in the data. Did you mean {either(values)}?', values, text)
        return Term(chosen, frozenset({"value"}), self.senses(match for match in matches if match.value == chosen))

    def senses(self, matches: Iterable[Match]) -> tuple[Sense, ...]:
        by_field = defaultdict(list)
        for match in matches:
            by_field[match.field].append(match.value)
        return tuple(_sense(self._context.catalog.fields[name], values) for name, values in by_field.items())

    @cached_property
    def _listed(self) -> dict[Phrase, list[Match]]:
        """By their words, and by those after a leading number: "6100 - Rent" is also "rent"."""
        listed = defaultdict(list)
        for field in self._context.catalog.fields.values():
            for value in field.values:
                words, match = (
                    self._context.language.stems(phrase_of(value)),
                    Match(phrase=value, field=field.name, value=value),
                )
                listed[words].append(match)
                if words[2:] and words[0].isdecimal() and words[1] in ("-", "=", ":"):
                    listed[words[2:]].append(match)
        return listed


def _sense(field: Field, values: Sequence[str]) -> Sense:
    """A name or a category is likelier to be meant than free text that happens to be the same."""
    stretch = {Role.NAME: EXACT, Role.TEXT: SHORTENED}.get(field.role, UNUSUAL)
    return Sense(field.table, stretch, field=field, values=tuple(values))
