"""A model's sentence, with its slots filled from their cells."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

from milliner.evidence.claims.items import REMEDIES, Item, Slot
from milliner.evidence.collection import Unfounded, find_metric, find_rows
from milliner.evidence.prose.assertions import SentenceFaults, audit
from milliner.evidence.prose.citations import DELTAS, CitedCell
from milliner.evidence.prose.clauses import ParsedSentence
from milliner.evidence.prose.glossaries import glossary_for
from milliner.evidence.prose.labels import Labeller
from milliner.evidence.prose.mentions import Mention, Terms, mentions_in
from milliner.evidence.prose.roles import direction_beside
from milliner.evidence.prose.words import SLOT, keys_of, plain
from milliner.evidence.sentences import Figure, Sentence, figure_at

STOPS = ".!?:。"


def parse(item: Item, terms: Terms) -> ParsedSentence:
    """Raises `Unfounded` if a slot names no cell."""
    text = " ".join(item.text.split())
    if unfilled := [name for name in SLOT.findall(text) if name not in item.slots]:
        raise Unfounded(f"The text has {{{unfilled[0]}}}, which is not among its `slots`.")
    cells = {name: _citation(slot, item, name, terms) for name, slot in item.slots.items()}
    labels = frozenset(cell.measure.label for cell in cells.values())
    members = frozenset(name for cell in cells.values() for name in cell.members.values())
    dimensions = frozenset(plain(heading.label) for cell in cells.values() for heading in cell.grid.dimensions)
    reading = replace(terms, cited_labels=labels, cited_members=members, cited_dimensions=dimensions)
    mentions = mentions_in(text, reading)
    if language := glossary_for(_not_english(mentions), _not_english(terms.asked)):
        mentions, terms = mentions_in(text, replace(reading, language=language)), replace(terms, language=language)
    slots = {n: cells[mention.text[1:-1]] for n, mention in enumerate(mentions) if mention.has("slot")}
    cited = list(dict.fromkeys((*slots.values(), *cells.values())))
    if item.artifact and not cited:
        grid = terms.evidence.grid(item.artifact)
        if not grid.measures:
            return ParsedSentence(mentions, slots, cited, terms, grid)
        row = find_rows(grid, item.where)[0] if item.where else None
        cited = [CitedCell(grid, row, find_metric(grid, item.metric), "value", terms)]
    return _without_remarks_on_rows(ParsedSentence(mentions, slots, cited, terms))


def _without_remarks_on_rows(sentence: ParsedSentence) -> ParsedSentence:
    """A true "excluding cancelled orders" says which rows count by default, and names no figure's member."""
    catalog, grids = sentence.terms.catalog, [cell.grid for cell in sentence.cited]
    entities = catalog.entities.values() if catalog else ()
    marked = {keys_of(str(value)) for entity in entities for rows in entity.exclusions for value in rows.rows.values}
    codes = {note.code for grid in grids for note in grid.notes}
    are_kept = "void-rows-included" in codes or any(g.lineage.query and g.lineage.query.include for g in grids)
    true = ["exclusion", "left_out"] if "rows-left-out" in codes else ["inclusion"] * are_kept
    mentions = list(sentence.mentions)
    for place in sentence.places("member"):
        near = sentence.places("exclusion", "left_out", "inclusion", among=range(place - 2, place + 4))
        if sentence[place].keys in marked and near and sentence[near[0]].has(*true):
            for n in (place, *near, *sentence.places("metric", among=[place + 1])):
                mentions[n] = replace(mentions[n], kinds=frozenset({"function"}), metrics=frozenset())
    return replace(sentence, mentions=mentions)


def _not_english(mentions: Sequence[Mention]) -> list[str]:
    return [mention.text for mention in mentions if mention.is_unknown or mention.has("foreign")]


def _citation(slot: Slot, item: Item, name: str, terms: Terms) -> CitedCell:
    try:
        grid = terms.evidence.grid(slot.artifact or item.artifact)
        metric = find_metric(grid, slot.metric or item.metric)
        row, *namesakes = find_rows(grid, slot.where) if grid.total or slot.where or len(grid.lines) != 1 else [0]
        if namesakes:
            raise Unfounded(f"Several lines of {grid.id} have that name. Use a table item.")
        cell = CitedCell(grid, row, metric, slot.show, terms)
        if grid.column(metric, slot.show) is None:
            held = ", ".join(measure.role for measure in grid.measures if measure.metric == metric)
            raise Unfounded(f"{grid.id} holds no {slot.show} for {metric}, only: {held}. {REMEDIES.get(slot.show, '')}")
        if grid.statement and slot.show != "value" and metric != grid.measures[0].metric:
            raise Unfounded("Only a statement's first comparison can be cited. Use query for this one.")
        if cell.amount() is None:
            raise Unfounded(f"That cell of {grid.id} has no value. Use a level item, which says so.")
    except Unfounded as unfounded:
        raise Unfounded(f"Slot {name}: {unfounded}") from None
    return cell


