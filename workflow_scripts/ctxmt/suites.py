"""Contrastive examples, and the suite format: one example a line, as JSON."""

from collections.abc import Iterable
from pathlib import Path
from typing import Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator

from ctxmt.errors import UserError
from ctxmt.files import read_lines, write_lines


class Example(BaseModel):
    """One source sentence with its candidate translations, of which one is right."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    source: str
    candidates: tuple[str, ...] = Field(min_length=2)
    correct: int = Field(default=0, ge=0)
    # Oldest first; "" is a missing sentence. None: the suite was read without this side's context.
    source_context: tuple[str, ...] | None = None
    target_context: tuple[str, ...] | None = None
    pronoun: str | None = None  # the reference's, lowercased
    distance: int | None = None  # to the antecedent, in sentences
    intrasegmental: bool | None = None
    rule_made: bool | None = None  # by `ctxmt suite build`

    @model_validator(mode="after")
    def _correct_is_a_candidate(self) -> Self:
        if self.correct >= len(self.candidates):
            raise ValueError(f"there is no candidate {self.correct}")
        return self


def read_examples(path: Path) -> list[Example]:
    examples = []
    for number, line in enumerate(read_lines(path), 1):
        try:
            if line.strip():
                examples.append(Example.model_validate_json(line))
        except ValidationError as error:
            problem = error.errors()[0]
            raise UserError(f"{path}:{number}: {problem['msg']} {list(problem['loc']) or ''}") from None
    if not examples:
        raise UserError(f"{path}: the suite is empty")
    return examples


def write_examples(path: Path, examples: Iterable[Example]) -> None:
    write_lines(path, (example.model_dump_json(exclude_none=True) for example in examples))
