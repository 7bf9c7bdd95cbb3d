"""The web pages, rendered on the server. Their addresses are no promise, as the API's are."""

from fastapi import APIRouter

from milliner.server.pages import data, learning, rendering, runs, sessions

router = APIRouter(include_in_schema=False)
for part in (rendering, sessions, runs, data, learning):
    router.include_router(part.router)
