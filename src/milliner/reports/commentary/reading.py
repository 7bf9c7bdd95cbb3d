"""Reads a Markdown file of commentary. Its words are kept as plain text."""

import re
from pathlib import Path

from milliner.errors import InvalidInput
from milliner.evidence.packs import Comment

LARGEST_FILE = 100_000
HEADING = re.compile(
    r"^ {0,3}#{1,6}[ \t]*(?=[^\d\s#]|(?<=[ \t])\d)(.*?)[ \t#:]*$|^(\S.*)\n(?:={3,}|-{3,})[ \t]*$", re.MULTILINE
)
FRONT_MATTER = re.compile(r"\A\s*---\n(.*?)\n---[ \t]*(?:\n|\Z)", re.DOTALL)
BYLINE = re.compile(r"^[*_]*(?:author|by|prepared by|written by|from)[*_]*:[*_]*[ \t]*(.+?)[*_ \t]*$", re.I | re.M)
BULLET = re.compile(r"^[ \t]*(?:[-*+]|\d{1,2}[.)])[ \t]+", re.MULTILINE)
EMPHASIS = re.compile(r"(?<!\w)(\*\*|__|\*|_|`)(?=\S)(.{1,500}?)(?<=\S)\1(?!\w)")


def read_commentary(path: Path, author: str | None = None, user: str | None = None) -> list[Comment]:
    """It is by `author`, or else by whom an "Author:" line names, or else by the user."""
    text = _text(path)
    front = FRONT_MATTER.match(text)
    body = text[front.end() :] if front else text
    byline = BYLINE.search(front[1] if front else "") or BYLINE.search(body)
    body = body.replace(byline[0], "", 1) if byline else body
    author = author or (byline[1].strip("\"'") if byline else user) or ""
    opening, *parts = HEADING.split(body)
    headed = [
        ("", opening),
        *((one or other or "", words) for one, other, words in zip(*[iter(parts)] * 3, strict=True)),
    ]
    try:
        return [Comment(heading=_plain(h), text=words.strip(), author=author) for h, words in headed if words.strip()]
    except ValueError as error:
        raise InvalidInput(f"{path}: a heading may have 200 characters, and what is under it 10,000.") from error


def paragraphs_of(comment: Comment) -> list[str]:
    """Each item of a list is a paragraph."""
    paragraphs = re.split(r"\n\s*\n", BULLET.sub("\n\n", comment.text.replace("\r\n", "\n")))
    return [words for words in map(_plain, paragraphs) if words.strip("-")]


def _plain(words: str) -> str:
    return EMPHASIS.sub(r"\2", " ".join(words.split()))


def _text(path: Path) -> str:
    try:
        if path.stat().st_size > LARGEST_FILE:
            raise InvalidInput(f"{path} is too long for commentary. It may be {LARGEST_FILE // 1000} kB.")
        return path.read_text(encoding="utf-8-sig")
    except (OSError, UnicodeDecodeError) as error:
        reason = error.strerror if isinstance(error, OSError) else "it is not UTF-8 text. Save it as UTF-8"
        raise InvalidInput(f"Cannot read the commentary {path}: {reason}.") from error
