"""Checks words of rank, such as "weakest", "second largest", "the top three" and "driven by"."""

from collections import defaultdict
from decimal import Decimal

from milliner.evidence.artifacts import Role
from milliner.evidence.prose.citations import DELTAS, CitedCell
from milliner.evidence.prose.clauses import ParsedSentence
from milliner.evidence.prose.comparisons import object_of, rivals_of, sign_of
from milliner.evidence.prose.words import keys_of

BY_SIZE: tuple[Role, int] = ("value", 1)
SUPERLATIVES = ("highest", "lowest", "best", "worst", "driver", "ordinal")


def holds_rank(sentence: ParsedSentence, place: int, cell: CitedCell, listed: int) -> bool | None:
    """`listed` is how many it is said of. None if this cell cannot say."""
    if cell.row is None or not cell.grid.dimensions:
        return None
    role, sign = _measured_by(sentence, place, cell)
    if groups := _every_group(sentence, place, cell):
        return all(_leads(each, peers, role, sign) for each, peers in groups)
    own = _size(cell, role)
    if own is None or not shows_that_end(cell, role, sign) or _is_level(cell, role):
        return None
    if (
        role != "value"
        and sentence.places("rise", "fall", among=sentence.clause(place))
        and sentence[place].has("highest")
        and own * sign <= 0
    ):
        return False
    ordinal = next(
        (
            int(kind[:-2])
            for n in (place, place - 1)
            for kind in sentence[n].kinds
            if kind[:-2].isdigit() and kind[-2:].isalpha()
        ),
        None,
    )
    number = sentence[place + 1].number or sentence[place - 1].number
    is_among = sentence.places("among", among=sentence.clause(place))
    most = max(listed, int(number or 0), 3 * bool(is_among))
    places = (
        sum(size * sign > own * sign for peer in peers if (size := _size(peer, role)) is not None) + 1
        for peers in _peer_groups(sentence, place, cell)
    )
    return any(at == ordinal if ordinal else at <= most for at in places)


def _every_group(
    sentence: ParsedSentence, place: int, cell: CitedCell
) -> list[tuple[CitedCell | None, list[CitedCell]]]:
    """For "in every year" or "in each region": the named line of each group, and its peers there."""
    clause = sentence.clause(place)
    marks = [n for n in sentence.places("every", among=clause) if sentence[n - 1].keys not in (("of",), ("than",))]
    if not marks or (len(cell.grid.dimensions) < 2 and cell.time_column is None):
        return []
    referents = sentence.referents(place)
    members = [sentence[n] for n in referents.members]
    periods = [sentence[n] for n in referents.periods if cell.fit(sentence[n], cell.period) == "same"]
    groups: dict[object, list[CitedCell]] = defaultdict(list)
    for line in map(cell.on, range(len(cell.grid.lines))):
        others = tuple(name for by, name in line.members.items() if not any(by in each.dimensions for each in members))
        groups[others, line.period and (line.period.last.year if periods else line.period.start)].append(line)

    def is_named(line: CitedCell) -> bool:
        return all(map(line.owns, members)) and all(line.fit(each, line.period) == "same" for each in periods)

    return [(next(filter(is_named, lines), None), lines) for lines in groups.values()]


def _leads(cell: CitedCell | None, peers: list[CitedCell], role: Role, sign: int) -> bool:
    own = _size(cell, role) if cell else None
    return own is not None and all(
        size * sign <= own * sign for peer in peers if (size := _size(peer, role)) is not None
    )


def holds_order(sentence: ParsedSentence, place: int, cell: CitedCell) -> bool | None:
    """ "Followed by": those named come next, in that order."""
    first = object_of(sentence, place)
    if first is None or not sentence[first].has("member") or cell.row is None:
        return True
    named = [n for n in sentence.places("member") if n >= first and sentence[n].dimensions & sentence[first].dimensions]
    rivals = [rival for n in named for rival in rivals_of(sentence, n, cell)][: len(sentence.lists.get(first, named))]
    lead = next(iter(sentence.places(*SUPERLATIVES, among=range(place))), None)
    role, sign = BY_SIZE if lead is None else _measured_by(sentence, lead, cell)
    sizes = [size * sign for each in (cell, *rivals) if (size := _size(each, role)) is not None]
    if len(sizes) < 2:
        return None
    peers = _peer_groups(sentence, place, cell)[-1]
    between = [size for peer in peers if (size := _size(peer, role)) is not None and sizes[-1] < size * sign < sizes[0]]
    return sizes == sorted(sizes, reverse=True) and len(between) <= len(sizes) - 2


