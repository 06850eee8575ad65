"""Judging translations and scores, from any system."""
