"""The MCP server, through which a coding agent asks for the proof."""
