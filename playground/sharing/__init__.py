"""Experiments as links, project files and exports. docs/links-and-files.md gives the formats."""
