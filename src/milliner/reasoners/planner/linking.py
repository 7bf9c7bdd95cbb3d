"""Turns runs of tokens into terms: names, values, periods, numbers and the language's own words. The longest wins."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from difflib import get_close_matches

from milliner.notes import basis
from milliner.reasoners.planner.context import Context, Unclear, either
from milliner.reasoners.planner.lexicon import BROADER, EXACT, LOOSE, SHORTENED, SYNONYM, Lexicon
from milliner.reasoners.planner.terms import Found, Rule, Sense, Term, tagged, text_of
from milliner.reasoners.planner.tokens import Phrase, Token, bare, phrase_of, tokenise
from milliner.reasoners.planner.values import Values
from milliner.semantic.catalog import Match, Role
from milliner.semantic.periods import parse_period

LONGEST_NAME = 14
YEARS_AHEAD = 30
EARLIEST_YEAR = 1800
CLOSE_SPELLING = 0.8
CLOSER_SPELLING = 0.85
_SHORTEST_MEMBER = 5
_SHORTEST_OFFERED = 3
REFUSALS = {
    "edit": "I can read the data, but never change it or send it anywhere.",
    "advice": "I report what the data shows, and do not give advice.",
    "future": "I report what the data holds, and do not predict.",
}
_BEFORE_A_NOUN = {"per", "each", "by", "high", "low", "avg", "which", "latest", "earliest"}
_STRUCTURAL = ("not", "or", "and", "in", "of", "by", "versus", "with", "to", "high", "low", "period", "number", "comma")
_NOT_OFFERED = {"filler", "link", "trade", "times"}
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
        self._values = Values(context, matches)
        self._named_tables: set[str] = set()

    def link(self, question: str) -> list[Term]:
        """Rule: ask-before-guessing. A word that means nothing here stops the reading."""
        self._named_tables = self._tables_in(tokenise(question))
        terms = self._terms(question)
        for tag, reason in REFUSALS.items():
            if any(term.tags == {tag} for term in terms):
                raise Unclear(f"{reason} {self._context.session()}")
        terms = [term for term in _IDLE_WHAT.apply(terms, None) if term.tags != {"filler"}]
        terms = _IDLE_VERB.apply(terms, None)
        terms = Rule("first:(.) and second:(name)", self._with_shared_ending).apply(terms, None)
        terms = self._mend(_UNQUOTED_TEXT.apply(terms, None))
        return Rule("word:(value|name) (?=in? period)", self._as_date).apply(terms, None)

    def _tables_in(self, tokens: Sequence[Token]) -> set[str]:
        return {sense.table for token in tokens for sense in self._lexicon.senses((token.word,)) if sense.names_table}

    def _terms(self, text: str, *, defining: bool = False) -> list[Term]:
        """A definition is read without other definitions."""
        tokens = tokenise(text)
        linked: dict[int, list[Term]] = {}
        for length in range(min(LONGEST_NAME, len(tokens)), 0, -1):
            for start in range(len(tokens) - length + 1):
                places = range(start, start + length)
                if not any(p in linked for p in places) and (terms := self._read(text, tokens, places, defining)):
                    linked |= {place: [] for place in places} | {start: terms}
        return [term for place in sorted(linked) for term in linked[place]]

    def _read(self, text: str, tokens: Sequence[Token], places: range, defining: bool) -> list[Term]:
        span = tokens[places.start : places.stop]
        words = tuple(token.word for token in span)
        term = Term(text[span[0].start : span[-1].end], frozenset(self._language.tags.get(words, ())))
        previous = self._language.tags.get(tuple(token.word for token in tokens[: places.start][-1:]), set())
        is_mid_clause = places.start > 0 and not previous & {"and", "comma"}
        is_member = term.tags == {"filler"} and is_mid_clause and self._is_a_member(words)
        if len(words) > 1 and (is_member or self._is_better_apart(term, words, previous)):
            return []
        is_initials = term.tags == {"filler"} and term.text[1:].isupper() and term.text.isupper() and not text.isupper()
        term = term.becomes() if is_member or (is_initials and len(term.text) == len("US")) else term
        if len(span) == 1 and span[0].quoted:
            return [self._quoted(term, span[0].quoted)]
        term = self._as_number(self._as_name(self._as_grain(term, words), words), span)
        term = self._as_value(term, words) if not (span[0].is_sign or span[-1].is_sign) else term
        if not _is_a_count(span, previous):
            term = self._as_period(term, words)
        if term.tags:
            return [term]
        defined = [] if defining else self._defined(term, words)
        return defined or ([self._as_verb(term, words[0])] if len(span) == 1 else [])

    def _is_better_apart(self, term: Term, words: Phrase, previous: set[str]) -> bool:
        if term.has("sort") and previous & _BEFORE_A_NOUN and self._lexicon.senses(words[:1]):
            return True  # "per order by region"
        return self._is_a_count_of_rows(words, previous) or self._is_a_table_and_verb(words)

    def _is_a_count_of_rows(self, words: Phrase, previous: set[str]) -> bool:
        """Beside a table of loans, only "the total number of loans of customers" means a column of that name."""
        if words[:2] != ("number", "of") or not any(sense.names_table for sense in self._lexicon.senses(words[2:])):
            return False
        owners = {sense.table for sense in self._lexicon.senses(words) if sense.field}
        return not (previous & {"sum", "avg"} and owners & self._named_tables)

    def _is_a_member(self, filler: Phrase) -> bool:
        """Where a channel is called Store or a product Table, "in the store" and "table" are no idle words."""
        fields = self._context.catalog.fields
        matches = self._values.exact(filler[-1:]) if len(filler[-1]) >= _SHORTEST_MEMBER else []
        return any(fields[match.field].role is Role.CATEGORY for match in matches)

    def _is_a_table_and_verb(self, words: Phrase) -> bool:
        """ "Schools founded" is not the founding year of a school, as "school founded" might be."""
        is_shaped = len(words) == 2 and words[0].endswith("s") and words[1].endswith("ed")
        is_shaped = is_shaped and all(sense.field for sense in self._lexicon.senses(words))
        return is_shaped and any(sense.names_table for sense in self._lexicon.senses(words[:1]))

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
        matches = self._values.exact(words)
        is_word = bool(term.tags - {"name", "plural", "number", "text", "future", "edit", "advice"})
        if is_word:  # "in" is a word, but "IN" may be Indiana
            matches = [match for match in matches if match.value == term.text and term.text.isupper() and term.text[1:]]
        if len(words) == 1 and term.has("link", "trade") and not term.has("name"):
            matches = matches or self._values.kinds(words[0])
        if not matches:
            return term
        kept = term.becomes() if is_word else term
        return replace(kept, senses=kept.senses + self._values.senses(matches)).also("value")

    def _as_period(self, term: Term, words: Phrase) -> Term:
        if (
            words[0] in _NOT_AN_EDGE
            or words[-1] in _NOT_AN_EDGE
            or bare((words[0], words[-1])) != (words[0], words[-1])
        ):
            return term
        today = self._context.today
        period = parse_period(term.text, today, self._context.catalog.calendar)
        years = [int(word) for word in words if word.isdecimal() and len(word) == 4]
        if period is None or not all(EARLIEST_YEAR <= year <= today.year + YEARS_AHEAD for year in years):
            return term
        return replace(term, period=period).also("period")

    def _as_verb(self, term: Term, word: str) -> Term:
        if not term.tags and word.endswith("ed") and (figures := self._lexicon.measured_by(word)):
            return replace(term, senses=figures).also("name")
        if not term.tags and word.endswith("ed") and self._lexicon.records(word):
            term = term.also("trade")
        senses = self._lexicon.hinted(word)
        return replace(term, senses=senses).also("hint") if senses else term

    def _with_shared_ending(self, found: Found, _: None) -> list[Term] | None:
        """ "Start and end dates" are a start date and an end date."""
        first, ending = found["first"], phrase_of(found["second"].text)[1:][-1:]
        whole = self._as_name(Term(first.text), (*phrase_of(first.text), *ending)) if ending else None
        is_close = whole and any(sense.field and sense.stretch <= SYNONYM for sense in whole.senses)
        return [whole, *found.all()[1:]] if whole and is_close and not first.has("name", "value") else None

    def _as_date(self, found: Found, _: None) -> list[Term] | None:
        """In "cancelled in June" and "due in July", the word names a date, whatever else it may be."""
        word = found["word"]
        is_participle = word.text.endswith("ed") or word.text.casefold() in self._language.participles
        is_weak = is_participle if word.has("value") else all(s.stretch >= LOOSE for s in word.senses)
        dates = [s for s in self._lexicon.hinted(word.text.casefold()) if s.field and s.field.role is Role.TIME]
        return [word.becomes("hint", senses=tuple(dates))] if is_weak and dates else None

    def _defined(self, term: Term, words: Phrase) -> list[Term]:
        definition = self._language.meanings.get(words)
        for meaning in definition.mean if definition else ():
            parts = [self._part_of_meaning(part) for part in self._terms(meaning, defining=True)]
            is_known = all(part.tags - {"vague"} for part in parts)
            if definition and is_known and (not definition.describes or all(map(self._describes, parts))):
                if definition.assumed:
                    self._context.assumptions.append(basis("reading", f'"{term.text}" was read as {meaning}.'))
                return parts
        return []

    def _part_of_meaning(self, part: Term) -> Term:
        """In a definition, "highest" is the word even if a column has that name, and a value may be any listed one."""
        if part.has("high", "low"):
            return replace(part, senses=(), tags=part.tags - {"name"})
        return self._values.listed(part.text) or Term(part.text) if part.has("text") else part

    def _describes(self, part: Term) -> bool:
        """The most expensive car is not the one whose sales had the highest price."""
        if not part.has("name") or not self._named_tables:
            return True
        return any(sense.table in self._context.lookups(table) for sense in part.senses for table in self._named_tables)

    def _mend(self, terms: list[Term]) -> list[Term]:
        """Offer the nearest value or name for words that nearly are one; decline the rest."""
        unknown = list(dict.fromkeys(term.text for term in terms if not term.tags))
        if not unknown:
            return terms
        if mended := _with_a_value(terms, self._values.listed):
            return self._mend(mended)
        if len(unknown) == 1 and (near := self._near_words(unknown[0])):
            raise Unclear(f'I do not know "{unknown[0]}". Did you mean {either(near)}?', near, unknown[0])
        if mended := _with_a_value(terms, self._values.near):
            return self._mend(mended)
        raise Unclear(f"I do not know {either(unknown)} in this data. {self._context.session()}", words=unknown[0])

    def _near_words(self, word: str) -> list[str]:
        own = [
            phrase[0] for phrase, tags in self._language.tags.items() if len(phrase) == 1 and not tags & _NOT_OFFERED
        ]
        names = get_close_matches(word.casefold(), sorted(self._lexicon.words()), cutoff=CLOSE_SPELLING)
        near = names or get_close_matches(word.casefold(), own, cutoff=CLOSER_SPELLING)
        near = [found for found in near if len(found) >= _SHORTEST_OFFERED]
        return [found for found in near if all(t.tags - set(REFUSALS) for t in self._terms(found))]


def _with_a_value(terms: list[Term], find: Callable[[str], Term | None]) -> list[Term] | None:
    """Puts a value in place of the longest run of words that is one and holds an unknown word."""
    for length in range(min(LONGEST_NAME, len(terms)), 0, -1):
        for start in range(len(terms) - length + 1):
            run = terms[start : start + length]
            is_unknown = not all(term.tags for term in run) and not tagged((run[0], run[-1]), *_STRUCTURAL)
            if is_unknown and (value := find(text_of(run))):
                return [*terms[:start], value, *terms[start + length :]]
    return None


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
