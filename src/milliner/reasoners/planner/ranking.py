"""Marks what the answer is broken down by, and how it is sorted and cut."""

from dataclasses import replace
from typing import cast, get_args

from milliner.evidence.bridges.candidates import name_for
from milliner.reasoners.planner.amounts import aggregate, count_of, metric_term
from milliner.reasoners.planner.context import Context, Unclear
from milliner.reasoners.planner.recency import date_to_rank
from milliner.reasoners.planner.terms import Amount, Found, Rule, Term, field_term, search, table_term, tagged
from milliner.semantic.catalog import Field, Role
from milliner.sources.tables import Grain

_SUPERLATIVE = "before:((?!period) number)? word:(high|low|latest|earliest) after:((?!period) number)?"
_SETTING = "(in|of|condition|period)*"
_MORE_NOUNS = "((and|comma|by|per)+ (?!ranked_noun) noun(?!amount))*"
_WAY = "(ascending|descending)"


def _group(found: Found, _: Context) -> list[Term]:
    kind = "each" if found["mark"].has("each") else "by"
    return [term.also("group", f"group_{kind}") for term in tagged(found.all("nouns"), "noun")]


def _by_measure(found: Found, _: Context) -> list[Term] | None:
    """ "Sales by discount" groups by the values of a measure."""
    figure = found["figure"]
    if tagged(found.before + found.after, "rank", "high", "low") or not tagged(found.before, "amount"):
        return None
    if figure.field is None:
        raise Unclear(f'"{figure.text}" is worked out over many rows, so I cannot break a figure down by it.')
    return [figure.becomes("noun", "field", "group", "group_by", amount=None, metric=None)]


def _asked(found: Found, _: Context) -> list[Term]:
    return [*found.all("number"), found["noun"].also("asked")]


def _periodic_superlative(found: Found, _: Context) -> list[Term]:
    """ "The highest daily revenue" is the day with the highest revenue."""
    return [found["periodic"].becomes("noun", "unit"), found["word"]]


def _rank(word: Term, key: Term | None, number: Term | None) -> Term:
    """A rank term carries its key's amount or field, if the question has named one yet."""
    direction = "descending" if word.has("high", "latest") else "ascending"
    rank = (key or word).becomes("rank", direction, text=word.text, number=number.number if number else None)
    kept = key.tags & {"aggregate", "tally", "movement", "time"} if key else set()
    return rank.also(*kept, *word.tags & {"ranked"})


def _key_of(term: Term, word: Term, context: Context) -> Term:
    """ "The most payments" counts them, and "the highest payment" is its amount."""
    measures = context.measures(term.table) if term.entity and term.has("noun") else []
    if len(measures) == 1 and not word.has("numerous") and not term.has("plural"):
        return metric_term(measures[0], context)
    is_counted = term.has("noun") and (not term.has("orderable") or (word.has("numerous") and term.has("plural")))
    return count_of(term, context) if is_counted else term


def _sort(found: Found, context: Context) -> list[Term] | None:
    terms = found.all("keys")
    if found["sort"].has("trade") and tagged(terms, "entity"):
        return None
    sorts = []
    while part := search("word:(high|low)? key:(amount|noun) first? (in|comma)? way:(ascending|descending)?", terms):
        key, terms = part["key"], part.after
        if key.has("noun") and found["sort"].has("league") and tagged(found.before, "amount"):
            return [key.also("group", "group_by"), Term(found.text, frozenset({"sorting", "descending"}))]
        if key.has("noun") and key.has("plural") and (key.entity or key.metric):
            key = count_of(key, context)
        way = part.get("way") or part.get("word") or found.get("way")
        is_descending = way.has("descending", "high") if way else key.has("amount") and _ranks(found, key)
        sorts.append(key.becomes("sorting", "descending" if is_descending else "ascending", *key.tags & {"aggregate"}))
    return sorts


def _ranks(found: Found, key: Term) -> bool:
    return key.has("tally") or bool(key.amount and key.amount.additive) or found["sort"].has("league")


def _sort_things(found: Found, _: Context) -> list[Term]:
    """ "Rank regions by profit" is "regions ranked by profit"."""
    return [*found.all("things"), found["sort"]]


def _direction_alone(found: Found, _: Context) -> list[Term]:
    way = found["way"]
    return [way.also("sorting")]


