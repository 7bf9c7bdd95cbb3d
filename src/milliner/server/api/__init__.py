"""The HTTP API. A route here is a promise: add to it, and never change it."""

from fastapi import APIRouter

from milliner.runs.results import Outcome
from milliner.server.api import data, decisions, learning, runs

REFUSALS = {
    400: "The body cannot be read.",
    401: "The token is missing, unknown, expired or revoked.",
    403: "The policy does not allow it.",
    404: "It does not exist, or the caller may not see it.",
    409: "It does not fit the state of the run or the tenant.",
    413: "The body is too large.",
    422: "The request cannot be used as it is.",
    429: "A limit on rate, concurrency or spend was reached. See Retry-After.",
    503: "The store or the identity provider is unavailable.",
}

router = APIRouter(
    prefix="/v1", responses={status: {"model": Outcome, "description": text} for status, text in REFUSALS.items()}
)
for part in (runs, data, decisions, learning):
    router.include_router(part.router)
