"""Holds a model's own words to what they may be: true to the evidence, with no figure and no way out of the page."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from types import SimpleNamespace
from typing import TYPE_CHECKING, TypeVar

from pydantic import BaseModel

from milliner.evidence.artifacts import Excerpt, Grid
from milliner.evidence.claims import Item
from milliner.evidence.formats import format_member
from milliner.evidence.prose.words import is_name, plain
from milliner.registry.definitions import Stage
from milliner.registry.handlers import gate
from milliner.registry.verdicts import Verdict
from milliner.semantic.search import find_values
from milliner.tools.gates import run_gates
from milliner.tools.outputs import Refused
from milliner.tools.scope import Scope

if TYPE_CHECKING:
    from milliner.evidence.prose.assertions import SentenceFaults
    from milliner.evidence.prose.clauses import ParsedSentence

LINK = re.compile(r"://|www\.|\]\s*[(\[]|<\s*[a-z/!]|\b(mailto|javascript):|\w@\w+\.\w|\w\.[a-z]{2,}/", re.IGNORECASE)
HOST = re.compile(r"[\w-]+(?:\.[\w-]+)*\.[^\W\d_]{2,}(?!\w)|[a-z\d]。[a-z]{2,}|\\\\\w")
"""Terminals and chat programs make a link of a bare host name, and some fetch it unasked."""
SPELLED_OUT = re.compile(r"(?<!\w)(?:\w[\W_]){2,}\w(?!\w)")
MOST_FAULTS = 2
Part = TypeVar("Part")
SIGNS = "%‰‱"
PROSE_RULES = ("prose-holds-no-quantity", "prose-holds-no-links", "prose-agrees-with-evidence")


def parts_of(arguments: object, kind: type[Part]) -> Iterator[Part]:
    """Wherever they are in a call."""
    if isinstance(arguments, kind):
        yield arguments
    inner = (
        vars(arguments).values()
        if isinstance(arguments, BaseModel)
        else arguments
        if isinstance(arguments, tuple)
        else ()
    )
    for each in inner:
        yield from parts_of(each, kind)


def prose_of(arguments: BaseModel) -> list[Item]:
    """The words of a call that would reach the user. A title or a question is held to the rules for a gap."""
    items = [item for item in parts_of(arguments, Item) if item.is_prose or item.kind == "sentence"]
    others = [text for text in getattr(arguments, "prose", ()) if all(text != item.text for item in items)]
    return [*items, *(Item.model_construct(kind="gap", text=text) for text in others)]


def prose_refusal(texts: list[str], scope: Scope) -> Refused | None:
    """For words that a script returned, which are a model's whoever made the call."""
    scope = replace(scope, by_model=True)
    found = run_gates((scope.library.rules[name] for name in PROSE_RULES), SimpleNamespace(prose=texts), scope)
    return found if isinstance(found, Refused) else None


@gate("prose-holds-no-quantity")
def prose_holds_no_quantity(arguments: BaseModel, scope: Scope) -> Verdict:
    for item in prose_of(arguments) if scope.by_model else ():
        if quantity := quantity_in(_unverified(item, scope), scope):
            return Verdict.fail(
                f'Your own words hold a quantity: "{quantity}". Give it as a {{slot}} of a sentence, or leave it out.',
                back_to=Stage.NARRATE,
            )
    return Verdict.ok()


@gate("prose-holds-no-links")
def prose_holds_no_links(arguments: BaseModel, scope: Scope) -> Verdict:
    if scope.by_model and any(holds_link(item.text, scope) for item in prose_of(arguments)):
        return Verdict.fail("Your own words hold a link, an address or markup. Use plain text.", back_to=Stage.NARRATE)
    return Verdict.ok()


@gate("prose-agrees-with-evidence")
def prose_agrees_with_evidence(arguments: BaseModel, scope: Scope) -> Verdict:
    """Every fault is told at once, so that one more call can mend them all."""
    faults = [fault for item in prose_of(arguments) if scope.by_model for fault in _faults(item, scope)[:MOST_FAULTS]]
    return Verdict.fail(" ".join(dict.fromkeys(faults)), back_to=Stage.NARRATE) if faults else Verdict.ok()


def _faults(item: Item, scope: Scope) -> list[str]:
    """A title, a question, a gap or a decline may speak of what is not known, but not against what is."""
    if not (item.text and scope.evidence.grids):
        return []
    audit = _audited(item, scope)[1]
    return audit.false_directions if item.kind in ("gap", "decline") else audit.faults


def _audited(item: Item, scope: Scope) -> tuple["ParsedSentence", "SentenceFaults"]:
    """Read with the whole catalog, so that a name which the evidence lacks is still known for what it is."""
    from milliner.evidence.prose.assertions import audit
    from milliner.evidence.prose.wording import parse

    session = scope.session
    values = find_values(item.text, session.catalog, session.data) if item.kind == "sentence" else ()
    item = item.model_copy(update={"slots": {}}) if item.kind in ("gap", "decline") else item  # Nothing fills theirs.
    sentence = parse(item, replace(scope.terms, catalog=session.catalog, values=values))
    return sentence, audit(sentence, item.kind)


