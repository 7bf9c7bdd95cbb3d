"""A query's conditions, as they follow a figure's name in a sentence: "for West in 2024, excluding Coffee"."""

import re
from collections import defaultdict
from collections.abc import Iterable
from typing import Literal

from milliner.frozen import Frozen
from milliner.naming import listed

Lead = Literal["for", "in", "with", "by", "where", "excluding", "keeping", "ranked"]
_FIELD_CAPITAL = re.compile(r"(?:^|(?<=, or )|(?<= where )|(?<= in which ))[A-Z][a-z]+(?: [A-Z][a-z]+)*")


class Qualifier(Frozen):
    condition: str
    """The condition in full, which stands by itself: "Region is West"."""
    lead: Lead = "where"
    text: str
    trait: str = ""
    """What follows "with" in place of all that, when the sentence is about `things`."""
    things: str = ""
    """What has the trait, in the plural. With none, it is whatever is counted."""
    field: str = ""
    """The label of the field whose members it picks."""
    is_place: bool = False
    """Things are "in" it, though a figure is "for" it."""
    picks_lines: bool = False
    """It decides which lines are shown, and changes none of their figures."""

    @classmethod
    def plain(cls, condition: str) -> "Qualifier":
        return cls(condition=condition, text=_FIELD_CAPITAL.sub(lambda found: found[0].lower(), condition))


def conditions_of(qualifiers: Iterable[Qualifier]) -> tuple[str, ...]:
    return tuple(qualifier.condition for qualifier in qualifiers)


def qualifying(qualifiers: Iterable[Qualifier], when: str = "", *, members: str = "", things: str = "") -> str:
    """Empty, or with a space before it. `things` are what the sentence counts or lists."""
    texts: dict[Lead, list[str]] = defaultdict(list, {"for": [members] * bool(members)})
    owned: dict[str, list[str]] = defaultdict(list)
    for each in qualifiers:
        if each.trait and things and each.things.casefold() in ("", things.casefold()):
            texts["with"].append(each.trait)
        elif each.trait and each.things:
            owned[each.things].append(each.trait)
        else:
            texts["in" if each.is_place and things else each.lead].append(each.text)
    texts["for"] += (f"{owners} with {_all(traits)}" for owners, traits in owned.items())

    def clause(lead: Lead, before: str = " ") -> str:
        return f"{before}{lead} {_all(texts[lead])}" if texts[lead] else ""

    ranked = clause("ranked", "")
    opening = clause("in") + clause("for") + clause("with") + when + clause("by") + clause("where")
    return opening + clause("excluding") + clause("keeping", ", ") + (f" ({ranked})" if ranked else "")


def _all(texts: Iterable[str]) -> str:
    return listed(list(dict.fromkeys(texts)))
