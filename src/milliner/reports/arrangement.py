"""Hides and reorders a pack's sections, as its author asks. The summary stays first, and the notes stay in."""

import base64
import io

from milliner.errors import InvalidInput, require
from milliner.evidence.formats import listed
from milliner.evidence.packs import Pack, PackOptions, SectionState
from milliner.notes import basis
from milliner.reports.template import ReportTemplate

COMMENTARY_TAB, MODEL_TAB = "Commentary", "Further analysis"
MOST_PIXELS = 16_000_000


def check_options(options: PackOptions, template: ReportTemplate) -> None:
    """Before any work is done."""
    titles = list(dict.fromkeys(section.tab for section in template.sections.values()))
    known = {title.casefold() for title in (*titles, COMMENTARY_TAB, MODEL_TAB)}
    for title in (*options.hidden, *options.order):
        if title.casefold() not in known:
            raise InvalidInput(f'There is no section "{title}". Choose {listed(titles, "or")}.')
    if options.logo and not _is_a_picture(options.logo):
        raise InvalidInput("The logo is damaged or too large to be read. Save it again as a small PNG or JPEG.")


def _is_a_picture(logo: str) -> bool:
    images = require("PIL.Image", "reports")
    try:
        with images.open(io.BytesIO(base64.b64decode(logo.partition(",")[2]))) as image:
            return bool(image.width * image.height <= MOST_PIXELS and image.load())
    except (OSError, ValueError, SyntaxError, images.DecompressionBombError):
        return False


def arranged(pack: Pack, options: PackOptions) -> Pack:
    """Sections that `order` does not name follow those that it does. What is hidden is said to be."""
    order, hidden = [title.casefold() for title in options.order], {title.casefold() for title in options.hidden}
    summary, *rest = pack.tabs
    rest.sort(key=lambda tab: order.index(tab.title.casefold()) if tab.title.casefold() in order else len(order))
    states = [SectionState(title=tab.title, is_hidden=tab.title.casefold() in hidden) for tab in rest]
    left_out = [state.title for state in states if state.is_hidden]
    note = basis("section-hidden", f"The preparer has left out {listed(left_out)}.")
    changes = {
        "tabs": (summary, *(tab for tab in rest if tab.title not in left_out)),
        "sections": (SectionState(title=summary.title, is_fixed=True), *states),
        "notes": (*pack.notes, *[note] * bool(left_out)),
    }
    return pack.model_copy(update=changes)
