import sqlite3

import pytest

from milliner.store.home import open_tenant
from tests.grocer import books, command, converse, overlay, write

ASK = ("ask_user", {"question": "Go on?"})
PLAYBOOK = "Quinces are seasonal.\n\n## When to give up\n\nAt once."


def skill(header="", playbook=PLAYBOOK):
    return {"skills/fruit/SKILL.md": f"---\nname: fruit\ndescription: About fruit.\n{header}\n---\n{playbook}"}


def rule(fields):
    return {"rules/ours.yaml": f"ours: {{statement: Be careful., {fields}}}"}


def test_the_shipped_library_is_sound():
    printed = command("registry", "check")
    assert (printed.code, printed.err) == (0, "")


@pytest.mark.parametrize(
    ("files", "problem"),
    [
        ({"agents/analyst.yaml": "tools+: [qeury]"}, "no tool 'qeury'. Did you mean 'query'?"),
        ({"agents/analyst.yaml": "skills+: [fruit]"}, "no skill 'fruit'"),
        ({"agents/analyst.yaml": "budget: {steps: 0}"}, "budget.steps"),
        ({"agents/analyst.yaml": "tools: [query"}, "not valid YAML"),
        (skill("allowed-tools: shell"), "no tool 'shell'"),
        (skill(playbook="Never stop."), "no stop condition"),
        (rule("strength: code"), "needs enforced_by"),
        (rule("strength: code, enforced_by: 'milliner.errors:nothing'"), "does not resolve"),
        (rule("strength: code, enforced_by: 'milliner.errors:require'"), "does not name the rule back"),
    ],
)
def test_an_unsound_overlay_fails_check_and_is_not_stored(tmp_path, files, problem):
    checked = command("registry", "check", write(tmp_path, files))
    assert (checked.code, problem in checked.out + checked.err) == (2, True)
    assert command("registry", "sync", tmp_path).code == 2
    assert "Nothing is stored" in command("registry", "history").out


def test_a_foreign_skill_loads_with_a_warning(tmp_path):
    checked = command("registry", "check", write(tmp_path, skill("argument-hint: a fruit")))
    assert (checked.code, "argument-hint" in checked.err) == (0, True)


def test_skills_and_rules_attach_by_trigger_and_source(tmp_path):
    rules = "\n".join(
        f"{name}: {{statement: Mind the {name}., strength: prompt, scope: {{sources: [{name}]}}}}"
        for name in ("books", "payroll")
    )
    files = {"agents/analyst.yaml": "skills+: [fruit]", "rules/ours.yaml": rules}
    overlay(tmp_path, files | skill("metadata: {triggers: 'harvest, orchard'}"))
    triggered, plain = (converse(books(tmp_path), ASK, question=q).told() for q in ("The harvest?", "The weather?"))
    assert ("are seasonal" in triggered, "are seasonal" in plain) == (True, False)
    assert ("Mind the books" in plain, "Mind the payroll" in plain) == (True, False)


def test_each_change_is_a_version_with_a_diff_for_one_tenant(tmp_path):
    command("registry", "sync")
    write(tmp_path, {"agents/analyst.yaml": "budget: {retries: 9}"})
    assert "+  retries: 9" in command("registry", "diff", tmp_path).out
    assert command("registry", "sync", tmp_path).out.splitlines()[0] == "agent/analyst v2"
    assert command("registry", "sync").out == "Nothing changed.\n"
    assert "+  retries: 9" in command("registry", "history", "analyst").out.partition("agent/analyst v2")[2]
    command("registry", "sync", "--tenant", "other")
    assert "retries: 9" not in command("registry", "history", "analyst", "--tenant", "other").out


def test_a_removed_definition_is_retired_and_never_deleted(tmp_path):
    overlay(tmp_path, skill())
    (tmp_path / "overlay/skills/fruit/SKILL.md").unlink()
    overlay(tmp_path, {})
    assert "retired" in command("registry", "history").out.partition("skill/fruit v2")[2].splitlines()[0]
    assert "+Quinces are seasonal." in command("registry", "history", "fruit").out
    for statement in ("DELETE FROM definitions", "UPDATE definitions SET digest = ''"):
        with open_tenant() as tenant, pytest.raises(sqlite3.IntegrityError):
            tenant.database.write(statement)
