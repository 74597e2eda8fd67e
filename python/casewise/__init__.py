"""The pytest plugin of Casewise: `pytest --mcp` records the run."""
