"""Which of the readings that a question may have are offered, and in what order.

The grammar's own costs say little once words have been guessed at or left out. So each reading is also held against the
question as a whole: does it keep the words, and is it the kind of answer that was asked for? The prices were fitted to
practice questions with known answers. They decide only what is offered, and never what is answered.
"""

from collections.abc import Iterable, Iterator, Sequence

from milliner.language.lexicon.guesses import GUESSED, is_akin
from milliner.language.reading import Reading
from milliner.language.restatement import Restater
from milliner.language.schema import Schema
from milliner.language.tokens import phrase_of
from milliner.language.tree import Aggregation, Arithmetic, Quantity, Rank, Share, Tally, deciding, walk
from milliner.language.variations import variations

MOST_KEPT, MOST_VARIED = 8, 4
"""More are kept than are offered, since some prove to give no figure, or the same as another."""
REMOTE = 3.0
"""A reading whose price is this far above the best is not worth the user's time."""
PRICES = {
    "varied": 1.6, "lost word": 1.1, "skipped word": 0.3, "guessed column": 0.6, "guessed figure": 0.6,
    "unasked list": 1.1, "unasked average": 1.2, "no money": 1.1, "no count": 0.8, "money for a count": 0.9,
    "no ranking": 0.8, "further breakdown": 1.1, "restated word": 0.08, "as it stands": -1.2,
    "sketched": 0.3, "no share": 0.6, "no average": 0.8, "count of kinds": 0.8,
}  # fmt: skip


class Offers:
    def __init__(self, text: str, whole: Iterable[Reading], schema: Schema) -> None:
        """`whole` are the readings that take every word as it stands."""
        self._schema, self._language, self._whole = schema, schema.language, {reading.text for reading in whole}
        self._words = words = phrase_of(text)
        phrases = (words[at : at + size] for size in (1, 2) for at in range(len(words)))
        self._said = {category for phrase in phrases for category, _ in self._language.phrases.get(phrase, ())}
        self._content = [word for word in words if word.isalpha() and not self._language.is_grammar((word,))]
        self._asks_for_money = "much" in self._said or schema.is_called(text, "monetary")

    def best(self, readings: Sequence[Reading], restater: Restater) -> tuple[Reading, ...]:
        """Of these, and of the likeliest of them with other figures."""
        likeliest = self._ordered(readings)[:MOST_VARIED]
        varied = (each for reading in likeliest for each in variations(reading, self._schema, restater))
        return tuple(self._ordered((*readings, *varied))[:MOST_KEPT])

    def _ordered(self, readings: Iterable[Reading]) -> list[Reading]:
        priced = sorted(((self._price(reading), reading) for reading in readings), key=lambda pair: pair[0])
        near = (reading for price, reading in priced if price <= priced[0][0] + REMOTE)
        kept: dict[str, Reading] = {}
        for reading in near:
            kept.setdefault(reading.text, reading)
        return list(kept.values())

    def _price(self, reading: Reading) -> float:
        return reading.cost + sum(PRICES[name] * times for name, times in self._departures(reading))

    def _departures(self, reading: Reading) -> Iterator[tuple[str, float]]:
        yield "as it stands", reading.text in self._whole
        yield "varied", reading.is_varied
        yield "sketched", reading.is_sketched
        yield from self._of_words(reading)
        yield from self._of_form(reading)

    def _of_words(self, reading: Reading) -> Iterator[tuple[str, float]]:
        language, restated = self._language, phrase_of(reading.text)
        roots, used = set(map(language.root, restated)), {w for leaf in reading.leaves for w in phrase_of(leaf.text)}
        lost = (word for word in self._content if not any(is_akin(word, other) for other in restated))
        forms = (map(language.root, (word, *language.stand_ins(word))) for word in lost)
        guesses = [leaf for leaf in reading.leaves if leaf.note and leaf.note.code == GUESSED]
        yield "lost word", sum(map(roots.isdisjoint, forms))
        yield "skipped word", sum(w.isalpha() and w not in used and not language.is_a(w, "idle") for w in self._words)
        yield "guessed column", sum(bool(getattr(leaf.node, "field", None)) for leaf in guesses)
        yield "guessed figure", sum(leaf.category == "Figure" for leaf in guesses) + bool(reading.guessed)
        yield "restated word", len(restated)

    def _of_form(self, reading: Reading) -> Iterator[tuple[str, float]]:
        schema, question, restated = self._schema, reading.question, phrase_of(reading.text)
        amounts = walk((*question.figures, *deciding(question)), Quantity)
        has_money = any(schema.is_money(a) or schema.is_called(str(a.column), "monetary", "rates") for a in amounts)
        is_ranked = any(walk(question, Rank)) or any(a.function in ("max", "min") for a in walk(question, Aggregation))
        asks_how_many, asks_which = "count" in self._said, not self._said.isdisjoint(("who", "listing", "top"))
        yield "unasked list", not (question.figures or asks_which or "which" in self._words)
        yield "unasked average", "average" in restated and self._said.isdisjoint(("usual", "per"))
        yield "no money", self._asks_for_money and not has_money
        yield "no count", asks_how_many and not any(walk(question, Tally))
        yield "money for a count", asks_how_many and any(map(schema.is_money, question.figures))
        yield "no ranking", "Extreme" in self._said and not is_ranked
        yield "further breakdown", len(question.members[1:])
        yield "count of kinds", any(not schema.is_thing(count.members) for count in walk(question, Tally))
        is_relative = question.against or any(walk(question, Share)) or any(walk(question, Arithmetic))
        yield "no share", any(self._language.is_a(word, "share", "rate") for word in self._words) and not is_relative
        yield "no average", "usual" in self._said and not (is_relative or "average" in restated)
