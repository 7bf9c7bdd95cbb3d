from decimal import Decimal

import pytest

from milliner.semantic.formulas import FormulaError, FunctionCall, Identifier, NumberLiteral, names_in, parse_formula


def test_a_formula_becomes_a_tree():
    discounted = FunctionCall("-", (NumberLiteral(Decimal(1)), Identifier("折扣")))
    assert parse_formula("SUM(lines.price * (1 - 折扣))") == FunctionCall(
        "sum", (FunctionCall("*", (Identifier("lines.price"), discounted)),)
    )


@pytest.mark.parametrize("text", ["a - (b - c)", "-(a + b) / c", "distinct(t.a, u)", "cumulative(a * 0.5, 30)"])
def test_a_formula_prints_as_text_that_means_the_same(text):
    assert parse_formula(str(parse_formula(text))) == parse_formula(text)


def test_names_come_in_order():
    assert names_in(parse_formula("a / sum(t.b * 2)")) == ["a", "t.b"]


@pytest.mark.parametrize(
    "text",
    ["", "a b", "select 1; --", "'text'", "a ** b", "a.b.c", "a[0]", "open(a)", "sum()", "avg(a, b)", "sum(x=a)",
     "True", "1e999", "a if b else c", "a\0", "a + " * 300 + "a", "-" * 900 + "a", "(" * 400 + "a" + ")" * 400],
    ids=lambda text: repr(text[:16]),
)  # fmt: skip
def test_anything_but_names_arithmetic_and_known_functions_is_refused(text):
    with pytest.raises(FormulaError):
        parse_formula(text)
