from datetime import date

import pytest

from milliner.errors import InvalidInput
from milliner.evidence.collection import Evidence
from milliner.evidence.packs import Comment, Pack, Tab, table_of
from milliner.reports.commentary.placing import with_commentary
from milliner.reports.commentary.reading import paragraphs_of, read_commentary
from milliner.reports.template import ReportTemplate
from milliner.semantic.calendars import Calendar
from tests.reports.render.packs import made_up

ROLES = [("Amount", role, "money", "down") for role in ("value", "baseline", "change")]
ACCOUNTS = [
    ("Legal and Professional Fees", 33420.15, 2100, 31320.15),
    ("Hosting", 71234, 46000, 25234),
    ("Bank Fees", 400, 500, -100),
]
GRID = made_up(ACCOUNTS, *ROLES)
PACK = Pack(
    title="Pack",
    period=Calendar().period_of(date(2025, 6, 1), "month"),
    tables=[table_of(GRID, "costs", "Costs")],
    tabs=[Tab(title="Summary", blocks=[]), Tab(title="Results", blocks=["costs"])],
)
TEMPLATE = ReportTemplate(title="Pack", lead=[], headings={"Results": ["P&L"]}, sections={})


def commented(heading, text):
    return with_commentary(PACK, [Comment(heading=heading, text=text, author="Ada")], TEMPLATE, Evidence([GRID]))


@pytest.mark.parametrize(
    ("heading", "tab", "place", "title"),
    [
        ("", "Summary", 0, ""),
        ("p&l", "Results", 0, ""),
        ("Legal fees", "Results", 1, "Legal and Professional Fees"),
        ("6400 Legal & professional fees", "Results", 1, "Legal and Professional Fees"),
        ("Fees", "Commentary", 0, "Fees"),
        ("People", "Commentary", 0, "People"),
    ],
)
def test_a_heading_names_a_section_or_an_account_and_no_comment_is_lost(heading, tab, place, title):
    pack = commented(heading, "Noted.")

    [finding] = pack.findings
    assert (finding.title, finding.author) == (title, "Ada")
    assert next(each for each in pack.tabs if each.title == tab).blocks[place] == finding.id


@pytest.mark.parametrize(
    "text",
    [
        "Fees were £33,420.15.",
        "They were £33k, or 31.3k over budget.",
        "About 33,000, against a budget of £2,100.",
        "Hosting was $0.07m.",
        "The overspend of 31.3k was one case. Fees of 33,420 exceeded the 2,100 budget by 31k.",
        "Invoice 1042 of 18 November 2025 went to 3 partners on 18/11/2025, under ref AB-12345.",
        "We expect to recover £20k from the insurer.",
    ],
)
def test_a_figure_that_agrees_or_is_no_figure_of_the_books_passes(text):
    assert not [note for note in commented("Legal fees", text).notes if note.level == "warning"]


@pytest.mark.parametrize(
    ("heading", "text", "figure"),
    [
        ("Legal fees", "They were £25k.", "£25k"),
        ("Legal fees", "They were 33,240.", "33,240"),
        ("Legal fees", "They came to £2,100.", "£2,100"),
        ("Legal fees", "They were £71,234.", "£71,234"),
        ("Legal fees", "They were 31k under budget.", "31k"),
        ("Summary", "Legal fees were 33k. Hosting was 33k.", "33k"),
        ("Legal fees", "They were 31k.", "31k"),
        ("Legal fees", "They were 33k over budget.", "33k"),
        ("Legal fees", "They were up 31k on last year.", "31k"),
        ("Legal fees", "They fell by 31k.", "31k"),
        ("Legal fees", "The budget was 33k.", "33k"),
        ("Legal fees", "Year to date, they are 33k.", "33k"),
        ("Legal fees", "They were 33k, and hosting was 31k over.", "31k"),
        ("Summary", "Margins reached 41%.", "41%"),
    ],
)
def test_a_figure_that_disagrees_is_pointed_out(heading, text, figure):
    [note] = commented(heading, text).notes

    assert (note.code, note.level, note.fields["figure"]) == ("commentary-disagrees", "warning", figure)


def test_a_file_as_a_word_processor_saves_it_is_read_as_plain_words(tmp_path):
    text = "# June\n\n**Author:** Ada Byron\n\n## Cash ##\nIt is **fine**,\nfor now.\n\n"
    text += "- One\n- #2 <b>\n\nHosting\n---\nUp."
    (tmp_path / "notes.md").write_bytes(b"\xef\xbb\xbf" + text.replace("\n", "\r\n").encode())

    comments = read_commentary(tmp_path / "notes.md", user="ada")

    assert [(each.heading, each.author) for each in comments] == [("Cash", "Ada Byron"), ("Hosting", "Ada Byron")]
    assert paragraphs_of(comments[0]) == ["It is fine, for now.", "One", "#2 <b>"]


@pytest.mark.parametrize(
    ("content", "fault"),
    [(b"\xff\xfeC\x00", "UTF-8"), (b"x" * 100_001, "too long"), (None, "No such")],
    ids=["utf-16", "long", "missing"],
)
def test_a_file_that_cannot_be_read_says_why(tmp_path, content, fault):
    if content:
        (tmp_path / "notes.md").write_bytes(content)

    with pytest.raises(InvalidInput, match=fault):
        read_commentary(tmp_path / "notes.md")
