"""A set of true sentences and a set of false ones, put through the answer tool and all its gates."""

import os
import re
from dataclasses import replace
from pathlib import Path
from random import Random

import pytest
import yaml

from milliner.agent.events import Request
from milliner.evals.scratch_store import open_apart
from milliner.evidence.collection import Evidence
from milliner.runs.admission import context_of, pinned_library
from milliner.runs.runner import Runner
from milliner.tools.executor import execute
from milliner.tools.outputs import Refused
from tests.grocer import SALES, TODAY, words, write

CASES = yaml.safe_load(Path(__file__).with_name("sentences.yaml").read_text(encoding="utf-8"))
SLOT = re.compile(r"\{(\w+)(?:\.([\w()]+))?(?::([^!}]+))?(?:!(\w+))?\}")
BUYERS = {"region": "customer", "North": "Ada", "South": "Bob", "East": "Cy", "West": "Cy"}
FILES = {
    "sales.csv": "".join(f"{line},{BUYERS[line.split(',')[1]]}\n" for line in SALES.splitlines()),
    "budget.csv": "month,region,revenue\n2025-04,North,1100\n2025-05,South,1500\n2025-06,East,400\n2025-06,West,300\n",
}
TOTAL = {"kind": "level", "artifact": "mean"}


@pytest.fixture(scope="module")
def scope(tmp_path_factory):
    data = write(tmp_path_factory.mktemp("firm"), FILES)
    with open_apart(tmp_path_factory.mktemp("home"), "firm") as tenant:
        run = Runner(tenant).start(Request(text="revenue", sources=(str(data),), today=TODAY, user="ann"))
        context = context_of(run, pinned_library(run, tenant), tenant)
        asked = replace(context.scope(run), allowed=frozenset({"query", "answer"}), request=CASES["question"])
        grids = {name: execute("query", query, asked).artifacts[0] for name, query in CASES["queries"].items()}
        yield replace(asked, evidence=Evidence(g.model_copy(update={"id": n}) for n, g in grids.items()), by_model=True)
        context.session.close()


def sentence(text, scope):
    """One with no slot cites the result that its periods suggest."""
    slots = {}

    def named(found):
        artifact, metric, members, show = found.groups()
        grid, given = scope.evidence[artifact], (members or "").split("/")
        names = [heading.name for heading in sorted(grid.dimensions, key=lambda heading: bool(heading.captions))]
        where = dict(zip(names, given, strict=True)) if members else {}
        slots[f"s{len(slots)}"] = {"artifact": artifact, "metric": metric, "where": where, "show": show or "value"}
        return f"{{s{len(slots) - 1}}}"

    item = {"kind": "sentence", "text": SLOT.sub(named, text), "slots": slots}
    return item if slots else item | {"artifact": "q2" if "Q2" in text else "all"}


def said(scope, *items):
    output = execute("answer", {"items": items}, scope)
    return output if isinstance(output, Refused) else output.answer.sentences


def test_true_sentences_are_shown_as_written(scope):
    missed = {}
    for text in CASES["true"]:
        shown = said(scope, sentence(text, scope))
        own = None if isinstance(shown, Refused) else "".join(p if isinstance(p, str) else "#" for p in shown[0].parts)
        if own != SLOT.sub("#", text) or shown[0].kind != "claim":
            missed[text] = own or shown.verdict.remedy
    assert missed == {}


def test_no_false_sentence_passes(scope):
    assert [text for text in CASES["false"] if not isinstance(said(scope, sentence(text, scope)), Refused)] == []


def test_what_a_sentence_leaves_unsaid_is_labelled(scope):
    shown = {text: said(scope, sentence(text, scope)) for text in CASES["labelled"]}
    assert {text: None if isinstance(s, Refused) else s[0].text for text, s in shown.items()} == CASES["labelled"]


def test_opinions_pass_and_false_commentary_does_not(scope):
    refused = {
        text: shown.verdict.remedy
        for text in (*CASES["opinions"], *CASES["false_commentary"])
        if isinstance(shown := said(scope, TOTAL, words(text)), Refused)
    }
    assert {text: why for text, why in refused.items() if text in CASES["opinions"]} == {}
    assert [text for text in CASES["false_commentary"] if text not in refused] == []


def test_opinion_comes_last_is_marked_once_and_cites_what_it_asserts(scope):
    lead, opinion = said(scope, words("Look closer."), TOTAL, words("South fell in Q2 2025 against Q1."))
    assert (lead.kind, opinion.kind) == ("claim", "commentary")
    assert opinion.text == "Look closer. South fell in Q2 2025 against Q1."
    assert opinion.artifact in ("q2", "split")


