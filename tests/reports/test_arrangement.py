"""A company's own name, colour and logo, and its choice of sections."""

import io
from zipfile import ZipFile

import pytest
from PIL import Image

from milliner.notes import texts
from milliner.reports.files import file_of
from tests.grocer import load, overlay
from tests.reports.shop import build, pack_of


def picture():
    Image.new("RGB", (120, 40), "red").save(file := io.BytesIO(), "PNG")
    return file.getvalue()


def test_the_organisations_page_brands_every_format_and_a_request_outranks_it(tmp_path):
    (tmp_path / "overlay").mkdir()
    (tmp_path / "overlay" / "logo.png").write_bytes(picture())
    page = "company: Acme\ncolour: '#7A1F3D'\nlogo: logo.png"
    overlay(
        tmp_path,
        {"organisation.yaml": page, "skills/pack/sections.yaml": "audiences: {board: {sections: [kpis, lead-trend]}}"},
    )

    run = load(build(tmp_path, company="<Acme & Co>").run_id)

    html = file_of(run, "html").decode()
    assert "&lt;Acme &amp; Co&gt;" in html and "--accent: #7A1F3D" in html and '<img src="data:image/png' in html
    assert b"/Subtype/Image" in file_of(run, "pdf").replace(b" ", b"")
    for format, part in (("xlsx", "xl/styles.xml"), ("pptx", "ppt/theme/theme1.xml")):
        archive = ZipFile(io.BytesIO(file_of(run, format)))
        assert b"7A1F3D" in archive.read(part) and picture() in map(archive.read, archive.namelist())


def test_sections_are_hidden_and_reordered_and_the_pack_says_what_was_hidden(tmp_path):
    outcome = build(tmp_path, hidden=["drivers", "Summary"], order=["Trends", "Summary"])

    titles = [tab.title for tab in pack_of(outcome).tabs]
    assert titles[:3] == ["Summary", "Trends", "Results"] and "Drivers" not in titles
    assert "The preparer has left out Drivers." in texts(outcome.notes)


@pytest.mark.parametrize(
    "options",
    [{"hidden": ["Notes"]}, {"colour": "red;}"}, {"logo": b"<svg/>"}, {"logo": picture()[:60]}, {"format": "pdf"}],
)
def test_a_bad_option_starts_no_run(tmp_path, options):
    outcome = build(tmp_path, **options)

    assert (outcome.status, outcome.run_id) == ("invalid_input", None)
