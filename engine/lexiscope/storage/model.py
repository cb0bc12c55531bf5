"""What tokenizers, language models and vectors share: they describe, save and reopen."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from pathlib import Path
from typing import Any, ClassVar, Self

from lexiscope.errors import SettingError
from lexiscope.storage.atomic import PathLike
from lexiscope.storage.container import write_record
from lexiscope.storage.record import Record


class Model(ABC):
    kind: ClassVar[str]
    """Names the class in a file. `lexiscope.loading` maps it back."""

    noun: ClassVar[str] = "a model"
    """Names its family in a message."""

    @property
    @abstractmethod
    def label(self) -> str:
        """A few words that tell this model from others, such as `5-gram kneser-ney`."""

    @abstractmethod
    def describe(self) -> dict[str, Any]:
        """Sizes and settings, and the corpus that it came from, as plain values."""

    @abstractmethod
    def to_record(self) -> Record: ...

    @classmethod
    @abstractmethod
    def from_record(cls, record: Record) -> Self:
        """Rebuild the model, checking whatever its kernels will take on trust."""

    @classmethod
    def exporters(cls) -> dict[str, Callable[[Any, PathLike], None]]:
        """Writers for other tools' formats, by file ending."""
        return {}

    @classmethod
    def check_ending(cls, path: PathLike) -> None:
        """Refuse a file name whose ending picks no format for this kind of model."""
        endings = [".lxs", *cls.exporters()]
        if Path(path).suffix.lower() not in endings:
            raise SettingError(
                f"The ending of {path} picks no format for this model: use {' or '.join(endings)}."
            )

    def save(self, path: PathLike) -> None:
        """Write the model, atomically, in the format that the file's ending names."""
        self.check_ending(path)
        if export := self.exporters().get(Path(path).suffix.lower()):
            export(self, path)
        else:
            write_record(path, self.to_record())

    def __reduce__(self) -> tuple[Any, ...]:
        """A pickle holds what a file would, and none of what the model has remembered since."""
        return type(self).from_record, (self.to_record(),)

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: {self.label}>"
