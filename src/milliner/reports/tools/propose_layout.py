"""The propose_layout tool."""

from pydantic import Field

from milliner.evidence.packs import GAPS, Kpi, Pack, Tab
from milliner.frozen import Frozen
from milliner.registry.handlers import tool
from milliner.reports.arrangement import MODEL_TAB
from milliner.reports.specs import TabSpec
from milliner.reports.stages.progress import ReportScope
from milliner.reports.tools.compose_pack import sentences
from milliner.tools.outputs import Composed


class LayoutProposal(Frozen):
    tabs: tuple[TabSpec, ...] = Field(min_length=1, max_length=24)

    @property
    def prose(self) -> list[str]:
        said = (item.text for tab in self.tabs for item in tab.summary or () if item.is_prose)
        return [*(tab.title for tab in self.tabs), *said]


@tool
def propose_layout(arguments: LayoutProposal, scope: ReportScope) -> Composed:
    """Replace the whole layout: every tab, with its blocks in reading order. The first tab is a one-page summary.
    A block that no tab names is not shown. Gaps and the evidence appendix are always shown."""
    pack = scope.progress.pack
    laid_out = pack.model_copy(update={"tabs": tuple(_tab(spec, pack, scope) for spec in arguments.tabs)})
    return Composed(pack=laid_out, summary="\n".join(_outline(tab, laid_out) for tab in laid_out.tabs))


def _tab(spec: TabSpec, pack: Pack, scope: ReportScope) -> Tab:
    before = next((tab for tab in pack.tabs if tab.title == spec.title), None)
    kept = before.summary if before else ()
    return Tab(
        title=spec.title if before or scope.may_speak else MODEL_TAB,
        summary=kept if spec.summary is None else sentences(spec.summary, scope, brief=_is_a_statement(spec)),
        density=spec.density,
        blocks=tuple(dict.fromkeys(spec.blocks)),
    )


def _is_a_statement(spec: TabSpec) -> bool:
    """Its first sentence is enough above the statement itself."""
    return all(item.kind == "statement" for item in spec.summary or ())


def _outline(tab: Tab, pack: Pack) -> str:
    blocks = (pack.blocks[name] for name in tab.blocks if name != GAPS)
    named = (f"{b.id} ({type(b).__name__}: {b.label if isinstance(b, Kpi) else b.title})" for b in blocks)
    return f"Tab {tab.title}: {', '.join(named)}"
