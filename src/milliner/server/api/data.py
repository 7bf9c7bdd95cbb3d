"""What the tenant's data holds, and uploading to it."""

from fastapi import APIRouter, Request
from fastapi.concurrency import run_in_threadpool

from milliner.runs.data_summary import Understanding
from milliner.server.auth.authentication import Bearer
from milliner.server.services import uploads
from milliner.server.services.runs import RunService
from milliner.sources.uploads import Upload

router = APIRouter(tags=["data"])
FILE = {"content": {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}}, "required": True}


@router.get("/data")
def get_data(counter: Bearer) -> Understanding:
    """What was understood from the sources, as far as the caller may see them."""
    return uploads.understanding(counter)


@router.get("/uploads")
def list_uploads(counter: Bearer) -> list[Upload]:
    """The files that admins have uploaded."""
    return uploads.uploads(counter)


@router.put("/uploads/{name}", max_body_size=uploads.LARGEST_UPLOAD, openapi_extra={"requestBody": FILE})
async def upload(name: str, request: Request, counter: Bearer) -> Upload:
    """Add a file to the tenant's data, or replace the one of that name. The body is the file."""
    return await receive_upload(counter, name, request)


@router.delete("/uploads/{name}", status_code=204)
def remove_upload(name: str, counter: Bearer) -> None:
    """Stop using an uploaded file, and delete it."""
    uploads.remove_upload(counter, name)


async def receive_upload(counter: RunService, name: str, request: Request) -> Upload:
    """Not a multipart form, whose parser would spool the file to disk."""
    await run_in_threadpool(uploads.check_upload, counter, name)
    return await run_in_threadpool(uploads.upload, counter, name, await request.body())
