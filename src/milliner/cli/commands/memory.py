"""feedback, memory and lessons."""

from datetime import UTC, datetime
from typing import Annotated, Literal

import typer

from milliner.cli import options as o
from milliner.errors import InvalidInput
from milliner.memory import teaching
from milliner.memory.erasure import forget as forget_memory
from milliner.memory.lessons import Lesson, all_lessons, lessons_for
from milliner.registry.registry import Registry
from milliner.runs import erasure
from milliner.runs.feedback import give_feedback
from milliner.runs.requests import DEFAULT_USER
from milliner.store.home import DEFAULT_TENANT, open_tenant
from milliner.store.tenancy import Tenant

app = typer.Typer()
memory = typer.Typer(help="See what is remembered, and erase it.")
lessons = typer.Typer(help="Review what has been learned.")
app.add_typer(memory, name="memory")
app.add_typer(lessons, name="lessons")
AnyUser = Annotated[str | None, typer.Option("--user", metavar="NAME")]
LessonId = Annotated[str, typer.Argument(metavar="LESSON")]


@app.command()
def feedback(
    run_id: o.RunId,
    opinion: Literal["accept", "reject", "correct"],
    text: Annotated[str, typer.Argument(help='For a correction, such as "GSV means revenue".')] = "",
    user: Annotated[str | None, typer.Option(metavar="NAME", help="By default, whoever asked.")] = None,
    tenant: o.TenantName = DEFAULT_TENANT,
) -> None:
    """Accept, reject or correct one run. It changes what is remembered for that user alone."""
    from milliner.cli.output.console import say

    with open_tenant(tenant) as opened:
        say(*give_feedback(opened, run_id, opinion, text, user))


@memory.command("show")
def show_memory(user: o.User = DEFAULT_USER, thread: o.Thread = None, tenant: o.TenantName = DEFAULT_TENANT) -> None:
    """Each layer of memory, as it stands for one user."""
    from milliner.cli.output.memories import show_layers

    with open_tenant(tenant) as opened:
        show_layers(opened, user, thread)


@memory.command()
def forget(
    memory_id: Annotated[str | None, typer.Argument(metavar="[ID]", help="One memory of the user's.")] = None,
    user: Annotated[str | None, typer.Option(metavar="NAME", help="With no ID: the user, with all their runs.")] = None,
    run: Annotated[str | None, typer.Option("--run", metavar="RUN", help="One run.")] = None,
    expired: Annotated[bool, typer.Option("--expired", help="The runs older than retention_days.")] = False,
    tenant: o.TenantName = DEFAULT_TENANT,
) -> None:
    """Erase for good, along with whatever was derived."""
    if sum(map(bool, (memory_id or user, run, expired))) != 1:
        raise InvalidInput("Name one thing to forget: an ID, --user, --run or --expired.")
    with open_tenant(tenant) as opened:
        if memory_id:
            forget_memory(opened, user or DEFAULT_USER, memory_id)
        elif run:
            print(f"Runs erased: {erasure.erase_runs(opened, [run])}.")
        else:
            print(f"Runs erased: {erasure.erase_user(opened, user) if user else _erase_expired(opened)}.")
    print("Forgotten.")


def _erase_expired(tenant: Tenant) -> int:
    days = Registry(tenant).current()[0].organisation.retention_days
    if days is None:
        raise InvalidInput("Set retention_days in the overlay's organisation.yaml, and sync it.")
    return erasure.erase_older(tenant, days, datetime.now(UTC))


@lessons.command("list")
def list_lessons(user: AnyUser = None, tenant: o.TenantName = DEFAULT_TENANT) -> None:
    """Every lesson, or those that could reach one user."""
    from milliner.cli.output.console import say
    from milliner.cli.output.memories import lesson_table

    with open_tenant(tenant) as opened:
        say(lesson_table(list(lessons_for(opened, user)) if user else all_lessons(opened)))


@lessons.command("show")
def show_lesson(
    lesson_id: LessonId,
    cases: o.Suite = None,
    model: o.Model = None,
    tool_calls: o.ToolCalls = True,
    tenant: o.TenantName = DEFAULT_TENANT,
) -> None:
    """A lesson, and what it would do to past runs and known answers if it reached everyone."""
    from milliner.cli.output.console import say
    from milliner.cli.output.memories import lesson_table
    from milliner.learning.diffs import visible
    from milliner.learning.dry_run import DryRun

    with open_tenant(tenant) as opened:
        lesson = _named(opened, lesson_id, None)[0]
        say(lesson_table([lesson]), "")
        say(*map(visible, DryRun(opened, cases, model, tool_calls).of_lesson(lesson)))


@lessons.command()
def disable(lesson_id: LessonId, user: AnyUser = None, tenant: o.TenantName = DEFAULT_TENANT) -> None:
    """Turn a lesson off: for everyone who has it, or for one user."""
    with open_tenant(tenant) as opened:
        for lesson in _named(opened, lesson_id, user):
            teaching.disable(opened, lesson, user)
    print(f"Lesson {lesson_id} is off.")


@lessons.command()
def approve(
    lesson_id: LessonId,
    by: Annotated[str, typer.Option(metavar="NAME", help="The person who approves it.")],
    scope: Literal["workspace", "platform"] = "workspace",
    tenant: o.TenantName = DEFAULT_TENANT,
) -> None:
    """Let a lesson reach every user. A meaning applies at once, and advice starts on canary."""
    with open_tenant(tenant) as opened:
        shared = teaching.approve(opened, _named(opened, lesson_id, None)[0], by, scope, datetime.now(UTC))
    print(f"Lesson {shared.id} is {shared.status} for the {scope}: {shared.reason}.")


def _named(tenant: Tenant, lesson_id: str, user: str | None) -> list[Lesson]:
    found = [
        lesson for lesson in (lessons_for(tenant, user) if user else all_lessons(tenant)) if lesson.id == lesson_id
    ]
    if not found:
        raise InvalidInput(f"There is no lesson {lesson_id!r}. List them with: milliner lessons list")
    return found
