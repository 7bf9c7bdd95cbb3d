"""Markdown, text, PDF and Word files as numbered passages that an answer can find and quote."""

import hashlib
import io
import math
import re
import textwrap
import unicodedata
import zipfile
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from milliner.errors import InvalidInput, require
from milliner.frozen import Frozen
from milliner.sources.text import decode

MEGABYTE = 1_000_000
MOST_BYTES = 50 * MEGABYTE
MOST_CHARACTERS = 2_000_000
MOST_PAGES = 1000
PASSAGE_CHARACTERS = 1000
FINGERPRINT_LENGTH = 16

HEADING = re.compile(r" {0,3}#{1,6}\s+(.*)")
FENCES = ("```", "~~~")
PARAGRAPH_BREAK = re.compile(r"\n\s*\n")
SENTENCE_BREAK = re.compile(r"(?<=[.!?。]) ")
OLE_SIGNATURE = b"\xd0\xcf\x11\xe0"
PDF_SOFT_HYPHENS = dict.fromkeys(map(ord, "\ufffe\x02\xad"))

# Chinese and Japanese have no spaces between words, so each of their characters is a term.
TERM = re.compile(r"[\u3040-\u30ff\u3400-\u9fff]|[^\W_\u3040-\u30ff\u3400-\u9fff]+")
SUFFIX = re.compile(r"(?<=\w{3})(ies|ied|ing|ed|es|e|y|(?<!s)s)$")
STOP_WORDS = frozenset(
    re.findall(r"\w+", "a an and are as at be by did do does for from how in is it of on or our the to was we what why")
)
SATURATION = 1.2  # BM25's k1
LENGTH_WEIGHT = 0.75  # BM25's b


class Passage(Frozen):
    document: str
    number: int
    """Its place in the document, from 1."""
    heading: str | None = None
    page: int | None = None
    text: str
    fingerprint: str
    """Of the whole file, so that a quotation is tied to one version of it."""


class DocumentSection(NamedTuple):
    text: str
    heading: str | None = None
    page: int | None = None


def read_passages(path: str | Path) -> tuple[Passage, ...]:
    path = Path(path)
    reader = READERS.get(path.suffix.lower())
    if reader is None:
        raise InvalidInput(f"{path.name} is not a Markdown, text, PDF or Word (.docx) file. Save it as one.")
    content = _read_bytes(path)
    fingerprint = hashlib.sha256(content).hexdigest()[:FINGERPRINT_LENGTH]
    sections = _within_limit(path.name, reader(path.name, content))
    pieces = [(section, text) for section in sections for text in _split(section.text)]
    if not pieces:
        raise InvalidInput(f"{path.name} holds no text. If it is a scan, run it through text recognition (OCR) first.")
    return tuple(
        Passage(
            document=path.name, number=n, heading=place.heading, page=place.page, text=text, fingerprint=fingerprint
        )
        for n, (place, text) in enumerate(pieces, start=1)
    )


def search_passages(passages: Sequence[Passage], text: str, limit: int) -> list[Passage]:
    """The passages that share a word with `text`, best first by BM25."""
    counts = [Counter(_terms(f"{passage.heading or ''} {passage.text}")) for passage in passages]
    rarity = {term: _rarity(term, counts) for term in _terms(text)}
    usual_length = sum(count.total() for count in counts) / max(len(counts), 1)
    scores = {
        index: _score(count, rarity, usual_length)
        for index, count in enumerate(counts)
        if any(term in count for term in rarity)
    }
    return [passages[index] for index in sorted(scores, key=lambda index: -scores[index])[:limit]]


def _read_bytes(path: Path) -> bytes:
    try:
        _check_size(path.name, path.stat().st_size)
        return path.read_bytes()
    except OSError as error:
        raise InvalidInput(f"{path} cannot be read: {error.strerror}. Check the path.") from None


def _check_size(name: str, size: int) -> None:
    if size > MOST_BYTES:
        raise InvalidInput(f"{name} holds more than the limit of {MOST_BYTES // MEGABYTE} MB. Split it.")


def _within_limit(name: str, sections: Iterable[DocumentSection]) -> Iterator[DocumentSection]:
    length = 0
    for section in sections:
        length += len(section.text)
        if length > MOST_CHARACTERS:
            raise InvalidInput(f"{name} holds more than the limit of {MOST_CHARACTERS:,} characters. Split it.")
        yield section


def _decode(name: str, content: bytes) -> str:
    decoded = decode(content)
    if decoded is None:
        raise InvalidInput(f"{name} is not text in any usual encoding. Save it as UTF-8.")
    return decoded.text


def _plain_text(name: str, content: bytes) -> Iterator[DocumentSection]:
    yield DocumentSection(_decode(name, content))


