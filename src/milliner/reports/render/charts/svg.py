"""Renders a chart, and ties each of its marks to a cell."""

import json
from functools import lru_cache
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from milliner.errors import require
from milliner.reports.render.charts.specs import specify
from milliner.reports.render.view_model import Chart

NAMESPACE = "http://www.w3.org/2000/svg"
VEGAS_OWN = ("class", "role", "aria-roledescription", "aria-hidden", "pointer-events")


def draw(chart: Chart, width: int, height: int) -> str:
    root = ElementTree.fromstring(_rendered(json.dumps(specify(chart, width, height))))
    descriptions = _descriptions(chart)
    for element in list(root.iter()):
        element.tag = element.tag.removeprefix(f"{{{NAMESPACE}}}")
        for name in VEGAS_OWN:
            element.attrib.pop(name, None)
        if (key := element.attrib.pop("aria-label", None)) in descriptions:
            _cite(element, key, descriptions[key])
    root.attrib |= {"xmlns": NAMESPACE, "role": "group", "aria-label": chart.title}
    return ElementTree.tostring(root, encoding="unicode")


@lru_cache(maxsize=64)
def _rendered(specification: str) -> str:
    """Verifying a file paints it a second time."""
    return str(require("vl_convert", "reports").vegalite_to_svg(specification, allowed_base_urls=[]))


def _descriptions(chart: Chart) -> dict[str, str]:
    return {
        point.key: f"{category}, {series.name}: {point.text}"
        for series in chart.series
        for category, point in zip(chart.categories, series.points, strict=True)
    }


def _cite(element: Element, key: str, description: str) -> None:
    """A bar or point takes the focus. Its label only takes clicks, so that no figure is announced twice."""
    element.set("data-cell", key)
    if element.tag == "text":
        element.set("aria-hidden", "true")
    else:
        element.attrib |= {"role": "button", "tabindex": "0"}
        ElementTree.SubElement(element, "title").text = description
