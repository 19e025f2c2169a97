"""Guided lessons: one TOML file each, beside this code. docs/extending.md shows how to write one."""
