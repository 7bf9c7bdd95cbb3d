"""What the tenant's data holds, and uploading to it."""

from fastapi import APIRouter, Request
from fastapi.concurrency import run_in_threadpool

from milliner.runs.data_summary import Understanding
from milliner.server.auth.authentication import Bearer
from milliner.server.services import data
from milliner.server.services.runs import RunService
from milliner.sources.uploads import Upload

router = APIRouter(tags=["data"])
FILE = {"content": {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}}, "required": True}


@router.get("/data")
def get_data(service: Bearer) -> Understanding:
    """What was understood from the sources, as far as the caller may see them."""
    return data.understanding(service)


@router.get("/uploads")
def list_uploads(service: Bearer) -> list[Upload]:
    """The files that admins have uploaded."""
    return data.uploads(service)


@router.put("/uploads/{name}", max_body_size=data.LARGEST_UPLOAD, openapi_extra={"requestBody": FILE})
async def upload(name: str, request: Request, service: Bearer) -> Upload:
    """Add a file to the tenant's data, or replace the one of that name. The body is the file."""
    return await receive_upload(service, name, request)


@router.delete("/uploads/{name}", status_code=204)
def remove_upload(name: str, service: Bearer) -> None:
    """Stop using an uploaded file, and delete it."""
    data.remove_upload(service, name)


async def receive_upload(service: RunService, name: str, request: Request) -> Upload:
    """Not a multipart form, whose parser would spool the file to disk."""
    await run_in_threadpool(data.check_upload, service, name)
    return await run_in_threadpool(data.upload, service, name, await request.body())
