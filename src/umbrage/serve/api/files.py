"""Uploads in, and decisions out."""

import asyncio
import tempfile
from typing import Annotated

from fastapi import APIRouter, Query
from starlette.requests import Request
from starlette.responses import Response

from umbrage.serve import limits
from umbrage.serve.exporting import decisions_csv
from umbrage.serve.importing import Reading, store_upload
from umbrage.serve.store import uploads
from umbrage.serve.web.bodies import body_chunks
from umbrage.serve.web.refusal import Refusal, overloaded
from umbrage.serve.web.routes import Id, Served

router = APIRouter(tags=["Review"])
_ANY_FILE = "application/octet-stream"
_FILE = {"content": {_ANY_FILE: {"schema": {"type": "string", "format": "binary"}}}}


@router.post("/v1/uploads", status_code=202, openapi_extra={"requestBody": _FILE})
async def upload_a_file(
    request: Request,
    service: Served,
    reading: Annotated[Reading, Query()],
) -> uploads.Upload:
    """The body is the file itself, in any format that `umbrage scan` reads.

    Its rows are stored before this answers, and join the queue as they are scanned.
    """
    if request.headers.get("content-type", "").startswith("multipart/"):
        raise Refusal(415, "Send the file itself, not a form: curl --data-binary @FILE.")
    known = await asyncio.to_thread(uploads.listed, service.database)
    if sum(upload.rows - upload.scanned for upload in known) >= limits.UNSCANNED_ROWS:
        raise overloaded()
    service.uploading.take(1)
    try:
        with tempfile.TemporaryFile() as file:
            async for chunk in body_chunks(request, limits.UPLOAD_BYTES):
                await asyncio.to_thread(file.write, chunk)
            file.seek(0)
            upload = await asyncio.to_thread(store_upload, service.database, file, reading)
    finally:
        service.uploading.give_back(1)
    service.scanner.wake()
    return upload


@router.get("/v1/uploads")
def list_uploads(service: Served) -> list[uploads.Upload]:
    """The latest first, with how far each scan has come."""
    return uploads.listed(service.database)


@router.delete("/v1/uploads/{upload_id}", status_code=204)
def delete_an_upload(upload_id: Id, service: Served) -> None:
    """Erases its comments. Decisions on them are kept."""
    if not uploads.delete(service.database, upload_id):
        raise Refusal(404, f"There is no upload {upload_id}.")


@router.get("/v1/export", response_class=Response, responses={200: {"content": {"text/csv": {}}}})
def export_decisions(service: Served) -> Response:
    """A file for `umbrage train decisions.csv --label-column toxicity -o DIR`."""
    headers = {"Content-Disposition": 'attachment; filename="decisions.csv"'}
    return Response(decisions_csv(service.database), headers=headers, media_type="text/csv")
