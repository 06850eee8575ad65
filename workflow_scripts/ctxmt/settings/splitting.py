"""The ways to split a sentence pair."""

from typing import Literal, get_args

Method = Literal["middle", "aligned", "synt", "multi"]
METHODS: tuple[Method, ...] = get_args(Method)
MIN_LENGTH = 7
