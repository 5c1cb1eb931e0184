"""`umbrage serve`."""

from contextlib import closing
from pathlib import Path
from typing import Annotated

import typer

import umbrage
from umbrage.cli import options
from umbrage.errors import needs_extra


def serve(
    host: Annotated[
        str, typer.Option(metavar="H", help="Any address but loopback needs an API key.")
    ] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, metavar="N")] = 8000,
    db: Annotated[
        Path, typer.Option(metavar="FILE", help="Where uploads and decisions are kept.")
    ] = Path("umbrage.db"),
    api_key: Annotated[
        list[str] | None,
        typer.Option(
            metavar="KEY",
            envvar="UMBRAGE_API_KEY",
            help="Repeat for several. The variable, unlike the option, is hidden from `ps`.",
        ),
    ] = None,
    allow_host: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME",
            envvar="UMBRAGE_ALLOW_HOST",
            help="A name by which clients or a proxy reach this server. Repeat for several.",
        ),
    ] = None,
    max_waiting: Annotated[
        int, typer.Option(min=1, metavar="N", help="Past this many requests in hand, answer 429.")
    ] = 256,
    model: options.Model = None,
    policy: options.PolicyFile = None,
    threads: options.Threads = None,
) -> None:
    """Run the API, the Perspective drop-in and the review page."""
    with needs_extra("serve", "Serving"):
        from umbrage.serve.server import listen, prepare, url_of
        from umbrage.serve.service import Service
        from umbrage.serve.store.database import Database
        from umbrage.serve.web.access import Access

    keys = [key.strip() for key in api_key or () if key.strip()]
    with listen(host, port, keys) as listener:
        detector = umbrage.load(model, threads, policy=policy)
        with closing(Database(db)) as database:
            access = Access(keys, host, allow_host or ())
            service = Service(detector, database, access, max_waiting)
            server = prepare(service)
            url = url_of(listener)
            typer.echo(
                f"Review page    {url}/\nAPI reference  {url}/docs\n"
                f"Perspective    {url}/v1alpha1\nDatabase       {db}"
            )
            if allow_host and not keys:
                typer.echo("No API key is set: unless the proxy asks for one, anybody may call.")
            with service.scanner:
                server.run([listener])
