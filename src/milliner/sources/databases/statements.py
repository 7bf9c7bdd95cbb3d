"""The last look at a statement before it goes to a server."""

from collections.abc import Mapping

from sqlglot import tokenize
from sqlglot.errors import TokenError
from sqlglot.tokenizer_core import Token, TokenType

from milliner.errors import MillinerError
from milliner.sources.tables import Dialect

Path = tuple[str, ...]

OPENINGS = (TokenType.SELECT, TokenType.WITH, TokenType.L_PAREN)
# A read-only transaction does not stop MySQL's SELECT INTO OUTFILE, even from inside a /*! comment */.
FORBIDDEN = (TokenType.SEMICOLON, TokenType.INTO, TokenType.HINT)
BEFORE_TABLE = (TokenType.FROM, TokenType.JOIN)


def prepare(sql: str, dialect: Dialect, stand_ins: Mapping[Path, str]) -> str:
    """One SELECT, in which each table that has a stand-in is read through it. Rule: sources-are-read-only."""
    tokens = _only_select(sql, dialect)
    pieces, position = [], 0
    for before, schema, dot, table, after in zip(*(tokens[n:] for n in range(4)), [*tokens[4:], None], strict=False):
        stand_in = stand_ins.get((schema.text, table.text))
        if stand_in and before.token_type in BEFORE_TABLE and dot.token_type is TokenType.DOT:
            is_aliased = after and after.token_type in (TokenType.ALIAS, TokenType.IDENTIFIER, TokenType.VAR)
            alias = "" if is_aliased else f" AS {sql[table.start : table.end + 1]}"
            pieces += [sql[position : schema.start], f"({stand_in}){alias}"]
            position = table.end + 1
    return "".join(pieces) + sql[position:]


def _only_select(sql: str, dialect: Dialect) -> list[Token]:
    try:
        tokens = tokenize(sql, dialect)
    except TokenError:
        tokens = []
    if (
        not tokens
        or tokens[0].token_type not in OPENINGS
        or any(t.token_type in FORBIDDEN or t.comments for t in tokens)
    ):
        raise MillinerError("Sources are read-only: only a single SELECT may run.")
    return tokens
