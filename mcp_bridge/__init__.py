"""The MCP tools over streamable HTTP."""