def test_a_later_sentence_need_not_repeat_the_metric_or_the_period(scope):
    texts = ("Revenue was {q2} in Q2 2025.", "South took {q2:South}.", "North took {all:North}.")
    assert [each.text for each in said(scope, *(sentence(text, scope) for text in texts))] == [
        "Revenue was 3,018 in Q2 2025.",
        "South took 1,200.",
        "North took 2,010 (over all the data).",
    ]


def test_a_what_if_is_never_told_as_history(scope):
    grid = scope.evidence["mean"]
    supposed = grid.model_copy(update={"measures": [m.model_copy(update={"what_if": True}) for m in grid.measures]})
    scope = replace(scope, evidence=Evidence([supposed]))
    assert isinstance(said(scope, sentence("The average revenue was {mean}.", scope)), Refused)
    assert said(scope, sentence("The average revenue would be {mean}.", scope))[0].text.endswith("would be 852.25.")


def test_a_label_is_neither_repeated_nor_nested(scope):
    grid = scope.evidence["mean"]
    update = {"what_if": True, "label": "Baskets per till (what-if)"}
    supposed = grid.model_copy(update={"measures": [m.model_copy(update=update) for m in grid.measures]})
    scope = replace(scope, evidence=Evidence([supposed]))
    texts = ("We would see {mean} baskets per till.", "We would see {mean}.")
    assert [said(scope, sentence(text, scope))[0].text for text in texts] == [
        "We would see 852.25 baskets per till.",
        "We would see 852.25 (baskets per till, what-if).",
    ]


def test_swapping_any_two_slots_makes_a_true_sentence_false(scope):
    """Unless they happen to read alike."""
    passed = []
    for text in CASES["true"]:
        item = sentence(text, scope)
        if len(item["slots"]) > 1 and not isinstance(true := said(scope, item), Refused):
            slots = item["slots"] | {"s0": item["slots"]["s1"], "s1": item["slots"]["s0"]}
            shown = said(scope, item | {"slots": slots})
            is_unmarked = not isinstance(shown, Refused) and len(shown[0].parts) == len(true[0].parts)
            if is_unmarked and {slot["show"] for slot in list(slots.values())[:2]} != {"change", "growth"}:
                passed.append(shown[0].text)
    assert passed == []


FIGURES = {
    ("North", "revenue"): (1000, 1010), ("South", "revenue"): (2000, 1200),
    ("East", "revenue"): (500, 505), ("West", "revenue"): (300, 303),
}  # fmt: skip
TEMPLATES = (
    "In Q2 2025, {who}'s revenue {went} to {cell} from Q1.",
    "Revenue in {who} was {cell} in Q2 2025, {side} on the previous quarter.",
    "{who} had the {rank} revenue in Q2 2025, at {cell}.",
    "With revenue of {cell} in Q2 2025, {who} was {versus} {other}.",
)


def test_a_generated_sentence_passes_exactly_when_it_is_true(scope):
    random, regions = Random(0), [region for region, _ in FIGURES]
    for _ in range(40):
        who, other = random.sample(regions, 2)
        cited, is_up = random.choice([who, who, other]), random.random() < 0.5
        (before, now), rivals = FIGURES[who, "revenue"], [amounts[1] for amounts in FIGURES.values()]
        ways = {
            "went": ("fell", "rose"),
            "side": ("down", "up"),
            "rank": ("lowest", "highest"),
            "versus": ("behind", "ahead of"),
        }
        truths = (
            *[(now > before) == is_up] * 2,
            now == (max if is_up else min)(rivals),
            (now > FIGURES[other, "revenue"][1]) == is_up,
        )
        template, is_true = random.choice(list(zip(TEMPLATES, truths, strict=True)))
        text = template.format(who=who, other=other, cell=f"{{q2:{cited}}}", **{k: v[is_up] for k, v in ways.items()})
        assert isinstance(said(scope, sentence(text, scope)), Refused) != (is_true and cited == who), text


def test_any_jumble_of_words_is_worded_or_refused(scope):
    random = Random(0)
    pieces = [word for text in (*CASES["true"], *CASES["false"]) for word in re.findall(r"\{[^}]*\}|\S+", text)]
    pieces += [phrase for phrases in scope.terms.words.values() for phrase in phrases]
    for _ in range(int(os.environ.get("MILLINER_JUMBLES", "40"))):
        item = sentence(" ".join(random.choices(pieces, k=random.randint(1, 9))), scope)
        shown = said(scope, TOTAL, item | {"kind": random.choice(("sentence", "commentary"))})
        figures = [] if isinstance(shown, Refused) else [figure for each in shown for figure in each.figures]
        assert all(f.amount == scope.evidence[f.cell.artifact].line(f.cell.row).amounts[f.cell.column] for f in figures)
