"""The web pages, rendered on the server. Their addresses are no promise, as the API's are."""

from fastapi import APIRouter

from milliner.server.pages import answers, ask, data, learning, packs, rendering, sign_in

router = APIRouter(include_in_schema=False)
for part in (rendering, sign_in, ask, answers, packs, data, learning):
    router.include_router(part.router)
