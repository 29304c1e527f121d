"""The `workshop` command, and the machinery that turns lessons into notebooks."""
