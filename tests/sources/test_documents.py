import zipfile

import docx
import pytest
import typst
from hypothesis import given, settings
from hypothesis import strategies as st

from milliner.errors import InvalidInput
from milliner.sources import documents
from milliner.sources.documents import Passage, read_passages, search_passages

LOCKED_PDF = b"""%%PDF-1.4
1 0 obj <</Type /Catalog /Pages 2 0 R>> endobj
2 0 obj <</Type /Pages /Kids [] /Count 0>> endobj
3 0 obj <</Filter /Standard /V 1 /R 2 /P -4 /O (%s) /U (%s)>> endobj
trailer <</Root 1 0 R /Encrypt 3 0 R /ID [(a) (a)]>>
""" % (b"o" * 32, b"u" * 32)


def saved(folder, name, content):
    path = folder / name
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def passages_of(*texts):
    return [Passage(document="memo.md", number=n, text=text, fingerprint="f") for n, text in enumerate(texts, start=1)]


def test_markdown_is_read_by_paragraph_under_its_heading(tmp_path):
    memo = "Draft.\n\n# Costs\nBeans cost\nmore.\n\nSo does milk.\n## Code\n```\n# not a heading\n```\n"
    assert [(p.document, p.number, p.heading, p.text) for p in read_passages(saved(tmp_path, "memo.md", memo))] == [
        ("memo.md", 1, None, "Draft."),
        ("memo.md", 2, "Costs", "Beans cost more."),
        ("memo.md", 3, "Costs", "So does milk."),
        ("memo.md", 4, "Code", "``` # not a heading ```"),
    ]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_text_is_read_as_windows_saves_it(tmp_path, encoding):
    path = saved(tmp_path, "NOTE.TXT", "# Café prices rose.\r\n\r\nЦены выросли.\r\n".encode(encoding))
    assert [passage.text for passage in read_passages(path)] == ["# Café prices rose.", "Цены выросли."]


def test_a_pdf_is_read_by_page(tmp_path):
    path = saved(tmp_path, "board.pdf", typst.compile(b"Freight fell.\n#pagebreak()\n#pagebreak()\nOffice rent rose."))
    assert [(p.page, p.text) for p in read_passages(path)] == [(1, "Freight fell."), (3, "Office rent rose.")]


def test_a_word_hyphenated_at_a_line_end_is_whole_again(tmp_path):
    source = b"#set page(width: 3cm, margin: 5mm)\n#set text(hyphenate: true)\nOur extraordinary refrigeration costs."
    [passage] = read_passages(saved(tmp_path, "narrow.pdf", typst.compile(source)))
    assert passage.text == "Our extraordinary refrigeration costs."


def test_a_word_file_keeps_its_headings_and_tables_in_order(tmp_path):
    document = docx.Document()
    document.add_heading("Pricing")
    for cell, text in zip(document.add_table(1, 2).rows[0].cells, ("Tea", "up"), strict=True):
        cell.text = text
    document.add_paragraph("From March.")
    document.save(tmp_path / "plan.docx")
    found = [(passage.heading, passage.text) for passage in read_passages(tmp_path / "plan.docx")]
    assert found == [("Pricing", "Tea | up"), ("Pricing", "From March.")]


def test_the_fingerprint_follows_the_content(tmp_path):
    first, same, other = (read_passages(saved(tmp_path, "a.md", text))[0] for text in ("Up.", "Up.", "Down."))
    assert first.fingerprint == same.fingerprint != other.fingerprint


@pytest.mark.parametrize(
    ("name", "content", "words"),
    [
        ("scan.pdf", typst.compile(b"#rect(width: 5cm, height: 5cm, fill: gray)"), "OCR"),
        ("locked.pdf", LOCKED_PDF, "encrypted"),
        ("locked.docx", bytes.fromhex("d0cf11e0a1b11ae1") + bytes(504), "encrypted"),
        ("broken.pdf", b"%PDF-1.7 and no more", "damaged"),
        ("broken.docx", b"PK and no more", "damaged"),
        ("empty.md", b"", "no text"),
        ("binary.txt", bytes(range(256)) * 4, "not text"),
        ("slides.key", b"anything", "Save it as one"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_cannot_be_read_says_why(tmp_path, name, content, words):
    with pytest.raises(InvalidInput, match=f"^{name} .*{words}"):
        read_passages(saved(tmp_path, name, content))


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(InvalidInput, match=r"gone\.md cannot be read"):
        read_passages(tmp_path / "gone.md")


@pytest.mark.parametrize("limit", ["MOST_BYTES", "MOST_CHARACTERS", "MOST_PAGES"])
def test_a_document_past_a_limit_is_refused(tmp_path, monkeypatch, limit):
    monkeypatch.setattr(documents, limit, 1)
    with pytest.raises(InvalidInput, match="limit"):
        read_passages(saved(tmp_path, "long.pdf", typst.compile(b"One.\n#pagebreak()\nTwo.")))


def test_a_word_file_is_measured_unpacked(tmp_path, monkeypatch):
    monkeypatch.setattr(documents, "MOST_BYTES", 10_000)
    with zipfile.ZipFile(tmp_path / "packed.docx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("word/document.xml", " " * 20_000)
    with pytest.raises(InvalidInput, match="limit"):
        read_passages(tmp_path / "packed.docx")


@settings(derandomize=True, max_examples=25, deadline=None, database=None)
@given(st.lists(st.sampled_from(["cost", "rose.", "year-end", "why?", "\n", "\n\n"]), max_size=20), st.integers(1, 200))
def test_passages_are_short_and_keep_every_word_in_order(tmp_path_factory, words, repeats):
    text = " ".join(["Memo", *words] * repeats)
    passages = read_passages(saved(tmp_path_factory.mktemp("memo"), "memo.txt", text))
    assert " ".join(passage.text for passage in passages).split() == text.split()
    assert max(len(passage.text) for passage in passages) <= 1000


def test_a_rare_word_outranks_a_common_one():
    passages = passages_of(
        "Costs, costs and costs.", "Freight doubled.", "Costs held.", "Costs of the office.", "Other."
    )
    assert [passage.number for passage in search_passages(passages, "Why did freight costs change?", 2)] == [2, 1]


@pytest.mark.parametrize(
    ("written", "asked"),
    [
        ("prices", "pricing"),
        ("Deliveries", "delivery"),
        ("increased", "increase"),
        ("losses", "loss"),
        ("原价上涨", "上涨"),
    ],
)
def test_forms_of_a_word_match(written, asked):
    assert [passage.text for passage in search_passages(passages_of("Other.", written), asked, 5)] == [written]


def test_a_heading_is_searched_with_its_passage(tmp_path):
    passages = read_passages(saved(tmp_path, "memo.md", "# Rent\nIt rose.\n# Freight\nIt fell."))
    assert [passage.text for passage in search_passages(passages, "freight", 5)] == ["It fell."]


def test_nothing_is_found_without_a_shared_word():
    assert search_passages(passages_of("The rent rose."), "why the freight", 5) == []
    assert search_passages([], "freight", 5) == []


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("text", ["Costs rose by €5.", "The fee is £40 a month."])
def test_a_currency_sign_survives(tmp_path, text, encoding):
    [passage] = read_passages(saved(tmp_path, "memo.txt", text.encode(encoding)))
    assert passage.text == text
