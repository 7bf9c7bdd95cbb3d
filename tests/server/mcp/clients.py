"""The official MCP client, for tests that are not asynchronous."""

import os
import sys
from contextlib import asynccontextmanager, contextmanager

import httpx2
from anyio.from_thread import start_blocking_portal
from mcp import Client, StdioServerParameters
from mcp.client.streamable_http import streamable_http_client


class Caller:
    def __init__(self, portal, client):
        self._portal, self._client = portal, client

    def __call__(self, tool, /, **arguments):
        return self.start(tool, **arguments).result()

    def start(self, tool, /, **arguments):
        return self._portal.start_task_soon(self._call, tool, arguments)

    def tools(self):
        return {tool.name: tool for tool in self._portal.call(self._client.list_tools).tools}

    async def _call(self, tool, arguments):
        result = await self._client.call_tool(tool, arguments)
        return {**result.structured_content, "is_error": result.is_error, "shown": result.content[0].text}


@contextmanager
def _connected(opening):
    with start_blocking_portal() as portal, portal.wrap_async_context_manager(opening) as client:
        yield Caller(portal, client)


def over_stdio(*arguments, **variables):
    line = ["-m", "milliner", "mcp", *map(str, arguments)]
    return _connected(Client(StdioServerParameters(command=sys.executable, args=line, env=os.environ | variables)))


def over_http(url, token, **settings):
    @asynccontextmanager
    async def opening():
        async with (
            httpx2.AsyncClient(headers={"Authorization": f"Bearer {token}"}, timeout=120) as http,
            Client(streamable_http_client(f"{url}/mcp", http_client=http), **settings) as client,
        ):
            yield client

    return _connected(opening())
