"""Guided lessons: one TOML file each, beside this code. docs/extending.md explains them."""
