"""An MCP server whose one tool makes the HTTP call that it is given, and swallows any error."""

from typing import Any

import clients
from mcp.server import MCPServer

server = MCPServer("caller", log_level="ERROR")


@server.tool()
async def call(order: dict[str, Any]) -> str:
    return await clients.run(order)


server.run()
