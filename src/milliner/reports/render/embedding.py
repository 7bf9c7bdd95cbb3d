"""What a page promises the page that embeds it, and the check that it does."""

import base64
import hashlib
import re
from collections.abc import Iterator

from milliner.reports.render.assets import asset
from milliner.reports.render.markup import Tag, tags_of

DUTIES = {
    "milliner:height": "report its height",
    "milliner:present": "obey a present message",
    "milliner:print": "obey a print message",
    "event.source !== parent": "ignore messages that are not from its parent",
}
CHROME = ("iframe", "form", "input", "select", "textarea", "object", "embed", "link", "base", "menu", "video")
OUTSIDE_OR_PINNED = re.compile(r"@import|url\(|position:\s*fixed", re.IGNORECASE)


def policy(style: str, script: str) -> str:
    """Nothing loads, and nothing runs but the page's own stylesheet and script."""
    own = f"img-src data:; style-src '{_digest(style)}'; script-src '{_digest(script)}'"
    return f"default-src 'none'; {own}; base-uri 'none'; form-action 'none'"


def host_faults(html: str | bytes) -> list[str]:
    """How a page would misbehave inside another. Empty if it keeps the contract in docs/formats.md."""
    tags = tags_of(html if isinstance(html, str) else html.decode(errors="replace"))
    style = "".join(tag.text for tag in tags if tag.name == "style")
    script = "".join(tag.text for tag in tags if tag.name == "script" and not _is_data(tag))
    faults = [*_script_faults(script), *(fault for tag in tags for fault in _tag_faults(tag))]
    if not any(_is_policy(tag) and tag.attributes.get("content") == policy(style, script) for tag in tags):
        faults.append("The page has no content security policy that admits only its own style and script.")
    if found := OUTSIDE_OR_PINNED.search(style):
        faults.append(f"The page's stylesheet loads something or pins it to the window: {found[0]}")
    return list(dict.fromkeys(faults))


def _script_faults(script: str) -> list[str]:
    if script == asset("page.js"):
        return []
    neglected = [f"The page does not {duty}." for mark, duty in DUTIES.items() if mark not in script]
    return neglected or ["The page's script is not the one that is known to keep the contract."]


def _tag_faults(tag: Tag) -> Iterator[str]:
    attributes = tag.attributes
    is_content = attributes.get("role") == "tab" or tag.inherited("id") == "trace"
    if tag.name in CHROME or (tag.name == "button" and not is_content):
        yield f"The page adds chrome of its own: <{tag.name}>."
    if "http-equiv" in attributes and not _is_policy(tag):
        yield "The page sends its frame an instruction in a <meta> tag."
    for name, value in attributes.items():
        is_logo = tag.name == "img" and name == "src" and value.startswith(("data:image/png;", "data:image/jpeg;"))
        if (name in ("src", "srcset") and not is_logo) or (name.endswith("href") and not value.startswith("#")):
            yield f"The page refers to something outside itself: <{tag.name} {name}>."
        if name == "style" or name.startswith("on"):
            yield f"The page has an inline style or handler: <{tag.name} {name}>."


def _is_data(tag: Tag) -> bool:
    return tag.attributes.get("type") == "application/json"


def _is_policy(tag: Tag) -> bool:
    return tag.name == "meta" and tag.attributes.get("http-equiv") == "Content-Security-Policy"


def _digest(source: str) -> str:
    return f"sha256-{base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()}"
