"""A table as text. Each format escapes for itself, so that a user's words stay words."""
