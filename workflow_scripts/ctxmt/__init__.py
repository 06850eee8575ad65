"""Context-aware machine translation."""
