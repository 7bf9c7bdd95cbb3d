"""Quotes a document, and says where from."""

import re
from collections.abc import Iterator

from milliner.evidence.artifacts import Excerpt
from milliner.evidence.claims.items import ClaimRenderer, Item, claim
from milliner.evidence.collection import Unfounded
from milliner.evidence.sentences import Sentence
from milliner.sources.documents import Passage

SENTENCE_END = re.compile(r"(?<=[.!?。])\s+(?=[^a-z])|\n\s*\n")


@claim("quotation")
def quotation(item: Item, renderer: ClaimRenderer) -> Iterator[Sentence]:
    """The words shown are the passage's own, widened to whole sentences so that a "not" cannot be cut off."""
    excerpt = renderer.evidence.get(item.artifact or "")
    if not isinstance(excerpt, Excerpt):
        raise Unfounded("A quotation names an artifact from search_documents or read_document.")
    for passage in excerpt.passages:
        if words := _whole_sentences(passage, " ".join(item.text.split())):
            yield Sentence(parts=(f"{attribution(passage)} says: “{words}”",), artifact=excerpt.id)
            return
    raise Unfounded(f"No passage of {excerpt.id} holds those words. Copy them exactly.")


def sentences_of(passage: Passage) -> list[str]:
    return [" ".join(sentence.split()) for sentence in SENTENCE_END.split(passage.text) if sentence.strip()]


def attribution(passage: Passage) -> str:
    place = f"page {passage.page}" if passage.page else f"under “{passage.heading}”" if passage.heading else None
    return f"{passage.document}, {place}," if place else passage.document


def _whole_sentences(passage: Passage, words: str) -> str | None:
    sentences = sentences_of(passage)
    start = " ".join(sentences).find(words) if words else -1
    if start < 0:
        return None
    touched, position = [], 0
    for sentence in sentences:
        if position < start + len(words) and start < position + len(sentence):
            touched.append(sentence)
        position += len(sentence) + 1
    return " ".join(touched)
