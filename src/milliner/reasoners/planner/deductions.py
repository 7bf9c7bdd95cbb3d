"""Figures "net of" or "including" something, which they may be already."""

from milliner.notes import basis
from milliner.reasoners.planner.context import Context, Unclear
from milliner.reasoners.planner.terms import Found, Rule, Term, tagged
from milliner.reasoners.planner.tokens import phrase_of
from milliner.semantic.formulas import names_in, parse_formula


def _with_or_without_tax(found: Found, context: Context) -> list[Term] | None:
    figure, tax = found["figure"], found["other"]
    if _words_of(tax).isdisjoint(context.language.taxes):
        return None
    if "profit" in ((figure.metric and figure.metric.concept) or "") and not found["word"].has("net_of"):
        raise Unclear(f'A profit "{found["word"].text}" tax can be read both ways. Say "plus" or "minus".')
    is_wanted = found["word"].has("inclusive")
    if _includes(figure, tax, context) == is_wanted:
        verb = "include" if is_wanted else "leave out"
        context.assumptions.append(
            basis("reading", f'The column "{_label(figure)}" is taken to {verb} {_label(tax)} already.')
        )
        return [figure, *found.all("rest")]
    return [figure, found["word"].becomes("plus" if is_wanted else "minus"), tax, *found.all("rest")]


def _includes(figure: Term, tax: Term, context: Context) -> bool:
    """By its header, or else the user's word."""
    language, words = context.language, _words_of(figure)
    is_net, is_gross = bool(words & set(language.net)), bool(words & set(language.gross))
    is_about_tax = words & set(language.taxes) or words <= {*language.net, *language.gross, *language.amounts}
    if is_net != is_gross and is_about_tax:
        return is_gross
    return context.choose(f"Is {_label(figure)} in the data already net of {_label(tax)}?", ("Yes", "No")) == "No"


def _already_deducted(found: Found, context: Context) -> list[Term] | None:
    """Revenue that is worked out from a discount is net of it."""
    figure, other = found["figure"].metric, found["other"].metric
    if figure is None or other is None or figure is other:
        return None
    parts = set(names_in(parse_formula(figure.formula)))
    if "-" not in figure.formula or not (other.name in parts or parts >= set(names_in(parse_formula(other.formula)))):
        return None
    context.assumptions.append(basis("reading", f"{figure.label} is net of {found['other'].text} already."))
    return [found["figure"], *found.all("rest")]


def _rate_as_amount(found: Found, _: Context) -> None:
    metric = found["figure"].metric
    if metric and metric.concept == "discount_rate":
        message = "The data holds the discount as a rate, and not as an amount. Is the average rate wanted?"
        raise Unclear(message, [f"average {found['figure'].text}"], found.text)


def _as_an_adjective(found: Found, context: Context) -> list[Term] | None:
    """Beside a column headed Gross, "gross sales" is that column, and "gross profit" is not two figures."""
    word, figure = found["word"], found["figure"]
    if word.text.casefold() not in (*context.language.net, *context.language.gross):
        return None
    is_its_total = figure.table == word.table and figure.metric and figure.metric.concept in ("revenue", "spend")
    if is_its_total and not tagged(found.after[:1], "minus"):
        return [word]
    raise Unclear(f'"{word.text}" is a column here, and the data has no such figure. {context.session()}')


def _label(figure: Term) -> str:
    return figure.field.label if figure.field else figure.metric.label if figure.metric else figure.text


def _words_of(figure: Term) -> set[str]:
    return set(phrase_of(_label(figure)))


_FIGURE = "figure:(figure) rest:((condition|period|in|of)*) comma?"
DEDUCTIONS: tuple[Rule[Context], ...] = (
    Rule("word:(figure) figure:(figure)", _as_an_adjective),
    Rule(f"{_FIGURE} word:(net_of|exclusive|inclusive) other:(figure)", _with_or_without_tax),
    Rule(f"{_FIGURE} net_of other:(figure)", _already_deducted),
    Rule("much figure:(figure)", _rate_as_amount),
)
