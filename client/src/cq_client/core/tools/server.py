"""The tools as a server of the MCP SDK, for either transport."""

from collections.abc import Callable, Mapping
from typing import Any

import anyio.to_thread
from mcp import types
from mcp.server.context import ServerRequestContext
from mcp.server.lowlevel import Server

from cq_client.core import VERSION
from cq_client.core.tools.dispatch import Reply
from cq_client.core.tools.schemas import definitions


def build_server(answer: Callable[[str, Mapping[str, Any]], Reply], *, remote: bool = False) -> Server[Any]:
    """`answer(tool, arguments)` runs in a worker thread, with the request's context variables."""
    listing = types.ListToolsResult(tools=[types.Tool.model_validate(tool) for tool in definitions(remote=remote)])

    async def list_tools(context: ServerRequestContext[Any], params: object) -> types.ListToolsResult:
        return listing

    async def call_tool(
        context: ServerRequestContext[Any], params: types.CallToolRequestParams
    ) -> types.CallToolResult:
        reply = await anyio.to_thread.run_sync(answer, params.name, params.arguments or {}, abandon_on_cancel=True)
        return types.CallToolResult(content=[types.TextContent(type="text", text=reply.text)], is_error=reply.is_error)

    return Server("cq", version=VERSION, on_list_tools=list_tools, on_call_tool=call_tool)