def _measured_by(sentence: ParsedSentence, place: int, cell: CitedCell) -> tuple[Role, int]:
    """ "The largest fall" is the lowest change, and "the largest loss" the lowest value."""
    word, clause = sentence[place], sentence.clause(place)
    if word.has("ordinal") and sentence[place + 1].has(*SUPERLATIVES):
        return _measured_by(sentence, place + 1, cell)
    sign = 1 if word.has("driver", "ordinal") else sign_of(sentence, place, cell)
    moves = sentence.places("rise", "fall", "change", "plan", among=None if word.has("driver") else clause)
    if cell.is_movement or not (moves or cell.role in DELTAS):
        flips = sentence.places("negative", *["fall"] * cell.is_movement, among=clause) and not word.has(
            "best", "worst"
        )
        return "value", -sign if flips else sign
    if word.has("driver"):
        return "change", 1 if (cell.on(None).change or 0) > 0 else -1
    is_relative = (
        word.has("fast")
        or cell.role == "growth"
        or (any(sentence[n].keys == ("growth",) for n in moves) and cell.role != "change")
    )
    role: Role = "growth" if is_relative and cell.amount("growth") is not None else "change"
    if word.has("best", "worst"):
        return role, sign
    ways = sentence.places("rise", "fall", "above", "below", "better", "worse", "negative", among=clause)
    is_down = sign_of(sentence, ways[0], cell) < 0 if ways else word.has("highest") and (cell.change or 0) < 0
    return role, -sign if is_down else sign


def _size(cell: CitedCell, role: Role) -> Decimal | None:
    if cell.grid.line(cell.row).standing == "rest":
        return None
    return cell.amount("effect") if role == "change" and cell.amount("effect") is not None else cell.amount(role)


def _is_level(cell: CitedCell, role: Role) -> bool:
    """Where all the lines are equal, none is the largest."""
    rows = range(len(cell.grid.lines))
    return cell.grid.is_complete and len(rows) > 1 and len({_size(cell.on(row), role) for row in rows}) == 1


def shows_that_end(cell: CitedCell, role: Role, sign: int) -> bool:
    """A result that was cut to its first lines shows only the end that it was sorted by."""
    grid, ranking = cell.grid, cell.grid.ranking
    if grid.is_complete:
        return True
    by = ranking and grid.measures[ranking.column]
    is_in_its_order = by and (cell.metric == by.metric or cell.formula == f"share({by.metric})")
    return bool(ranking and by and is_in_its_order and (by.role, ranking.descending) == (role, sign > 0))


def _peer_groups(sentence: ParsedSentence, place: int, cell: CitedCell) -> list[list[CitedCell]]:
    """All the lines or, after "in North" or "of 2024", those within it."""
    lines = [cell.on(row) for row in range(len(cell.grid.lines))]
    referents = sentence.referents(place)
    frames = [
        n for n in referents.periods if cell.time_column is not None and cell.fit(sentence[n], cell.period) == "around"
    ]
    lines = [line for line in lines if all(line.fit(sentence[n], line.period) in ("around", "same") for n in frames)]
    aside = {sentence[n].keys for n in sentence.places("member") if sentence.is_set_aside(n)}
    lines = [line for line in lines if aside.isdisjoint(map(keys_of, line.members.values()))]
    groups = [lines]
    for n in (*referents.members, *referents.periods) if len(cell.grid.dimensions) > 1 else ():
        mention = sentence[n]
        if sentence[sentence.before(n)].has("preposition") or sentence[n + 1].has("possessive"):
            groups.append(
                [
                    line
                    for line in lines
                    if mention.keys in map(keys_of, line.members.values())
                    or (mention.has("period") and line.period == cell.period)
                ]
            )
    return [group for group in groups if len(group) > 1] or groups[:1]
