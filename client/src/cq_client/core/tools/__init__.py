"""The MCP tools, defined once for the client's `cq mcp` and the server's `/mcp`.

A server lists `definitions()` and answers each call with `call(backend, name, arguments)`. Nothing here imports the
MCP SDK; `cq_client.core.tools.server` wraps the two in it.
"""

from cq_client.core.tools.dispatch import Answer, Backend, Receipt, Reply, call
from cq_client.core.tools.schemas import definitions

__all__ = ["Answer", "Backend", "Receipt", "Reply", "call", "definitions"]
