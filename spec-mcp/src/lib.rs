//! The Casewise MCP server.
