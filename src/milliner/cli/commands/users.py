"""admin token, tokens, revoke, user, users, remove-user, issuer and policy. None of them loads the web server."""

import os
import sys
from datetime import timedelta
from pathlib import Path
from typing import Annotated, Literal

import typer

from milliner.cli import options as o
from milliner.errors import InvalidInput, require
from milliner.store.home import DEFAULT_TENANT, open_tenant

app = typer.Typer()
policy = typer.Typer(help="Who may do what, and see which data.")
app.add_typer(policy, name="policy")

UserName = Annotated[str, typer.Option("--user", metavar="NAME")]
Role = Annotated[
    Literal["viewer", "analyst", "reviewer", "admin"] | None, typer.Option(help="A new user is an analyst by default.")
]
Groups = Annotated[list[str] | None, typer.Option("--group", metavar="NAME", help="Repeatable. Replaces the user's.")]


@app.command()
def token(
    user: UserName,
    role: Role = None,
    groups: Groups = None,
    days: Annotated[int | None, typer.Option(min=1, max=36500, help="By default it lasts until revoked.")] = None,
    tenant: o.TenantName = DEFAULT_TENANT,
) -> None:
    """Print a new token, which is shown only this once. A new user or tenant is created."""
    from milliner.server.auth.tokens import open_tokens
    from milliner.server.auth.users import Users

    with open_tenant(tenant) as opened, open_tokens() as tokens:
        Users(opened).enrol(user, role, groups)
        print(tokens.issue(opened, user, timedelta(days) if days else None))


@app.command("tokens")
def list_tokens(tenant: o.TenantName = DEFAULT_TENANT) -> None:
    """List a tenant's tokens, by id."""
    from milliner.cli.output.console import say, table
    from milliner.server.auth.tokens import open_tokens

    with open_tokens() as tokens:
        rows = [[t.id, t.user, t.issued.date(), t.expires.date() if t.expires else "never"] for t in tokens.of(tenant)]
    say(table(["Token", "User", "Issued", "Expires"], rows) if rows else f"{tenant} has no tokens.")


@app.command()
def revoke(token_id: Annotated[str, typer.Argument(metavar="ID")], tenant: o.TenantName = DEFAULT_TENANT) -> None:
    """End a token, and any browser session that it opened."""
    from milliner.server.auth.tokens import open_tokens

    with open_tokens() as tokens:
        if not tokens.revoke(tenant, token_id=token_id):
            raise InvalidInput(f"{tenant} has no token of that id. List them with: milliner admin tokens")
    print(f"Revoked {token_id}.")


@app.command("user")
def set_user(user: UserName, role: Role = None, groups: Groups = None, tenant: o.TenantName = DEFAULT_TENANT) -> None:
    """Add a user, or change their role or groups."""
    from milliner.server.auth.users import Users

    with open_tenant(tenant) as opened:
        enrolled = Users(opened).enrol(user, role, groups)
    print(f"{user} in {tenant}: role {enrolled.role or 'none'}, groups {', '.join(enrolled.groups) or 'none'}.")


@app.command("users")
def list_users(tenant: o.TenantName = DEFAULT_TENANT) -> None:
    """List a tenant's users."""
    from milliner.cli.output.console import say, table
    from milliner.server.auth.users import Users

    with open_tenant(tenant) as opened:
        rows = [[user.name, user.role or "", ", ".join(user.groups)] for user in Users(opened).all()]
    say(table(["User", "Role", "Groups"], rows) if rows else f"{tenant} has no users.")


@app.command()
def remove_user(user: UserName, tenant: o.TenantName = DEFAULT_TENANT) -> None:
    """Remove a user and revoke their tokens. Their runs are kept."""
    from milliner.server.auth.tokens import open_tokens
    from milliner.server.auth.users import Users

    with open_tenant(tenant) as opened, open_tokens() as tokens:
        tokens.revoke(tenant, user=user)
        if not Users(opened).remove(user):
            raise InvalidInput(f"{tenant} has no user {user}. List them with: milliner admin users")
    print(f"Removed {user} from {tenant}.")


@app.command()
def issuer(
    url: Annotated[str, typer.Argument(help="As in the tokens' iss claim.")],
    audience: Annotated[str, typer.Option(metavar="NAME", help="As in their aud claim.")],
    user_claim: Annotated[str, typer.Option(metavar="NAME")] = "sub",
    groups_claim: Annotated[str, typer.Option(metavar="NAME")] = "groups",
    client_id: Annotated[
        str | None, typer.Option(metavar="ID", help="Also sign people in to the pages, as this client.")
    ] = None,
    scope: Annotated[str, typer.Option(metavar="WORDS", help="What a sign-in asks for.")] = "openid profile email",
    tenant: o.TenantName = DEFAULT_TENANT,
) -> None:
    """Trust an OpenID Connect issuer, in place of any other. A client's secret is read from MILLINER_CLIENT_SECRET."""
    require("jwt", "server")
    from milliner.server.auth.oidc import Issuer, trust

    claims = {"user_claim": user_claim, "groups_claim": groups_claim}
    client = {"client_id": client_id, "client_secret": os.environ.get("MILLINER_CLIENT_SECRET"), "scope": scope}
    with open_tenant(tenant):
        trust(tenant, Issuer(url=url, audience=audience, **claims, **client))
    print(f"{tenant} accepts tokens from {url} for {audience}.")
    if client_id:
        print("At the issuer, allow the redirect URI /sign-in/callback under this server's address.")


@app.command()
def remove_issuer(tenant: o.TenantName = DEFAULT_TENANT) -> None:
    """Stop accepting the issuer's tokens."""
    require("jwt", "server")
    from milliner.server.auth.oidc import trust

    trust(tenant, None)
    print(f"{tenant} has no issuer.")


@policy.command("show")
def show_policy(
    version: Annotated[int | None, typer.Option(min=0, metavar="N", help="By default, the one in force.")] = None,
    tenant: o.TenantName = DEFAULT_TENANT,
) -> None:
    """Print the policy, as a file that `set` takes."""
    from milliner.server.auth.policy import Policies, policy_text

    with open_tenant(tenant) as opened:
        policies = Policies(opened)
        print(policy_text(policies.current() if version is None else policies.version(version)), end="")


@policy.command("set")
def set_policy(file: Path, tenant: o.TenantName = DEFAULT_TENANT) -> None:
    """Put a policy in force, from the next request on, as a new version."""
    from milliner.server.auth.policy import Policies, parse_policy
    from milliner.server.services.data import check_columns

    try:
        text = file.read_text(encoding="utf-8-sig")
    except (OSError, UnicodeDecodeError) as error:
        raise InvalidInput(f"Cannot read {file} as UTF-8 text. Check the path.") from error
    with open_tenant(tenant) as opened:
        parsed = parse_policy(text, str(file))
        if unchecked := check_columns(parsed, opened):
            print(f"Warning: not all the sources open, so check these names: {', '.join(unchecked)}.", file=sys.stderr)
        print(f"Version {Policies(opened).save(parsed).number} is in force in {tenant}.")


@policy.command("history")
def policy_history(tenant: o.TenantName = DEFAULT_TENANT) -> None:
    """List its versions."""
    from milliner.server.auth.policy import Policies

    with open_tenant(tenant) as opened:
        versions = Policies(opened).history()
    print("\n".join(["0  the standard policy", *(f"{v.number}  {v.created[:19]} UTC" for v in versions)]))