def _markdown(name: str, content: bytes) -> Iterator[DocumentSection]:
    return _under_headings(_markdown_lines(_decode(name, content)), separator="\n")


def _markdown_lines(text: str) -> Iterator[tuple[str, bool]]:
    in_code = False
    for line in text.splitlines():
        in_code ^= line.startswith(FENCES)
        heading = None if in_code else HEADING.match(line)
        yield (heading[1].strip(), True) if heading else (line, False)


def _under_headings(blocks: Iterable[tuple[str, bool]], separator: str) -> Iterator[DocumentSection]:
    """Each block is its text, and whether it is a heading."""
    heading = None
    body: list[str] = []
    for text, is_heading in blocks:
        if is_heading:
            yield DocumentSection(separator.join(body), heading)
            heading, body = text[:PASSAGE_CHARACTERS], []
        else:
            body.append(text)
    yield DocumentSection(separator.join(body), heading)


def _pdf(name: str, content: bytes) -> Iterator[DocumentSection]:
    pdfium = require("pypdfium2", "documents")
    try:
        with pdfium.PdfDocument(content) as document:
            if len(document) > MOST_PAGES:
                raise InvalidInput(f"{name} has more than the limit of {MOST_PAGES:,} pages. Split it.")
            for number, page in enumerate(document, start=1):
                yield DocumentSection(page.get_textpage().get_text_range().translate(PDF_SOFT_HYPHENS), page=number)
                page.close()
    except pdfium.PdfiumError as error:
        locked = error.err_code in (pdfium.raw.FPDF_ERR_PASSWORD, pdfium.raw.FPDF_ERR_SECURITY)
        raise (_encrypted(name) if locked else _damaged(name)) from None


def _word(name: str, content: bytes) -> Iterator[DocumentSection]:
    docx = require("docx", "documents")
    if content.startswith(OLE_SIGNATURE):  # the container that Word puts an encrypted file in
        raise _encrypted(name)
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            _check_size(name, sum(part.file_size for part in archive.infolist()))
        blocks = list(_word_blocks(docx.Document(io.BytesIO(content))))
    except InvalidInput:
        raise
    except Exception:  # the zip, XML and Word layers each have errors of their own
        raise _damaged(name) from None
    return _under_headings(blocks, separator="\n\n")


def _word_blocks(document: Any) -> Iterator[tuple[str, bool]]:
    # Asking each paragraph for its style would search the whole style sheet every time.
    headings = {style.style_id for style in document.styles if (style.name or "").startswith(("Heading", "Title"))}
    for block in document.iter_inner_content():
        if hasattr(block, "rows"):
            yield from ((" | ".join(cell.text for cell in row.cells), False) for row in block.rows)
        else:
            yield block.text, block._p.style in headings


def _encrypted(name: str) -> InvalidInput:
    return InvalidInput(f"{name} is encrypted. Save a copy without a password.")


def _damaged(name: str) -> InvalidInput:
    return InvalidInput(f"{name} is damaged, or is not what its name says. Export it again.")


READERS: Mapping[str, Callable[[str, bytes], Iterator[DocumentSection]]] = {
    ".md": _markdown,
    ".markdown": _markdown,
    ".txt": _plain_text,
    ".pdf": _pdf,
    ".docx": _word,
}


def _split(text: str) -> Iterator[str]:
    """Paragraphs, with long ones divided between sentences."""
    for paragraph in PARAGRAPH_BREAK.split(text):
        passage = ""
        for sentence in _sentences(paragraph):
            if passage and len(passage) + len(sentence) >= PASSAGE_CHARACTERS:
                yield passage
                passage = ""
            passage = f"{passage} {sentence}".lstrip()
        if passage:
            yield passage


def _sentences(paragraph: str) -> Iterator[str]:
    for sentence in SENTENCE_BREAK.split(" ".join(paragraph.split())):
        yield from textwrap.wrap(sentence, PASSAGE_CHARACTERS, break_on_hyphens=False)


def _terms(text: str) -> list[str]:
    words = TERM.findall(unicodedata.normalize("NFKC", text).casefold())
    return [SUFFIX.sub("", word) for word in words if word not in STOP_WORDS]


def _rarity(term: str, counts: Sequence[Counter[str]]) -> float:
    holding = sum(term in count for count in counts)
    return math.log((len(counts) + 1) / (holding + 0.5))


def _score(count: Counter[str], rarity: Mapping[str, float], usual_length: float) -> float:
    damping = SATURATION * (1 - LENGTH_WEIGHT + LENGTH_WEIGHT * count.total() / usual_length)
    return sum(weight * count[term] / (count[term] + damping) for term, weight in rarity.items())
