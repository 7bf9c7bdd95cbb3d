"""HTML that a script wrote, as a block of a pack. It is written out afresh from a few plain elements."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from html import escape

from pydantic import ValidationError

from milliner.evidence.claims import ClaimRenderer, Item
from milliner.evidence.collection import Evidence, Unfounded
from milliner.evidence.packs import Finding
from milliner.evidence.sentences import Sentence
from milliner.registry.definitions import Stage
from milliner.registry.verdicts import Verdict
from milliner.reports.render.markup import VOID, Tag, tags_of

RULE = "freehand-is-the-last-resort"
BLOCK = "(freehand)"
INLINE = ("strong", "em", "b", "i", "span")
ELEMENTS = ("h3", "h4", "p", "div", "ul", "li", "table", "thead", "tbody", "tr", "th", "td", "br", "hr", *INLINE)
HEADINGS = {"h1": "h3", "h2": "h3"}
"""The page has its own title."""
MOST_ELEMENTS = 300
CLAIM = """<claim kind="level" artifact="a1" metric="revenue" where='{"region": "North"}'/>"""


@dataclass(frozen=True)
class CustomHtml:
    finding: Finding
    prose: list[str]
    """Its own words, as they would be read, for the gates on prose."""


def read_custom_html(html: str, evidence: Evidence) -> CustomHtml | Verdict:
    """Rule: freehand-is-the-last-resort. A figure enters only as a claim, which the platform words."""
    root, *tags = tags_of(html)
    try:
        if len(tags) > MOST_ELEMENTS:
            raise Unfounded(f"The page may have at most {MOST_ELEMENTS} elements.")
        parts = list(_parts(root, ClaimRenderer(evidence, rounded=True)))
    except Unfounded as fault:
        return Verdict.fail(str(fault), rule=RULE, back_to=Stage.PRESENT)
    markup, sentences = [""], []
    for part in parts:
        if isinstance(part, Sentence):
            sentences.append(part)
            markup.append(" ")
        else:
            markup[-1] += part
    if not any(sentence.figures for sentence in sentences):
        return Verdict.fail(f"The page is hollow. Add figures, as in {CLAIM}.", rule=RULE, back_to=Stage.PRESENT)
    prose = [line for line in _words(root).split("\0") if line.strip()]
    return CustomHtml(Finding(id=BLOCK, sentences=tuple(sentences), markup=tuple(markup)), prose)


def _parts(parent: Tag, renderer: ClaimRenderer) -> Iterator[str | Sentence]:
    for part in parent.content:
        if isinstance(part, str):
            yield escape(part)
        elif part.name == "claim":
            yield from renderer.word(_claim(part))
        elif (name := HEADINGS.get(part.name, part.name)) in ELEMENTS and not part.attributes:
            yield from (f"<{name}>", *_parts(part, renderer), "" if name in VOID else f"</{name}>")
        else:
            raise Unfounded(f"The page may hold only claims and these, with no attributes: {', '.join(ELEMENTS)}.")


def _claim(tag: Tag) -> Item:
    try:
        item = Item.model_validate({**tag.attributes, "where": json.loads(tag.attributes.get("where", "{}"))})
    except (ValidationError, ValueError, RecursionError):
        item = None
    if item is None or item.is_prose or tag.content:
        raise Unfounded(f"Write a claim as an empty element with the fields of an answer's item: {CLAIM}.")
    return item


def _words(parent: Tag) -> str:
    """An inline element does not part words, so "ni<b>ne</b>" reads as it would on the page."""
    texts = (p if isinstance(p, str) else _words(p) if p.name in INLINE else f"\0{_words(p)}\0" for p in parent.content)
    return "".join(texts)
