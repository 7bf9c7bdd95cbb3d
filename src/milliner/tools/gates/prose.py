"""Holds a model's own words to what they may be: no quantity, and no way out of the page.

This is a heuristic, which is why a tenant can turn commentary off.
"""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from types import SimpleNamespace

from pydantic import BaseModel

from milliner.evidence.artifacts import Excerpt, Grid
from milliner.evidence.formats import format_member
from milliner.registry.definitions import Stage
from milliner.registry.handlers import gate
from milliner.registry.verdicts import Verdict
from milliner.tools.gates import run_gates
from milliner.tools.outputs import Refused
from milliner.tools.scope import Scope

LINK = re.compile(r"://|www\.|\]\s*[(\[]|<\s*[a-z/!]|\b(mailto|javascript):|\w@\w+\.\w|\w\.[a-z]{2,}/", re.IGNORECASE)
HOST = re.compile(r"[\w-]+(?:\.[\w-]+)*\.[^\W\d_]{2,}(?!\w)|[a-z\d]。[a-z]{2,}|\\\\\w")
"""Terminals and chat programs make a link of a bare host name, and some fetch it unasked."""
SPELLED_OUT = re.compile(r"(?<!\w)(?:\w[\W_]){2,}\w(?!\w)")
INVISIBLE = ("Cf", "Cc", "Mn", "Co")
SIGNS = "%‰‱"
PROSE_RULES = ("prose-holds-no-quantity", "prose-holds-no-links", "prose-agrees-with-evidence")


def prose_of(arguments: BaseModel) -> list[str]:
    """The words of a call that would reach the user as they are."""
    return list(getattr(arguments, "prose", ()))


def prose_refusal(texts: list[str], scope: Scope) -> Refused | None:
    """For words that a script returned, which are no call's arguments."""
    found = run_gates((scope.library.rules[name] for name in PROSE_RULES), SimpleNamespace(prose=texts), scope)
    return found if isinstance(found, Refused) else None


@gate("prose-holds-no-quantity")
def prose_holds_no_quantity(arguments: BaseModel, scope: Scope) -> Verdict:
    for text in prose_of(arguments) if scope.by_model else ():
        if quantity := quantity_in(text, scope):
            return Verdict.fail(
                f'Your own words hold a quantity: "{quantity}". Leave it out, or make it a claim on a cell.',
                back_to=Stage.NARRATE,
            )
    return Verdict.ok()


@gate("prose-holds-no-links")
def prose_holds_no_links(arguments: BaseModel, scope: Scope) -> Verdict:
    if scope.by_model and any(holds_link(text, scope) for text in prose_of(arguments)):
        return Verdict.fail("Your own words hold a link, an address or markup. Use plain text.", back_to=Stage.NARRATE)
    return Verdict.ok()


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


def plain(text: str) -> str:
    """Folded, so that a wide, accented or invisibly split word reads as itself."""
    spaced = " ".join(unicodedata.normalize("NFKD", text).casefold().split())
    return "".join(character for character in spaced if unicodedata.category(character) not in INVISIBLE)


def known_names(scope: Scope) -> Iterator[str]:
    """Names and periods that the run's evidence holds, such as "Q3 2024" or "Shop 12"."""
    for artifact in scope.evidence.values():
        if isinstance(artifact, Excerpt):
            yield from (passage.document for passage in artifact.passages)
        elif isinstance(artifact, Grid):
            yield from _periods(artifact)
            yield from filter(_is_name, _labels(artifact))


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


def _is_name(text: str) -> bool:
    """Not "100" or "5m": a model could pass such a member off as an amount."""
    return sum(map(str.isalpha, text)) > 1 or text[:1].isalpha()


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
