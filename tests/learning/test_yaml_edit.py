import pytest
import yaml

from milliner.learning.yaml_edit import as_yaml, with_entry, with_more

FILES = [
    "",
    "# nothing yet",
    "# ours\ntools+: [a]  # why\n\n# next\nname: 'x'\n",
    "tools+:\n  - a  # why\n# next\nflag: no\nat: 12:30\n",
    "instructions+: |\n  Be brief.\n  Be kind.\n# next\nname: x\n",
    "instructions+: Be brief.  # why\n# next\nname: x\n",
    "{name: x}",
]


@pytest.mark.parametrize("text", FILES)
@pytest.mark.parametrize(("key", "more"), [("tools", ["no"]), ("instructions", "Say why.")])
def test_adding_to_an_entry_keeps_the_others_and_every_comment(text, key, more):
    before, changed = yaml.safe_load(text) or {}, with_more(text, key, more)

    after = yaml.safe_load(changed)
    assert (more[0] if key == "tools" else more) in after.pop(f"{key}+")
    assert after == {name: value for name, value in before.items() if name != f"{key}+"}
    assert changed.count("#") == text.count("#")


def test_replacing_an_entry_keeps_the_comment_on_the_next():
    changed = with_entry("a:\n  strength: prompt\n\n# about b\nb: 1\n", "a", {"strength": "gate", "on": "x"})

    assert yaml.safe_load(changed) == {"a": {"strength": "gate", "on": "x"}, "b": 1}
    assert "# about b\nb: 1" in changed


def test_text_that_looks_like_another_type_reads_back_as_text():
    document = {"rows": [["no", "on", "12:30", "010", "2025-01-01", "~", 1e-7, None]], "code": "a = 1\n  b\n"}

    assert yaml.safe_load(as_yaml(document)) == document
