"""Reads an HTML page back."""

from dataclasses import dataclass, field
from html.parser import HTMLParser

VOID = ("meta", "link", "base", "br", "hr", "img", "input", "embed", "source", "area", "col", "track", "wbr")


@dataclass
class Tag:
    name: str
    attributes: dict[str, str]
    parent: "Tag | None" = None
    content: list["Tag | str"] = field(default_factory=list)

    @property
    def text(self) -> str:
        return "".join(part if isinstance(part, str) else part.text for part in self.content)

    def inherited(self, attribute: str) -> str | None:
        """Its own value for an attribute, or that of the nearest element around it."""
        if attribute in self.attributes:
            return self.attributes[attribute]
        return self.parent.inherited(attribute) if self.parent else None


def tags_of(html: str) -> list[Tag]:
    """Every element, in the order in which they open."""
    reader = _Reader()
    reader.feed(html)
    reader.close()
    return reader.tags


class _Reader(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.tags = [Tag("document", {})]
        self._open = self.tags[0]

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        opened = Tag(tag, {name: value or "" for name, value in attrs}, self._open)
        self._open.content.append(opened)
        self.tags.append(opened)
        if tag not in VOID:
            self._open = opened

    def handle_endtag(self, tag: str) -> None:
        if self._open.name == tag and self._open.parent:
            self._open = self._open.parent

    def handle_data(self, data: str) -> None:
        self._open.content.append(data)
