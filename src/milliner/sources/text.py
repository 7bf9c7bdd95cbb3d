"""Bytes as text, for delimited files and documents alike."""

from typing import Any, NamedTuple

# Offered every code page that it knows, the detector takes a short Western file for Baltic or DOS text.
_USUAL_ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("cp1252", "cp1250", "cp1251", "cp1253", "cp1254", "cp1255", "cp1256"),
    *("cp932", "cp949", "gb18030", "big5"),
)


class Decoded(NamedTuple):
    text: str
    encoding: str


def decode(content: bytes, encoding: str | None = None) -> Decoded | None:
    """None if the bytes are not text in any usual encoding."""
    import chardet

    settings: dict[str, Any] = {"include_encodings": _USUAL_ENCODINGS, "max_bytes": len(content) + 1}
    encoding = encoding or chardet.detect(content, compat_names=False, **settings)["encoding"]
    return Decoded(content.decode(encoding, errors="replace"), encoding) if encoding else None
