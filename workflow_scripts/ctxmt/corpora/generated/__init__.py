"""A seeded English-German language in which the translation of "it" depends on the most recent noun."""