def _most_common(found: Found, context: Context) -> list[Term]:
    noun = found["noun"]
    others = [term.table for term in tagged(found.before + found.after, "entity") if term.table != noun.table]
    table = next((other for other in others if noun.table in context.lookups(other)), None)
    table = table or (_only_referrer(noun, context) if noun.entity else noun.table)
    rows = Term(noun.text, frozenset({"aggregate", "tally"}), table=table, amount=Amount(f"count({table})", table))
    return [noun.also("ranked_noun"), _rank(found["word"], rows, found.get("before") or found.get("after"))]


def _only_referrer(noun: Term, context: Context) -> str:
    entities = context.catalog.entities
    options = {entity.label: name for name, entity in entities.items() if context.lookups(name).get(noun.table) == 1}
    if len(options) == 1:
        return next(iter(options.values()))
    return options[context.choose(f'Among which rows is "{noun.text}" to be counted?', options)]


def _subject(before: list[Term]) -> Term | None:
    """The noun that a later superlative ranks."""
    nouns = [term for term in tagged(before, "noun") if not term.has("group")]
    return next(iter(tagged(nouns, "asked") or tagged(nouns, "entity") or nouns), None)


def _superlative_first(found: Found, context: Context) -> list[Term] | None:
    """ "Top 5 customers", "the cheapest product"."""
    word, noun, key = found["word"], found["noun"], found.get("key")
    is_one = bool(noun.entity or noun.metric) and not noun.has("plural") and word.has("high", "low")
    is_counted = word.has("numerous") or (_subject(found.before) and found.follows("with") and not is_one)
    is_extreme = noun.has("orderable") and not noun.metric and not word.has("ranked")
    if key is None and (is_counted or is_extreme):
        return None
    if word.has("latest", "earliest") and key is None:
        key = date_to_rank(noun, found, context)
    return [noun.also("ranked_noun"), _rank(word, key, found.get("before") or found.get("after")).also("adjective")]


def _superlative_later(found: Found, context: Context) -> list[Term] | None:
    """ "The region with the highest sales" ranks; "the highest price", with nothing to rank, is a maximum."""
    word, key = found["word"], found.get("key")
    number = found.get("before") or found.get("after")
    if key and word.has("latest", "earliest") and not key.has("time", "years") and _subject(found.before):
        key = date_to_rank(key, found, context)
    elif key:
        key = _key_of(key, word, context)
    is_listed = found.follows("and", "comma") and not tagged(found.before, "ranked_noun")
    if (subject := _subject(found.before)) and not is_listed:
        is_by_date = key is None and word.has("latest", "earliest")
        return [_rank(word, date_to_rank(subject, found, context) if is_by_date else key, number)]
    if key is None and number and tagged(found.before, "group_by"):
        return [_rank(word, key, number).also("of_groups")]
    if key is None or tagged(found.before, "who", "when"):
        return None
    is_total = key.has("aggregate") or bool(key.amount and (key.amount.additive or not key.amount.column))
    if tagged(found.after, "group_by") and (number or (is_total and not word.has("extreme"))):
        return [_rank(word, key, number).also("of_groups")]
    if (line := _line_of(key, context)) and not word.has("extreme"):
        return [field_term(line, "ranked_noun"), _rank(word, key, number)]
    if key.has("movement"):
        return [_chosen_subject(context), _rank(word, key, number)]
    if number or word.has("ranked"):
        return [table_term(context.catalog.entities[key.table]).also("ranked_noun"), _rank(word, key, number)]
    return [aggregate("max" if word.has("high", "latest") else "min", key)]


def _line_of(key: Term, context: Context) -> Field | None:
    """ "The biggest expense" in a report or a ledger is one of its lines or accounts."""
    books = context.catalog.books
    line = (
        f"{key.table}.account"
        if books and f"{key.table}.net" in context.catalog.fields
        else context.catalog.entities[key.table].line
    )
    if not (line and key.metric and key.metric.filters):
        return None
    return name_for(context.target(context.catalog.fields[line]), context.catalog)


def _chosen_subject(context: Context) -> Term:
    """ "The biggest movers" does not say among what."""
    fields = (field for table in context.lookups(context.home) for field in context.catalog.fields_of(table))
    options = {context.describe(field): field for field in fields if field.role in (Role.NAME, Role.CATEGORY)}
    field = options[context.choose("What should I rank?", options)]
    return field_term(field, "ranked_noun", "plural")


