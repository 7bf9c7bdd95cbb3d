"""What the tenant's data holds, and uploading to it."""

from fastapi import APIRouter, Request
from fastapi.concurrency import run_in_threadpool

from milliner.server import stock
from milliner.server.counter import Counter
from milliner.server.reception import Bearer
from milliner.sources.uploads import Upload
from milliner.workflows.understanding import Understanding

router = APIRouter(tags=["data"])
FILE = {"content": {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}}, "required": True}


@router.get("/data")
def get_data(counter: Bearer) -> Understanding:
    """What was understood from the sources, as far as the caller may see them."""
    return stock.understanding(counter)


@router.get("/uploads")
def list_uploads(counter: Bearer) -> list[Upload]:
    """The files that admins have uploaded."""
    return stock.uploads(counter)


@router.put("/uploads/{name}", max_body_size=stock.LARGEST_UPLOAD, openapi_extra={"requestBody": FILE})
async def upload(name: str, request: Request, counter: Bearer) -> Upload:
    """Add a file to the tenant's data, or replace the one of that name. The body is the file."""
    return await receive_upload(counter, name, request)


@router.delete("/uploads/{name}", status_code=204)
def remove_upload(name: str, counter: Bearer) -> None:
    """Stop using an uploaded file, and delete it."""
    stock.remove_upload(counter, name)


async def receive_upload(counter: Counter, name: str, request: Request) -> Upload:
    """Not a multipart form, whose parser would spool the file to disk."""
    await run_in_threadpool(stock.check_upload, counter, name)
    return await run_in_threadpool(stock.upload, counter, name, await request.body())
