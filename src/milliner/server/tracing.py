"""OpenTelemetry spans for a run, its stages and its tools. They hold the platform's own names and counts only."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from time import time_ns

from opentelemetry import trace
from opentelemetry.trace import Span, StatusCode

from milliner.agent.events import Failed
from milliner.agent.loop import Watcher
from milliner.agent.state import Run, Step
from milliner.registry.handlers import TOOLS
from milliner.tools.outputs import Refused

ENDPOINTS = ("OTEL_EXPORTER_OTLP_ENDPOINT", "OTEL_EXPORTER_OTLP_TRACES_ENDPOINT")


def export_spans() -> None:
    """Only if the operator has said where to."""
    if not any(map(os.environ.get, ENDPOINTS)):
        return
    from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
    from opentelemetry.sdk.resources import Resource
    from opentelemetry.sdk.trace import TracerProvider
    from opentelemetry.sdk.trace.export import BatchSpanProcessor

    provider = TracerProvider(resource=Resource.create({"service.name": os.getenv("OTEL_SERVICE_NAME", "milliner")}))
    provider.add_span_processor(BatchSpanProcessor(OTLPSpanExporter()))
    trace.set_tracer_provider(provider)


@contextmanager
def traced(tenant: str, run: Run) -> Iterator[Watcher]:
    """One stint of work, from its start or a reply to its end or a pause. No exception's message is recorded."""
    spans = _Spans(tenant, run)
    try:
        with trace.use_span(spans.whole, record_exception=False, set_status_on_exception=False):
            yield spans.see
    finally:
        spans.close()


class _Spans:
    def __init__(self, tenant: str, run: Run) -> None:
        about = {"milliner.tenant": tenant, "milliner.run": run.id, "milliner.outcome": run.admitted.outcome}
        self._tracer, self._run, self._since = trace.get_tracer("milliner"), run, time_ns()
        self.whole = self._tracer.start_span("run", attributes=about, start_time=self._since)
        self._stage: tuple[str, Span] | None = None

    def see(self, run: Run) -> None:
        """Each event ends the work that began with the one before it."""
        now, step, before = time_ns(), run.last, self._run
        if step and len(run.steps) > len(before.steps):
            self._record("decide", step, _decision(step), now)
        elif step and step.output and before.pending:
            self._record(f"tool {_tool(step)}", step, _result(step), now)
        self._run, self._since = run, now

    def close(self) -> None:
        if self._stage:
            self._stage[1].end()
        self.whole.set_attribute("milliner.status", status := self._run.status)
        if isinstance(self._run.ending, Failed) or status == "running":
            self.whole.set_status(StatusCode.ERROR)
        self.whole.end()

    def _record(self, name: str, step: Step, attributes: dict[str, str | int], now: int) -> None:
        stage = str(step.decided.stage)
        if self._stage is None or self._stage[0] != stage:
            if self._stage:
                self._stage[1].end(self._since)
            self._stage = stage, self._start(f"stage {stage}", self.whole)
        span = self._start(name, self._stage[1])
        span.set_attributes(attributes)
        span.end(now)

    def _start(self, name: str, parent: Span) -> Span:
        return self._tracer.start_span(name, trace.set_span_in_context(parent), start_time=self._since)


def _tool(step: Step) -> str:
    """A model may put anything in a tool's name."""
    return step.action.tool if step.action and step.action.tool in TOOLS else "unknown"


def _decision(step: Step) -> dict[str, str | int]:
    decided, usage = step.decided, step.decided.decision.usage
    if not step.by_model:
        return {"milliner.actor": decided.actor}
    tokens = {"gen_ai.usage.input_tokens": usage.input_tokens, "gen_ai.usage.output_tokens": usage.output_tokens}
    return {"milliner.actor": decided.actor, "gen_ai.request.model": decided.decision.reasoner, **tokens}


def _result(step: Step) -> dict[str, str | int]:
    if isinstance(step.output, Refused):
        return {"milliner.result": "refused", "milliner.rule": step.output.verdict.rule or ""}
    return {"milliner.result": step.output.kind if step.output else ""}