def _unverified(item: Item, scope: Scope) -> str:
    """Its text without its slots, its periods, and the numbers that are the user's own or are borne out."""
    if not quantity_in(item.text, scope):
        return item.text
    sentence, audit = _audited(item, scope)
    text = " ".join(item.text.split())
    for place, mention in reversed(list(enumerate(sentence.mentions))):
        if place in audit.verified:
            text = f"{text[: mention.start]} {text[mention.end :]}"
    return text


def holds_link(text: str, scope: Scope) -> bool:
    """A name with a dot in it is fine if it is the user's, the evidence's or the catalog's, such as sales.region."""
    if LINK.search(plain(text)) or _has_controls(text):
        return True
    if not (hosts := set(HOST.findall(plain(text)))):
        return False
    origins = (table.origin for table in scope.session.data.tables)
    known = (scope.request, *known_names(scope), *scope.session.catalog.fields, *origins)
    return not hosts <= {host for name in known for host in HOST.findall(plain(name))}


def holds_quantity(text: str, scope: Scope) -> bool:
    return quantity_in(text, scope) is not None


def quantity_in(text: str, scope: Scope) -> str | None:
    """The first word that is, or may hide, a quantity."""
    words = scope.rules["prose-holds-no-quantity"].words
    numerals = [character for character in text if unicodedata.category(character) == "Nl"]  # Ⅻ folds to letters
    rest = _without(plain(text), [*known_names(scope), *words["idioms"]])
    written = [word for word in rest.split() if any(map(_is_figure, word)) or _mixes_scripts(word)]
    joined = SPELLED_OUT.sub(lambda letters: re.sub(r"[\W_]", "", letters[0]), rest)
    return next(iter([*numerals, *written, *_quantity_pattern(words).findall(joined)]), None)


def _is_figure(character: str) -> bool:
    return character.isnumeric() or character in SIGNS or unicodedata.category(character) == "Sc"


def known_names(scope: Scope) -> Iterator[str]:
    """Names and periods that the run's evidence holds, such as "Q3 2024" or "Shop 12"."""
    for artifact in scope.evidence.values():
        if isinstance(artifact, Excerpt):
            yield from (passage.document for passage in artifact.passages)
        elif isinstance(artifact, Grid):
            yield from _periods(artifact)
            yield from filter(is_name, _labels(artifact))


def _periods(grid: Grid) -> Iterator[str]:
    captions = (caption for heading in grid.dimensions for caption in heading.captions.values())
    for label in filter(None, (grid.period.label if grid.period else None, grid.baseline, *captions)):
        yield label
        yield from re.findall(r"\b(?:[QH]\d|FY\d{4})\b", label)
        yield from _in_years(label)
    for condition in grid.conditions:
        yield from _in_years(condition)


def _in_years(text: str) -> Iterator[str]:
    return (f"{word} {year}" for year in re.findall(r"\b(?:19|20)\d\d\b", text) for word in ("in", "since", "during"))


def _labels(grid: Grid) -> Iterator[str]:
    yield from (measure.label for measure in grid.measures)
    yield from (heading.label for heading in grid.dimensions)
    for line in grid.lines:
        yield from (
            format_member(m, h) for m, h in zip(line.members, grid.dimensions, strict=True) if isinstance(m, str)
        )
    filters = grid.lineage.query.filters if grid.lineage.query else ()
    yield from (str(value) for wanted in filters if wanted.op in ("is", "is_not") for value in wanted.values)


def _without(text: str, names: Iterable[str]) -> str:
    for name in sorted({name for name in map(plain, names) if name and name in text}, key=len, reverse=True):
        text = re.sub(rf"(?<!\w){re.escape(name)}(?!\w|[.,]\d)", " ", text)
    return text


def _quantity_pattern(words: Mapping[str, tuple[str, ...]]) -> re.Pattern[str]:
    """Number words match run together too, as in "fortytwo"."""
    numbers, phrases = ("|".join(re.escape(plain(word)) for word in words[key]) for key in ("numbers", "quantities"))
    return re.compile(rf"(?<![^\W_])(?:(?:{numbers})+(?:s|ths?|fold|ish|k|m)?|{phrases})(?![^\W_])")


def _mixes_scripts(text: str) -> bool:
    """A look-alike letter from another alphabet would hide a number word."""
    scripts = ({unicodedata.name(c, "").partition(" ")[0] for c in word} for word in re.findall(r"\w+", text))
    return any("LATIN" in found and found & {"CYRILLIC", "GREEK"} for found in scripts)


def _has_controls(text: str) -> bool:
    return any(unicodedata.category(c) in ("Cc", "Cf") and not c.isspace() for c in text)
