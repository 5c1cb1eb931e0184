import asyncio

import uvicorn
from starlette.responses import Response

from umbrage.serve.web.protocol import BoundedProtocol


def test_a_connection_that_never_speaks_is_closed():
    config = uvicorn.Config(Response(), ws="none", timeout_keep_alive=0, log_config=None)
    state = uvicorn.Server(config).server_state

    async def connect_and_listen():
        loop = asyncio.get_running_loop()
        listening = loop.create_server(lambda: BoundedProtocol(config, state, {}), "127.0.0.1", 0)
        async with await listening as server:
            reader, writer = await asyncio.open_connection(*server.sockets[0].getsockname())
            heard = await asyncio.wait_for(reader.read(), 60)
            writer.close()
        return heard

    assert asyncio.run(connect_and_listen()) == b""
