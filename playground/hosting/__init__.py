"""Sharing one small server among a class: its memory, its processor, and processes apart."""
