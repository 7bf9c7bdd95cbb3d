"""The SVG elements that charts are made of. Names go in as text, so none is ever read as markup."""

from collections.abc import Sequence
from xml.etree import ElementTree
from xml.etree.ElementTree import Element, SubElement

from milliner.reports.render.charts.labels import SIZE
from milliner.reports.render.palette import COLOURS, FONTS
from milliner.reports.render.view_model import Printed

LINE_HEIGHT = 14
CENTRING = SIZE * 0.35
"""From the middle of a line of text down to its baseline."""
Point = tuple[float, float]


class Canvas:
    def __init__(self, title: str) -> None:
        style = {"font-family": ", ".join((*FONTS, "sans-serif")), "font-size": str(SIZE)}
        self._root = Element("svg", {"xmlns": "http://www.w3.org/2000/svg", "role": "group", "aria-label": title})
        self._root.attrib |= style

    def svg(self, width: float, height: float) -> str:
        self._root.attrib |= {"width": f"{width:.0f}", "height": f"{height:.0f}"}
        self._root.set("viewBox", f"0 0 {width:.0f} {height:.0f}")
        return ElementTree.tostring(self._root, encoding="unicode")

    def label(self, at: Point, lines: Sequence[str], anchor: str = "middle", ink: str = "muted") -> None:
        for number, line in enumerate(lines):
            self._text((at[0], at[1] + number * LINE_HEIGHT), line, anchor, ink)

    def figure(self, at: Point, figure: Printed, anchor: str = "middle", *, bold: bool = False) -> None:
        """It only takes clicks: its mark takes the focus, so that no figure is announced twice."""
        text = self._text(at, figure.text, anchor, "ink")
        text.attrib |= {"data-cell": figure.key, "aria-hidden": "true"} | ({"font-weight": "600"} if bold else {})

    def line(self, points: Sequence[Point], colour: str, width: float = 1) -> None:
        path = "M" + "L".join(f"{x:.1f},{y:.1f}" for x, y in points)
        style = {"stroke-width": f"{width:g}", "stroke-linejoin": "round", "stroke-linecap": "round"}
        SubElement(self._root, "path", style, d=path, fill="none", stroke=colour)

    def bar(self, corner: Point, opposite: Point, colour: str) -> Element:
        (x, y), (right, bottom) = corner, opposite
        path = f"M{x:.1f},{y:.1f}h{right - x:.1f}v{bottom - y:.1f}h{x - right:.1f}Z"
        return SubElement(self._root, "path", d=path, fill=colour)

    def dot(self, at: Point, colour: str, *, is_seen: bool) -> Element:
        radius, opacity = ("3.5", "1") if is_seen else ("6", "0")
        return SubElement(
            self._root, "circle", cx=f"{at[0]:.1f}", cy=f"{at[1]:.1f}", r=radius, fill=colour, opacity=opacity
        )

    def _text(self, at: Point, words: str, anchor: str, ink: str) -> Element:
        text = SubElement(
            self._root, "text", {"text-anchor": anchor}, x=f"{at[0]:.1f}", y=f"{at[1]:.1f}", fill=COLOURS[ink]
        )
        text.text = words
        return text


def cite(mark: Element, figure: Printed, description: str) -> None:
    mark.attrib |= {"data-cell": figure.key, "role": "button", "tabindex": "0"}
    SubElement(mark, "title").text = f"{description}: {figure.text}"
