"""Turns runs of tokens into terms: names, values, periods, numbers and the language's own words. The longest wins."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from difflib import get_close_matches
from functools import cached_property

from milliner.reasoners.planner.context import Context, Unclear
from milliner.reasoners.planner.lexicon import BROADER, EXACT, SHORTENED, UNUSUAL, Lexicon
from milliner.reasoners.planner.terms import Found, Rule, Sense, Term, tagged, text_of
from milliner.reasoners.planner.tokens import Phrase, Token, phrase_of, tokenise
from milliner.semantic.catalog import Field, Match, Role
from milliner.semantic.periods import parse_period

LONGEST_NAME = 14
YEARS_AHEAD = 30
EARLIEST_YEAR = 1800
CLOSE_SPELLING = 0.8
CLOSER_SPELLING = 0.85
REFUSALS = {
    "edit": "I can read the data, but never change it or send it anywhere.",
    "advice": "I report what the data shows, and do not give advice.",
    "future": "I report what the data holds, and do not predict.",
}
_BEFORE_A_NOUN = {"per", "each", "by", "high", "low", "avg", "which", "latest", "earliest"}
_STRUCTURAL = ("not", "or", "and", "in", "of", "by", "versus", "with", "to", "high", "low", "period", "number")
_NOT_AN_EDGE = ("the", "of", "in")


def _as_text(found: Found, _: None) -> list[Term] | None:
    *operator, word = found.all()
    return None if word.tags else [*operator, word.becomes("text", values=(word.text,))]


# "What region" asks for a region; "what is the region" only opens a question.
_IDLE_WHAT: Rule[None] = Rule("which (?=filler|pivot)", lambda _found, _: [])
_IDLE_VERB: Rule[None] = Rule("pivot", lambda found, _: None if tagged(found.before, "share") else [])
_UNQUOTED_TEXT: Rule[None] = Rule("name with? not? (contains|starts_with|ends_with) .", _as_text)


class Linker:
    def __init__(self, context: Context, matches: Iterable[Match]) -> None:
        self._context, self._language = context, context.language
        self._lexicon = Lexicon(context)
        self._matches: dict[Phrase, list[Match]] = defaultdict(list)
        for match in matches:
            self._matches[_bare(phrase_of(match.phrase))].append(match)

    def link(self, question: str) -> list[Term]:
        """Rule: ask-before-guessing. A word that means nothing here stops the reading."""
        terms = self._terms(question)
        for tag, reason in REFUSALS.items():
            if any(term.tags == {tag} for term in terms):
                raise Unclear(f"{reason} {self._context.holdings()}")
        terms = [term for term in _IDLE_WHAT.apply(terms, None) if term.tags != {"filler"}]
        terms = _IDLE_VERB.apply(terms, None)
        return self._mend(_UNQUOTED_TEXT.apply(terms, None))

    def _terms(self, text: str) -> list[Term]:
        tokens = tokenise(text)
        linked: dict[int, list[Term]] = {}
        for length in range(min(LONGEST_NAME, len(tokens)), 0, -1):
            for start in range(len(tokens) - length + 1):
                places = range(start, start + length)
                if not any(place in linked for place in places) and (terms := self._read(text, tokens, places)):
                    linked |= {place: [] for place in places} | {start: terms}
        return [term for place in sorted(linked) for term in linked[place]]

    def _read(self, text: str, tokens: Sequence[Token], places: range) -> list[Term]:
        span = tokens[places.start : places.stop]
        words = tuple(token.word for token in span)
        term = Term(text[span[0].start : span[-1].end], frozenset(self._language.tags.get(words, ())))
        previous = self._language.tags.get(tuple(token.word for token in tokens[: places.start][-1:]), set())
        if term.has("sort") and previous & _BEFORE_A_NOUN and self._lexicon.senses(words[:1]):
            return []  # "per order by region"
        if len(span) == 1 and span[0].quoted:
            return [self._quoted(term, span[0].quoted)]
        term = self._as_number(self._as_name(self._as_grain(term, words), words), span)
        term = self._as_value(term, words) if not (span[0].is_sign or span[-1].is_sign) else term
        if not _is_a_count(span, previous):
            term = self._as_period(term, words)
        if term.tags:
            return [term]
        return self._defined(term, words) or ([self._as_verb(term, words[0])] if len(span) == 1 else [])

    def _quoted(self, term: Term, text: str) -> Term:
        words = phrase_of(text)
        literal = term.becomes("text", text=text, values=(text,))
        linked = self._as_value(literal, words)
        return linked if linked.senses or not self._lexicon.senses(words) else self._as_name(literal, words)

    def _as_grain(self, term: Term, words: Phrase) -> Term:
        return replace(term, grain=self._language.grains[words][1]) if words in self._language.grains else term

    def _as_name(self, term: Term, words: Phrase) -> Term:
        if words[0] in ("the", "s") or words[-1] in ("the", "s"):
            return term
        senses = self._lexicon.senses(words)
        senses = tuple(sense for sense in senses if _rivals_the_word(sense, term))
        if scenario := self._scenario(words):
            return term.becomes("scenario", values=(scenario,), senses=senses)
        if not senses:
            return self._as_verb(term, words[0]) if term.has("link", "trade") and len(words) == 1 else term
        plural = any(word.endswith("s") and self._language.stems((word,)) != (word,) for word in words[-1:])
        return replace(term, senses=senses).also("name", *(["plural"] if plural else []))

    def _scenario(self, words: Phrase) -> str | None:
        held = {metric.scenario for metric in self._context.catalog.metrics.values() if metric.scenario}
        said = " ".join(self._language.stems(words))
        named = [name for name in sorted(held) if said == name or said in self._context.scenarios.get(name, ())]
        return said if said in named else next(iter(named), None)

    def _as_number(self, term: Term, span: Sequence[Token]) -> Term:
        number = span[0].number if span[0].number is not None else self._language.numbers.get(span[0].word)
        scale = self._language.scales.get(" ".join(token.word for token in span[1:])) if span[1:] else 1
        if number is None or scale is None:
            return term
        return replace(term, number=round(number * scale, 12)).also("number", *(["percent"] if scale < 1 else []))

    def _as_value(self, term: Term, words: Phrase) -> Term:
        matches = [match for match in self._matches.get(_bare(words), []) if match.exact]
        is_word = bool(term.tags - {"name", "plural", "number", "text", "future", "edit", "advice"})
        if is_word:  # "in" is a word, but "IN" may be Indiana
            matches = [match for match in matches if match.value == term.text and term.text.isupper() and term.text[1:]]
        if not matches:
            return term
        kept = term.becomes() if is_word else term
        return replace(kept, senses=kept.senses + self._value_senses(matches)).also("value")

    def _value_senses(self, matches: Iterable[Match]) -> tuple[Sense, ...]:
        by_field = defaultdict(list)
        for match in matches:
            by_field[match.field].append(match.value)
        fields = self._context.catalog.fields
        return tuple(_value_sense(fields[name], values) for name, values in by_field.items())

    def _as_period(self, term: Term, words: Phrase) -> Term:
        if (
            words[0] in _NOT_AN_EDGE
            or words[-1] in _NOT_AN_EDGE
            or _bare((words[0], words[-1])) != (words[0], words[-1])
        ):
            return term
        today = self._context.today
        period = parse_period(term.text, today, self._context.catalog.calendar)
        years = [int(word) for word in words if word.isdecimal() and len(word) == 4]
        if period is None or not all(EARLIEST_YEAR <= year <= today.year + YEARS_AHEAD for year in years):
            return term
        return replace(term, period=period).also("period")

    def _as_verb(self, term: Term, word: str) -> Term:
        senses = self._lexicon.hinted(word)
        return replace(term, senses=senses).also("hint") if senses else term

    def _defined(self, term: Term, words: Phrase) -> list[Term]:
        for meaning in self._language.meanings.get(words, ()):
            terms = self._terms(meaning)
            if all(part.tags for part in terms):
                return terms
        return []

    def _mend(self, terms: list[Term]) -> list[Term]:
        """Offer the nearest value or name for words that nearly are one; decline the rest."""
        unknown = list(dict.fromkeys(term.text for term in terms if not term.tags))
        if len(unknown) == 1 and not self._listed_value(unknown[0]) and (near := self._near_words(unknown[0])):
            raise Unclear(f'I do not know "{unknown[0]}". Did you mean {_either(near)}?', near, unknown[0])
        for length in range(min(LONGEST_NAME, len(terms)), 0, -1):
            for start in range(len(terms) - length + 1):
                run = terms[start : start + length]
                is_unknown = not all(term.tags for term in run) and not tagged((run[0], run[-1]), *_STRUCTURAL)
                if is_unknown and (value := self._listed_value(text_of(run)) or self._near_value(text_of(run))):
                    return self._mend([*terms[:start], value, *terms[start + length :]])
        if not unknown:
            return terms
        raise Unclear(f"I do not know {_either(unknown)} in this data. {self._context.holdings()}", words=unknown[0])

    def _listed_value(self, text: str) -> Term | None:
        """A value that the search missed, because it was hyphenated, in the singular, or given in a reply."""
        matches = self._listed.get(self._language.stems(phrase_of(text)))
        return Term(text, frozenset({"value"}), self._value_senses(matches)) if matches else None

    @cached_property
    def _listed(self) -> dict[Phrase, list[Match]]:
        listed = defaultdict(list)
        for field in self._context.catalog.fields.values():
            for value in field.values:
                listed[self._language.stems(phrase_of(value))].append(
                    Match(phrase=value, field=field.name, value=value)
                )
        return listed

    def _near_value(self, text: str) -> Term | None:
        matches = self._matches.get(_bare(phrase_of(text)), [])
        if not matches:
            return None
        values = list(dict.fromkeys(match.value for match in matches))
        chosen = self._context.choose(f'"{text}" is not in the data. Did you mean {_either(values)}?', values, text)
        return Term(chosen, frozenset({"value"}), self._value_senses(m for m in matches if m.value == chosen))

    def _near_words(self, word: str) -> list[str]:
        own = [phrase[0] for phrase, tags in self._language.tags.items() if len(phrase) == 1 and "filler" not in tags]
        names = get_close_matches(word.casefold(), sorted(self._lexicon.words()), cutoff=CLOSE_SPELLING)
        near = names or get_close_matches(word.casefold(), own, cutoff=CLOSER_SPELLING)
        return [found for found in near if all(t.tags - set(REFUSALS) for t in self._terms(found))]


def _value_sense(field: Field, values: Sequence[str]) -> Sense:
    """A name or a category is likelier to be meant than free text that happens to be the same."""
    stretch = {Role.NAME: EXACT, Role.TEXT: SHORTENED}.get(field.role, UNUSUAL)
    return Sense(field.table, stretch, field=field, values=tuple(values))


def _rivals_the_word(sense: Sense, term: Term) -> bool:
    """Only a close name can displace one of the language's own words."""
    if not term.tags - {"vague"} or term.has("everything"):
        return True
    if term.has("unit"):
        return sense.stretch == EXACT and sense.field is not None and sense.field.role is not Role.TIME
    return sense.stretch < (BROADER if sense.entity else SHORTENED)


def _is_a_count(span: Sequence[Token], previous: set[str]) -> bool:
    """In "top 5 March" and "over 20 in May", the number is no day of the month."""
    if span[0].number is None or not span[1:] or span[0].number >= EARLIEST_YEAR:
        return False
    return span[1].word == "in" or bool(previous & {"high", "low"})


def _bare(words: Phrase) -> Phrase:
    return tuple(word for word in words if any(character.isalnum() for character in word))


def _either(words: Sequence[str]) -> str:
    return " or ".join(f'"{word}"' for word in words)
