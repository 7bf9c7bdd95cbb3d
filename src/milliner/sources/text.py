"""Bytes as text, for delimited files and documents alike."""

from typing import NamedTuple

# Offered every code page that it knows, the detector takes a short Western file for Baltic or DOS text,
# and a pound sign for the Polish letter that Central European Windows keeps in its place.
_USUAL_ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("cp1252", "cp1251", "cp1253", "cp1254", "cp1255", "cp1256", "cp932", "cp949", "gb18030", "big5"),
)


class Decoded(NamedTuple):
    text: str
    encoding: str


def decode(content: bytes) -> Decoded | None:
    """None if the bytes are not text in any usual encoding."""
    import chardet

    found = chardet.detect(content, include_encodings=_USUAL_ENCODINGS, max_bytes=len(content) + 1, compat_names=False)
    encoding = found["encoding"]
    return Decoded(content.decode(encoding, errors="replace"), encoding) if encoding else None
