"""Files that need an answer from the visitor before they can be read."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from mlfs.data.dataset import Dataset
from mlfs.errors import ChoiceNeededError, InputError


@dataclass
class Draft:
    """`read` takes the answers as keyword arguments. Questions stay open to be answered again."""

    read: Callable[..., Dataset]
    answers: dict[str, Any] = field(default_factory=dict)
    questions: dict[str, ChoiceNeededError] = field(default_factory=dict)
    error: InputError | None = None

    def attempt(self) -> Dataset | None:
        self.error = None
        try:
            return self.read(**self.answers)
        except InputError as error:
            self.error = error
            if isinstance(error, ChoiceNeededError):
                self.questions[error.option] = error
            return None
