"""The compose_pack tool."""

from collections.abc import Iterable, Iterator, Sequence

from pydantic import Field

from milliner.evidence.claims import Item
from milliner.evidence.collection import Unfounded
from milliner.evidence.packs import GAPS, Block, Finding, Kpi, Pack, PackTable
from milliner.evidence.sentences import Sentence
from milliner.frozen import Frozen
from milliner.registry.handlers import tool
from milliner.reports.blocks import kpi_of, takeaway_of
from milliner.reports.specs import FindingSpec, KpiSpec, TableSpec
from milliner.reports.stages.progress import ReportScope
from milliner.reports.tables import table_from
from milliner.tools.answer import worded
from milliner.tools.outputs import Composed

FIELDS = {"kpis": Kpi, "findings": Finding, "tables": PackTable}


class PackContents(Frozen):
    kpis: tuple[KpiSpec, ...] = Field((), max_length=12)
    findings: tuple[FindingSpec, ...] = Field((), max_length=40)
    tables: tuple[TableSpec, ...] = Field((), max_length=40)

    @property
    def prose(self) -> list[str]:
        said = (item.text for finding in self.findings for item in finding.items if item.is_prose)
        return [*(finding.title for finding in self.findings), *(table.title for table in self.tables), *said]


@tool
def compose_pack(arguments: PackContents, scope: ReportScope) -> Composed:
    """Add to the report; what it holds already stays. A finding's items are a `sentence` of your own with slots, claims
    that the platform words (level, change, share, rank, driver, quotation), or commentary."""
    pack = scope.progress.pack
    made = list(_blocks(arguments, pack, scope))
    blocks = pack.blocks
    for block in made:
        if block.id == GAPS or type(blocks.setdefault(block.id, block)) is not type(block):
            raise Unfounded(f"The id {block.id} belongs to another kind of block.")
        blocks[block.id] = block
    held = {name: tuple(b for b in blocks.values() if isinstance(b, kind)) for name, kind in FIELDS.items()}
    return Composed(pack=pack.model_copy(update=held), summary="\n".join(_outline(made)))


def sentences(items: Sequence[Item], scope: ReportScope, *, brief: bool = False) -> tuple[Sentence, ...]:
    return worded(items, scope, rounded=True, brief=brief)


def _blocks(contents: PackContents, pack: Pack, scope: ReportScope) -> Iterator[Block]:
    yield from (kpi_of(spec, scope.evidence, scope.progress.spec) for spec in contents.kpis)
    yield from (_finding(spec, pack.blocks.get(spec.id), scope) for spec in contents.findings)
    for spec in contents.tables:
        titled = spec if scope.may_speak else spec.model_copy(update={"title": ""})
        table = table_from(titled, scope.evidence, captioned=scope.by_model)
        extras = {"exact": spec.exact, "detail": spec.detail, "takeaway": takeaway_of(spec.takeaway, scope.evidence)}
        extras |= {"is_statement": table.is_statement or spec.as_statement}
        yield table if scope.by_model else table.model_copy(update=extras)


def _finding(spec: FindingSpec, held: Block | None, scope: ReportScope) -> Finding:
    before = held if isinstance(held, Finding) else Finding(id=spec.id, sentences=())
    said = (*(() if spec.replace else before.sentences), *sentences(spec.items, scope, brief=spec.brief))
    title = spec.title if spec.title and scope.may_speak else before.title
    return Finding(id=spec.id, title=title, sentences=tuple(dict.fromkeys(said)))


def _outline(blocks: Iterable[Block]) -> Iterator[str]:
    for block in blocks:
        yield f"{type(block).__name__} {block.id}: {block.label if isinstance(block, Kpi) else block.title}"
        if isinstance(block, Finding):
            yield from (f"- {sentence.text} [{sentence.artifact or 'commentary'}]" for sentence in block.sentences)
