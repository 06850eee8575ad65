"""Frozen settings; an unknown key is refused by name."""
