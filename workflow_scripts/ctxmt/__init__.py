"""Context-aware machine translation. These names, for notebooks, load on first use."""

import importlib
from typing import TYPE_CHECKING

from ctxmt.errors import UserError

if TYPE_CHECKING:
    from ctxmt.api import accuracy, load, read_corpus, read_suite, split
    from ctxmt.documents import Document, Pair
    from ctxmt.suites import Example

__all__ = [
    "Document",
    "Example",
    "Pair",
    "UserError",
    "accuracy",
    "load",
    "read_corpus",
    "read_suite",
    "split",
]


def __getattr__(name: str) -> object:
    if name not in __all__:
        raise AttributeError(f"module 'ctxmt' has no attribute '{name}'")
    module = {"Document": "documents", "Pair": "documents", "Example": "suites"}.get(name, "api")
    return getattr(importlib.import_module(f"ctxmt.{module}"), name)
