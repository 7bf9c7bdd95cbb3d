"""A delivered run as a file, in any format."""

import re
from collections.abc import Iterable

from milliner.agent.state import Run
from milliner.errors import MillinerError
from milliner.evidence.collection import Evidence
from milliner.evidence.packs import Pack
from milliner.reports.render import discrepancies, page_of, render
from milliner.semantic.calendars import Period

LONGEST_PART = 36


def file_of(run: Run, format: str) -> bytes:
    """The file that a report's own stages verified, or else one that is rendered and verified now."""
    if run.rendered and run.rendered.format == format:
        return run.rendered.content
    return verified(run.rendered.pack if run.rendered else _page(run), run.evidence, format)


def verified(pack: Pack, evidence: Evidence, format: str) -> bytes:
    content = render(pack, evidence, format)
    if faults := discrepancies(content, pack, evidence, format):
        raise MillinerError(f"The file was held back, because it does not match the answer: {faults[0]}")
    return content


def name_of(run: Run, format: str) -> str:
    """Each draft has a name of its own, so that none replaces a file that someone has worked on."""
    if run.rendered is None:
        return f"{run.admitted.outcome}-{run.id}.{format}"
    pack = run.rendered.pack
    return file_name((pack.company, pack.title, period_stamp(pack.period), pack.status, run.id[:6]), format)


def file_name(words: Iterable[str | None], format: str) -> str:
    """Names come from the data, so only their letters and digits reach a path."""
    slugs = ("-".join(re.findall(r"[^\W_]+", each.casefold()))[:LONGEST_PART].strip("-") for each in words if each)
    return f"{'-'.join(filter(None, slugs))}.{format}"


def period_stamp(period: Period | None) -> str:
    """A month is written so that files sort by it."""
    if period is None:
        return ""
    is_calendar_month = period.grain == "month" and period.start.day == period.end.day == 1
    return f"{period.start:%Y-%m}" if is_calendar_month else period.label


def _page(run: Run) -> Pack:
    assert run.answer
    request = run.admitted.request
    return page_of(run.answer, request.text, run.evidence, reasoner=run.reasoner, run=run.id, today=request.today)
