"""The manual's commands, links and examples. Longer examples are run beside the code that they show."""

import json
import re
import shlex
from datetime import date, timedelta

import pytest
import typer
import yaml

from milliner import cli
from tests import grocer
from tests.manual import PAGES, ROOT, blocks

COMMAND_LINE = re.compile(r"(?:^(?:\$ )?|`)milliner ([a-z][^`#\n]*)", re.MULTILINE)
LINK = re.compile(r"\]\((?!https://)([^)#]*)(?:#([^)]*))?\)")


def text_of(page):
    return page.read_text(encoding="utf-8")


def unknown_in(line):
    """The words of a command line that name no command or flag."""
    command, words = typer.main.get_command(cli.app_for()), re.sub(r'"[^"]*"|[][]', "", line).split()
    while words and hasattr(command, "commands") and words[0].islower():
        if (command := command.commands.get(name := words.pop(0))) is None:
            return [name]
    flags = {flag for parameter in command.params for flag in (*parameter.opts, *parameter.secondary_opts)}
    return [word for word in words if word.startswith("--") and word not in {*flags, "--help"}]


def anchors_of(page):
    headings = re.findall(r"^#+ (.*)", text_of(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_every_command_and_flag_that_is_shown_exists():
    lines = [line for page in PAGES for line in COMMAND_LINE.findall(text_of(page))]
    assert len(lines) > 50
    assert [line for line in [*lines, "runs shew", "ask --date"] if unknown_in(line)] == ["runs shew", "ask --date"]


def test_every_command_is_in_the_table_of_commands():
    listed = re.findall(r"`([a-z-]+)", text_of(ROOT / "docs/commands.md"))
    assert typer.main.get_command(cli.app_for()).commands.keys() - listed == set()


def test_every_link_leads_somewhere_and_the_readme_leads_to_every_page():
    links = [(page, *link) for page in PAGES for link in LINK.findall(text_of(page))]
    targets = [(page, (page.parent / path).resolve() if path else page, anchor) for page, path, anchor in links]
    assert [link for link in targets if not link[1].exists() or (link[2] and link[2] not in anchors_of(link[1]))] == []
    assert set(PAGES) - {to for page, to, _ in targets if page.name == "README.md"} == {ROOT / "README.md"}


def test_the_readmes_question_gives_the_readmes_answer(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    commands, shown = blocks("../README.md", "")[1:3]
    assert grocer.command("demo", "--today", grocer.TODAY, "--json").code == 0
    [line] = [line for line in commands.splitlines() if line.startswith("milliner ask")]
    printed = grocer.command(*shlex.split(line, comments=True)[1:], "--today", grocer.TODAY)
    assert " ".join(shown.split()) in " ".join(printed.out.split())


def test_the_python_example_prints_an_answer(tmp_path, monkeypatch, capsys):
    last_quarter = date.today().replace(month=(date.today().month - 1) // 3 * 3 + 1, day=1) - timedelta(days=1)
    monkeypatch.chdir(grocer.write(tmp_path, {"sales.csv": f"date,region,revenue\n{last_quarter},North,41\n"}))
    exec(blocks("python.md", "python")[0], {})
    assert "41" in capsys.readouterr().out


def test_the_example_policy_can_be_put_in_force(tmp_path):
    books = grocer.books(tmp_path, {"sales.csv": grocer.SALES.replace("cost", "cogs")})
    grocer.write(tmp_path, {"policy.yaml": blocks("policy.md", "yaml")[0]})
    grocer.command("admin", "add-source", books)
    assert grocer.command("admin", "policy", "set", tmp_path / "policy.yaml").out.startswith("Version 1 ")


@pytest.mark.parametrize(
    ("page", "place", "question", "rows"),
    [
        ("definitions.md", "agents/analyst.yaml", "total revenue", [[6818]]),
        ("questions.md", "vocabulary/language.yaml", "underwater regions", [["Moon", -5]]),
    ],
)
def test_an_example_overlay_is_accepted_and_used(tmp_path, page, place, question, rows):
    grocer.overlay(tmp_path, {place: blocks(page, "yaml")[-1]})
    books = grocer.books(tmp_path, {"sales.csv": f"{grocer.SALES}2025-06-30,Moon,Medlars,0,5\n"})
    assert list(map(list, grocer.ask(question, books).table.rows)) == rows


def test_the_example_organisation_gives_its_terms_and_hides_its_columns(tmp_path):
    page = yaml.safe_load(blocks("memory.md", "yaml")[0])
    del page["starters"]
    grocer.overlay(tmp_path, {"organisation.yaml": yaml.safe_dump(page)})
    books = grocer.books(tmp_path, {"staff.csv": "team,salary\nShop,10\nVan,20\n"})
    assert grocer.ask("total GSV", books).figures[0].value == 6818
    assert grocer.ask("total salary", books).figures == ()


def test_the_example_ledger_maps_its_accounts(tmp_path):
    entries = "date,account_code,debit,credit\n2025-06-30,4010,0,90\n2025-06-30,5200,30,0\n2025-06-30,1000,60,0\n"
    grocer.write(tmp_path, {"gl.csv": entries, "milliner.yaml": blocks("ledgers.md", "yaml")[0]})
    assert grocer.ask("gross profit", tmp_path).figures[0].value == 60


def test_the_example_case_is_scored_and_the_example_claim_is_worded(tmp_path):
    books = grocer.books(tmp_path, {"sales.csv": re.sub(r".*Medlars.*\n", "", grocer.SALES)})
    grocer.write(tmp_path, {"cases.jsonl": blocks("evaluation.md", "json")[0]})
    assert grocer.command("eval", tmp_path / "cases.jsonl").code == 0
    claim = json.loads(blocks("answers.md", "json")[0])
    assert "North was 2,010" in grocer.converse(books, grocer.BY_REGION, grocer.answer(claim)).outcome.text
