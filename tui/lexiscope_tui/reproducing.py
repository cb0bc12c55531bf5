"""The commands that give a view again, and how a shell must be told them."""

import os
import shlex
from collections.abc import Callable, Iterable, Sequence
from itertools import count

from lexiscope.errors import require
from lexiscope_tui.literal import literal
from lexiscope_tui.workspace import Commands, InUse


class Piped(list[str]):
    """A command's arguments, with lines for its standard input."""

    def __init__(self, arguments: Iterable[str], lines: Sequence[str]) -> None:
        super().__init__(arguments)
        self.lines = lines


class Script:
    """It trains whatever model no file holds, and never into a file that exists."""

    def __init__(self) -> None:
        self.commands: list[Sequence[str]] = []
        self._outputs: set[str] = set()
        self._files: dict[InUse, str] = {}

    def file_of(self, used: InUse) -> str:
        if used not in self._files:
            self._files[used] = used.file or self.add_training(used.commands)
        return self._files[used]

    def add(self, command: list[str], *models: InUse) -> None:
        """A command that reads these models' files."""
        options = {n: v for u in models if u.file == u.path for n, v in u.options.items()}
        command[1:1] = [f"--{name}={value}" for name, value in options.items()]
        self.commands.append(command)

    def add_training(self, commands: Commands) -> str:
        """Commands that each read what the earlier ones wrote. Returns the last argument of all."""
        require(commands, "No file holds the model as it is now. Save it with ^S, then press Y.")
        renamed: dict[str, str] = {}
        for command in commands:
            arguments = [_rename(argument, renamed) for argument in command]
            if command[-2] == "-o":
                arguments[-1] = renamed[command[-1]] = self._unused(command[-1])
            self.commands.append(arguments)
        return self.commands[-1][-1]

    def _unused(self, name: str) -> str:
        free = unused_name(name, self._outputs)
        self._outputs.add(free)
        return free


def commands_for(models: Iterable[InUse], command: Callable[[str], list[str]]) -> Commands:
    """`command`, on the file of each model in turn."""
    script = Script()
    for used in models:
        script.add(command(script.file_of(used)), used)
    return script.commands


def unused_name(name: str, taken: Iterable[str] = ()) -> str:
    """`bpe.lxs`, or else `bpe-2.lxs`, and so on."""
    stem, dot, ending = name.partition(".")
    names = (f"{stem}-{number}{dot}{ending}" if number > 1 else name for number in count(1))
    return next(each for each in names if each not in taken and not os.path.lexists(each))


def shell_line(commands: Commands) -> str:
    return " && ".join(map(_spelled, commands))


def _rename(argument: str, renamed: dict[str, str]) -> str:
    first, slash, rest = argument.partition("/")
    return renamed.get(first, first) + slash + rest


def _spelled(command: Sequence[str]) -> str:
    words = ["lexiscope", *map(_quoted, command)]
    if isinstance(command, Piped):
        words[:0] = ["printf", r"'%s\n'", *map(_quoted, command.lines), "|"]
    return " ".join(words)


def _quoted(argument: str) -> str:
    """Control characters are spelled out, since a terminal obeys them when they are pasted."""
    if literal(argument) == argument:
        return shlex.quote(argument)
    data = argument.encode(errors="surrogateescape")
    plain = (chr(b) if 32 <= b < 127 and chr(b) not in "'\\!" else f"\\x{b:02x}" for b in data)
    return f"$'{''.join(plain)}'"
