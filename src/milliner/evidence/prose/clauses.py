"""Which metric, members and period a reader would take each place in a sentence to be about."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, takewhile

from milliner.evidence.artifacts import Grid
from milliner.evidence.prose.citations import CitedCell
from milliner.evidence.prose.mentions import Mention, Terms

NAMES = ("metric", "member", "period", "dimension")
MOVEMENTS = ("rise", "fall", "change")
COMPARISONS = ("above", "below", "better", "worse")
OBJECT_MARKS = (*COMPARISONS, "than", "against", "follows", "negation", "multiple")


@dataclass(frozen=True)
class Referents:
    """Each by its place in the sentence. Of `metrics` and of `periods`, any one may be meant."""

    place: int
    metrics: Sequence[int]
    members: Sequence[int]
    periods: Sequence[int]
    local: frozenset[int]
    """The places in its own clause."""


@dataclass(frozen=True)
class ParsedSentence:
    mentions: Sequence[Mention]
    slots: Mapping[int, CitedCell]
    """By place."""
    cited: Sequence[CitedCell]
    """Those, and what it cites without showing."""
    terms: Terms
    listing: Grid | None = None
    """What it cites instead, if that has no figure."""

    def __getitem__(self, place: int) -> Mention:
        return (
            self.mentions[place] if 0 <= place < len(self.mentions) else Mention("", ("",), 0, 0, frozenset({"break"}))
        )

    def places(self, *kinds: str, among: Iterable[int] | None = None) -> list[int]:
        return [place for place in (range(len(self.mentions)) if among is None else among) if self[place].has(*kinds)]

    def before(self, place: int, *skipped: str) -> int:
        """The nearest earlier place that is not an article, a hedge on a number, or of those kinds."""
        return next(n for n in range(place - 1, -2, -1) if n < 0 or not self[n].has("article", "about", *skipped))

    def after(self, place: int, *skipped: str) -> int:
        places = range(place + 1, len(self.mentions))
        return next((n for n in places if not self[n].has("article", "about", *skipped)), len(self.mentions))

    @cached_property
    def is_foreign(self) -> bool:
        """Its language is not the one that the word lists are in."""
        unknown = [mention.text for mention in self.mentions if mention.is_unknown]
        return bool(self.terms.language or self.places("foreign")) or not "".join(unknown[1:]).isascii()

    @property
    def is_unread(self) -> bool:
        """Nor has it a glossary, so only its names, periods and quantities can be checked."""
        return self.is_foreign and self.terms.language is None

    @cached_property
    def lists(self) -> Mapping[int, tuple[int, ...]]:
        """Each member, period or slot that is one of a list, as in "North, East and West", and its whole list."""
        found: dict[int, tuple[int, ...]] = {}
        for first in self.places("member", "period", "slot"):
            is_attached = self[first - 1].has("preposition") and first - 2 in self.slots
            if first not in found and not is_attached and (listed := self._list_from(first)):
                found |= dict.fromkeys(listed, listed)
        return found

    def _list_from(self, first: int) -> tuple[int, ...]:
        listed = [first]
        while True:
            joint = list(takewhile(lambda n: self[n].keys in ((",",), ("and",)), range(listed[-1] + 1, listed[-1] + 3)))
            other, one = self[following := self.after(listed[-1] + len(joint))], self[first]
            is_alike = one.dimensions & other.dimensions or one.kinds & other.kinds & {"period", "slot"}
            if not joint or not is_alike:
                return ()
            listed.append(following)
            if self[joint[-1]].keys == ("and",):
                return tuple(listed)

    @cached_property
    def _clause_numbers(self) -> list[int]:
        inside = {place for listed in self.lists.values() for place in range(listed[0], listed[-1])}
        turns = {n for n in self.places("sequence") if self[n + 1].keys[0].endswith("ing")}  # "before rising"
        breaks = {*self.places("break"), *turns} - inside
        return list(accumulate(int(place in breaks) for place in range(len(self.mentions))))

    def clause(self, place: int) -> list[int]:
        return [n for n, number in enumerate(self._clause_numbers) if number == self._clause_numbers[place]]

    def attached(self, place: int) -> list[int]:
        """What directly follows and describes it, as "of revenue in March" does."""
        last = self.lists.get(place, (place,))[-1]
        if self[last + 1].text + self[last + 3].text == "()" and self[last + 2].has("member", "period"):
            return [last + 2]
        kinds = (*NAMES, "preposition", "article", "possessive", "total", "plan", "rise", "fall", "change")
        following = (n for n in self.clause(place) if n > last)
        run = list(takewhile(lambda n: self[n].has(*kinds) or (n in self.lists and n not in self.slots), following))
        if run and run[-1] + 1 in self.slots:
            run = list(takewhile(lambda n: not self[n].has("member") or not self[n + 1].has("possessive"), run))
            run = run[:-2] if self[run[-1] if run else -1].keys == ("of",) else run  # "on sales of {n}"
        return [n for n in run if n not in self.slots]

    def whole_of(self, place: int) -> int:
        """The second figure of "{a} of our {b}", "{a} out of {b}" or "half of {b}". Or else -1."""
        of = self.after(place, "function") if self[place + 1].keys == ("out",) else place + 1
        return self.after(of) if self[of].keys == ("of",) and self.after(of) in self.slots else -1

    def is_a_whole(self, place: int) -> bool:
        parts = self.places("slot", "fraction", among=range(place))
        return any(place == (self.after(n) if self[n].keys[-1] == "of" else self.whole_of(n)) for n in parts)

    @cached_property
    def _attached_to_slots(self) -> Mapping[int, int]:
        return {place: slot for slot in self.slots for place in self.attached(slot)}

    def is_object(self, place: int) -> bool:
        """It is what something else is compared with."""
        first = self.lists.get(place, (place,))[0]
        first -= self[first - 1].has("every")
        if self[first - 1].keys in (("of",), ("as",)) and self[first - 2].has("metric"):
            return self[self.before(first - 2, "function")].has("than", "multiple")
        mark = self[before := self.before(first, "preposition")]
        if self[place].has("metric") and mark.has("degree"):
            return False  # "More revenue"
        if self[place].has("period") and self.links_periods(self.before(first)):
            return bool(self.places(*MOVEMENTS, *COMPARISONS))
        return mark.has(*OBJECT_MARKS) and (before == self.before(first) or mark.has("than", "against"))

    def links_periods(self, place: int) -> bool:
        """ "From March", or the "on" of "up on 2024", but not of "on 3 March"."""
        is_a_day = self[place + 1].keys[0].isdigit() and len(self[place + 1].keys) > 1
        is_over = self[place].keys == ("over",) and place - 1 in self.slots and self.slots[place - 1].is_delta
        return self[place].has("since") or is_over or (self[place].keys == ("on",) and not is_a_day)

    def is_fronted(self, place: int) -> bool:
        """It sets the scene for the whole sentence, as "In the North," does."""
        first = self.lists.get(place, (place,))[0]
        opening = self.before(first, "dimension", "metric")
        return self[opening].has("preposition", "exclusion") and self[opening - 1].has("break")

    def is_set_aside(self, place: int) -> bool:
        """As the member is in "After North, the largest is East"."""
        opening = self.before(self.lists.get(place, (place,))[0])
        return self[place].has("member") and self[opening].keys == ("after",) and self[opening - 1].has("break")

    def referents(self, place: int, fits: Callable[[int], bool] = lambda metric: True) -> Referents:
        """`fits` passes over metrics that cannot be meant, as "customers" cannot be of an amount of money."""
        clause = self.clause(place)
        attached = [n for n in self.attached(place) if not self.is_object(n)]
        earlier = [n for n in range(place - 1, -1, -1) if self._reaches(n, place)]
        first = self.lists.get(place, (place,))[0]
        openings = [
            n
            for n in clause
            if n in self.slots
            or (self[n + 1].has("member") and self.is_object(n + 1) and self[n + 2].has("possessive"))
        ]
        opening = max((n for n in openings if n < first and place in self.slots), default=-1)
        near = [n for n in earlier if n in clause and n > opening and self._attached_to_slots.get(n, place) == place]
        later = [n for n in range(place + 1, len(self.mentions)) if n not in attached and not self.is_object(n)]
        free = list(takewhile(lambda n: n in clause and not (place in self.slots and self[n].has("driver")), later))
        if place in self.slots and any(n in self.slots and n != self.whole_of(place) for n in free):
            free = []
        local = self._paired(place, [*attached, *near, *free])
        far = self._paired(place, [n for n in earlier if n not in near])
        is_opening = not self.places(*NAMES, among=[*local, *far])
        is_told_later = (
            is_opening or max(self.slots, default=0) <= max(place, self.whole_of(place))
        ) and not self.places("driver", among=later)
        told = takewhile(lambda n: self[n].keys != ("if",), later if is_told_later else [])
        is_participle = self[clause[0] + 1].text.endswith("ing")
        tiers = (local, far, list(told))
        return Referents(
            place=place,
            metrics=self._nearest(tiers, lambda n: self[n].has("metric") and fits(n), is_participle),
            members=self._respective(place) or self._members(place, *tiers),
            periods=self.places("period", among=local) or self.places("period", among=[*far, *tiers[2]]),
            local=frozenset(local),
        )

    def _reaches(self, earlier: int, place: int) -> bool:
        """The object of a comparison names only a figure that stands right beside it."""
        if self[earlier].has("member") and self._has_lapsed(earlier, place):
            return False
        if earlier == place - 1 or not (self[earlier].has("member", "period") and self.is_object(earlier)):
            return True
        if self[earlier + 1].has("possessive") and place in self.slots:
            return place in self.clause(earlier) or self.before(place, "break") == earlier + 1
        between = (self[n] for n in range(self.lists.get(earlier, (earlier,))[-1] + 1, place))
        moves = ("rise", "fall") if self[self.before(earlier)].has("follows") else ()
        links = ("possessive", "preposition", "metric", "slot", "highest", "lowest", *moves)
        is_beside = all(m.has(*links) or m.text in "(,:and" for m in between)
        has_own = any(slot < earlier for slot in self.slots) or self[place - 2].text != ","
        return place in self.slots and is_beside and has_own

    def _has_lapsed(self, member: int, place: int) -> bool:
        """A later sentence has named a member in place of one that its own sentence had."""
        stop = max((n for n in range(member, place) if self[n].text == "."), default=place)
        named = {name for n in self.places("member", among=range(stop, place)) for name in self[n].dimensions}
        return any(named & self[n].dimensions for n in self.places("member", among=range(stop)))

    def _respective(self, place: int) -> list[int]:
        """In "North beat South: {a} against {b}", the figures follow the order of the members."""
        first = place - 2 if place - 2 in self.slots else place
        is_joined = self[first + 1].has("against") or self[first + 1].keys == ("to",)
        if not ({first, first + 2} <= self.slots.keys() and is_joined):
            return []
        start = max((n for n in range(first) if self[n].text == "." or n in self.slots), default=0)
        named = self.places("member", among=range(start, first))
        is_a_pair = len(named) == 2 and self[named[0]].dimensions & self[named[1]].dimensions
        return [named[place != first]] if is_a_pair and self[first + 3].has("break") else []

    def _paired(self, place: int, places: list[int]) -> list[int]:
        """In "North and South took {a} and {b}", each slot has only its own."""
        slots = self.lists.get(place, ()) if place in self.slots else ()
        listed = {n: self.lists.get(n, ()) for n in places}
        return [n for n in places if not slots or len(listed[n]) != len(slots) or n == listed[n][slots.index(place)]]

    def _nearest(
        self, tiers: Sequence[Sequence[int]], is_wanted: Callable[[int], bool], is_participle: bool
    ) -> list[int]:
        """Outside its own clause, the sentence's subject may be meant as well as the last thing named."""
        local, far, later = (list(filter(is_wanted, tier)) for tier in tiers)
        subjects = [place for place in far if place not in self._attached_to_slots and not self.is_object(place)]
        return local[:1] or [*far[:1], *subjects[:1], *subjects[-1:] * is_participle] or later[:1]

    def _members(self, place: int, local: Sequence[int], far: Sequence[int], later: Sequence[int]) -> list[int]:
        """The nearest of each dimension. One that an earlier clause was about lapses when this one has its own."""
        after = self.after(place, "preposition")
        wholes = (
            n for n in self.places("every", among=local) if self[n].keys == ("all",) and not self[n + 1].has("member")
        )
        totals = [
            n
            for n in (*self.places("total", among=local), *(n for n in wholes if self[n - 1].has("break")))
            if n < place or (n == after and self[place + 1].keys != ("of",))
        ]
        own = self.places("member", among=local)
        is_new = bool(own or totals)
        inherited = [
            n
            for n in self.places("member", among=far)
            if self.is_fronted(n) or not is_new or self._is_unspent(n, place, totals)
        ]
        found: list[int] = []
        for candidate in (*own, *inherited) or ([] if totals else self.places("member", among=later)[:1]):
            rivals = [n for n in found if self[n].dimensions & self[candidate].dimensions]
            if not rivals or candidate in own or candidate in self.lists.get(rivals[0], ()):
                found.append(candidate)
        return found

    def _is_unspent(self, member: int, place: int, totals: Sequence[int]) -> bool:
        """Nothing has yet been said of it."""
        said = self.places(
            "slot", "copula", *MOVEMENTS, "highest", "lowest", among=range(member, self.clause(place)[0])
        )
        return not totals and not said and member not in self._attached_to_slots