def _who(found: Found, context: Context) -> list[Term] | None:
    """ "Who spent the most" is about the people or firms that the data names, if it names only one kind."""
    parties = {word for kind in context.language.kinds.values() for word in kind} | set(context.language.buyers)
    fields = (field for table in context.lookups(context.home) for field in context.catalog.fields_of(table))
    named = [f for f in fields if f.role in (Role.NAME, Role.CATEGORY) and f.short.removesuffix("_name") in parties]
    options = {context.describe(field): field for field in named}
    if not options:
        return None
    label = context.choose("Whom should I name?", options) if len(options) > 1 else next(iter(options))
    return [field_term(options[label], "asked")]


def _when_extreme(found: Found, context: Context) -> list[Term]:
    grain = context.choose("By which period?", get_args(Grain))
    return [Term(grain, frozenset({"noun", "unit", "asked"}), grain=cast(Grain, grain)), found["word"], found["figure"]]


def _number_before_noun(found: Found, _: Context) -> list[Term] | None:
    """ "The 3 products with the highest price"."""
    number, *middle, rank = found.all()
    if number.has("period") or rank.number is not None:
        return None
    return [*middle, replace(rank, number=number.number)]


def _one_ranking(found: Found, _: Context) -> list[Term] | None:
    """ "Top 5 customers by revenue", "top 5 customers with the most orders"."""
    first, *middle, second = found.all()
    if first.amount or first.field or (second.has("rank") and second.number is not None):
        return None
    way = second if second.has("rank") else first
    tags = (
        (second.tags & {"aggregate", "tally", "movement"})
        | (way.tags & {"ascending", "descending"})
        | (first.tags & {"ranked", "adjective"})
    )
    return [*middle, second.becomes("rank", *tags, number=first.number)]


def _ranked_by_count(found: Found, context: Context) -> list[Term] | None:
    """In "top customers by orders", the orders are counted."""
    *start, noun = found.all()
    return [*start, count_of(noun, context)] if noun.has("plural") and not found["rank"].amount else None


def _mark_subject(found: Found, _: Context) -> list[Term] | None:
    terms = found.all()
    if tagged(terms, "ranked_noun"):
        return None
    subject = next(iter(tagged(terms, "group_by")), None) if tagged(terms, "of_groups") else _subject(terms)
    return [term.also("ranked_noun") if term is subject else term for term in terms]


GROUPING: tuple[Rule[Context], ...] = (
    Rule(f"sort:(sort) things:(noun ({_SETTING} noun)* {_SETTING}) (?=by|in? {_WAY})", _sort_things),
    Rule(f"sort (?=in? {_WAY} (of|by))", lambda _found, _: []),
    Rule(
        f"way:({_WAY})? sort:(sort) first? (by|with|in|of)* keys:((high|low)? (amount|noun) first? "
        f"((in|comma)? {_WAY})? ((and|comma|by)+ (amount|noun) (in? {_WAY})?)*)",
        _sort,
    ),
    Rule(f"sort:(way:({_WAY})) (of|by) keys:(amount|noun)", _sort),
    Rule(f"sort? in? way:({_WAY})", _direction_alone),
    Rule("(time|years) (latest|earliest)", lambda found, _: found.all()[::-1]),
    Rule("ranked number (high|low)", lambda found, _: found.all()[1:]),
    Rule("in? each (?=comma|$)", lambda found, _: [] if tagged(found.before, "field") else None),
    Rule("numerous of (?=noun)", lambda found, _: found.all()[:1]),
    Rule("^(?!.* noun) who", _who),
    Rule("^when figure:(amount) word:(high|low)", _when_extreme),
    Rule("word:(high|low) periodic:(periodic)", _periodic_superlative),
    Rule("which number:(number)? noun:(noun)", _asked),
    Rule(f"{_SUPERLATIVE} common noun:(noun)", _most_common),
    Rule("noun:(noun) (with|link|trade)* word:(high|low) common", _most_common),
    Rule(f"{_SUPERLATIVE} key:(amount|time|years)? noun:(noun)", _superlative_first),
    Rule(f"rank:(rank) {_SETTING} by noun", _ranked_by_count),
    Rule(f"mark:(by|each|per|in(?=distinct)) distinct? nouns:(noun {_MORE_NOUNS})", _group),
    Rule("by figure:(figure)", _by_measure),
    Rule(f"rank {_SETTING} by amount", _one_ranking),
    Rule(f"{_SUPERLATIVE} distinct? key:(amount|noun)?", _superlative_later),
    Rule("rank (in|of|condition|period|by|with|link|trade|who|which)* rank", _one_ranking),
    Rule("number noun .*? rank", _number_before_noun),
    Rule("^(?=.* (rank|having)) .+", _mark_subject),
)