@dataclass
class ProseRenderer:
    """Words one answer's sentences, in order."""

    terms: Terms
    rounded: bool = False
    is_localised: bool = False
    """Figures take the separators of the sentence's language, which beside a table would be ambiguous."""
    labeller: Labeller = field(default_factory=Labeller)

    def word(self, item: Item) -> Sentence:
        """Rule: model-never-types-a-figure. Its gate has checked the words; this adds labels for what they lack."""
        sentence, text = parse(item, self.terms), " ".join(item.text.split())
        found = audit(sentence, item.kind)
        cells = [*sentence.cited, *found.support]
        artifact = cells[0].grid.id if cells else item.artifact
        has_facts = (
            sentence.slots
            or found.support
            or sentence.listing
            or (artifact and sentence.places("member", "number", "negation"))
        )
        is_claim = item.kind == "sentence" and has_facts and (sentence.slots or not sentence.is_unread)
        kind: Literal["claim", "commentary"] = "claim" if is_claim else "commentary"
        labels, ending = self.labeller.label(sentence, next(iter(found.support or cells), None) if is_claim else None)
        parts: list[str | Figure] = []
        start = 0
        for place in sentence.slots:
            slot, last = sentence[place], place + sentence[place + 1].has("duration", "metric")  # "{n} days"
            end = sentence[last].end
            is_last = not text[end:].strip(STOPS)
            beside = _aside([*labels[place], *ending * is_last], text[: slot.start], sentence[last + 1])
            ending = [] if is_last else ending
            parts += [text[start : slot.start], self._figure(sentence, place, found)]
            parts, start = ([*parts, text[slot.end : end] + beside], end) if beside else (parts, slot.end)
        rest = text[start:]
        body = rest.rstrip(STOPS)
        parts.append(body + _aside(ending, "", sentence[-1]) + rest[len(body) :])
        return Sentence(parts=tuple(filter(None, parts)), kind=kind, artifact=artifact)

    def _figure(self, sentence: ParsedSentence, place: int, found: SentenceFaults) -> Figure:
        """It loses its sign only where a word beside it gives the direction, and was borne out."""
        cell = sentence.slots[place]
        column = cell.grid.column(cell.metric, cell.role)
        assert column is not None
        sign: Literal["minus", "both", "none"] = "minus"
        if cell.is_delta:
            is_told = (
                direction_beside(sentence, place) in found.verified
                or _echoes(sentence, place, found)
                or _continues(sentence, place, found)
                or (cell.is_cost and (cell.amount() or 0) < 0 and sentence[sentence.before(place)].has("spending"))
            )
            is_a_size = sentence[sentence.before(place)].has("adding") or sentence[place - 1].has("article")
            sign = "none" if is_told else "minus" if is_a_size else "both"
        elif direction_beside(sentence, place) in found.verified or any(
            n in found.verified and sentence[n].has("negative") for n in (place - 2, place - 1, place + 1)
        ):
            sign = "none"
        figure = figure_at(cell.grid, cell.row, column, sign=sign, rounded=self.rounded)
        language = sentence.terms.language if self.is_localised else None
        return figure.model_copy(update={"text": language.figure(figure.text)}) if language else figure


def _aside(labels: list[str], before: str, following: Mention) -> str:
    """In brackets or, where one is open, between commas."""
    words = ", ".join(labels).replace(" (", ", ").replace(")", "")
    if words and before.count("(") > before.count(")"):
        return f", {words}" + "," * (following.text not in "),;")
    return words and f" ({words})"


def _echoes(sentence: ParsedSentence, place: int, found: SentenceFaults) -> bool:
    """The second figure of "fell {change} ({growth})", or the first of "{change} ({growth}) below"."""
    cell = sentence.slots[place]
    twins = [
        n
        for n, other in sentence.slots.items()
        if 0 < abs(n - place) <= 3
        and other.role in DELTAS
        and (other.grid, other.row, other.metric) == (cell.grid, cell.row, cell.metric)
    ]
    return any(direction_beside(sentence, twin) in found.verified for twin in twins)


def _continues(sentence: ParsedSentence, place: int, found: SentenceFaults) -> bool:
    """The second figure of "North fell by {n} and South by {m}", if it goes the same way."""
    earlier = max((n for n in sentence.slots if n < place), default=None)
    if earlier is None:
        return False
    cell, other, verb = sentence.slots[place], sentence.slots[earlier], direction_beside(sentence, earlier)
    is_alike = (cell.grid, cell.role, cell.is_cost) == (other.grid, other.role, other.is_cost)
    is_bare = all(
        sentence[n].has("break", "member", "metric", "function", "article")
        for n in sentence.clause(place)
        if n != place
    )
    is_told = verb in found.verified or _continues(sentence, earlier, found)
    return is_alike and is_bare and is_told and (cell.amount() or 0) * (other.amount() or 0) > 0
