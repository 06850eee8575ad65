"""Fetching parallel corpora and contrastive suites, and reading them in their many formats."""
