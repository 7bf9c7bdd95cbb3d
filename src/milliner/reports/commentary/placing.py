"""Puts each comment beside what its heading names. None is ever dropped."""

from collections.abc import Sequence
from typing import NamedTuple

from milliner.evidence.collection import Evidence
from milliner.evidence.packs import Comment, Finding, Kpi, Pack, PackTable, Tab
from milliner.evidence.sentences import Sentence
from milliner.notes import Note, basis
from milliner.reports.arrangement import COMMENTARY_TAB
from milliner.reports.commentary.checking import check_figures, stated_figures
from milliner.reports.commentary.names import named, words_of
from milliner.reports.commentary.reading import paragraphs_of
from milliner.reports.template import ReportTemplate

UNNAMED = "the preparer"


class Place(NamedTuple):
    tab: str
    after: str | None = None
    """The block that it follows. With none, it opens the tab."""
    subject: str | None = None
    """The account or line that it is about."""


def with_commentary(pack: Pack, comments: Sequence[Comment], template: ReportTemplate, evidence: Evidence) -> Pack:
    if not comments:
        return pack
    figures, tabs = stated_figures(pack, evidence), {tab.title: tab for tab in pack.tabs}
    findings: list[Finding] = []
    notes: list[Note] = []
    for number, comment in enumerate(comments, 1):
        place, paragraphs = _place_of(comment.heading, pack, template), paragraphs_of(comment)
        if place is None:
            place = Place(COMMENTARY_TAB)
            unplaced = f"The commentary headed “{comment.heading}” names no section or account, so it stands apart."
            notes.append(basis("commentary-unplaced", unplaced, heading=comment.heading))
        is_titled = place.tab == COMMENTARY_TAB or (place.after and place.tab != pack.tabs[0].title)
        finding = Finding(
            id=f"(comment {number})",
            title=place.subject or comment.heading * bool(is_titled),
            sentences=tuple(Sentence(parts=(words,)) for words in paragraphs),
            author=comment.author or UNNAMED,
        )
        findings.append(finding)
        tab = tabs.get(place.tab) or Tab(title=place.tab, blocks=())
        tabs[place.tab] = _with_block(tab, finding.id, place.after, {each.id for each in findings})
        notes += check_figures(paragraphs, comment.heading or place.tab, place.subject, figures)
    changes = {"findings": (*pack.findings, *findings), "tabs": tuple(tabs.values()), "notes": (*notes, *pack.notes)}
    return pack.model_copy(update=changes)


def _with_block(tab: Tab, block: str, after: str | None, comments: set[str]) -> Tab:
    """Comments in one place keep their order."""
    place = tab.blocks.index(after) + 1 if after in tab.blocks else 0
    while place < len(tab.blocks) and tab.blocks[place] in comments:
        place += 1
    return tab.model_copy(update={"blocks": (*tab.blocks[:place], block, *tab.blocks[place:])})


def _place_of(heading: str, pack: Pack, template: ReportTemplate) -> Place | None:
    """A section by its title or one of its usual names; or else an account, a table or a line."""
    summary, held = pack.tabs[0], pack.blocks
    opening = [name for name in summary.blocks if isinstance(held.get(name), Kpi | Finding)]
    findings = [name for name in opening if isinstance(held[name], Finding)]
    on_page_one = Place(summary.title, next(iter(findings or reversed(opening)), None))
    sections = {
        name: on_page_one if tab is summary else Place(tab.title)
        for tab in pack.tabs
        for name in (tab.title, *template.headings.get(tab.title, ()))
    }
    tables = [
        (tab, block) for tab in pack.tabs for name in tab.blocks if isinstance(block := held.get(name), PackTable)
    ]
    lines = {
        row.labels[0]: Place(tab.title, table.id, row.labels[0])
        for tab, table in reversed(tables)
        for row in table.rows
        if row.labels and row.cells
    }
    titled = {table.title: Place(tab.title, table.id) for tab, table in reversed(tables)}
    if not heading:
        return on_page_one
    if section := next((name for name in sections if words_of(name) == words_of(heading)), None):
        return sections[section]
    if line := named(heading, lines):
        said = (s.text for name in opening if isinstance(block := held[name], Finding) for s in block.sentences)
        return on_page_one._replace(subject=line) if any(text.startswith(line) for text in said) else lines[line]
    others = sections | titled
    wider = [name for name in sections if words_of(name) < words_of(heading)]
    found = named(heading, others) or max(wider, key=len, default=None)
    return others[found] if found else None
