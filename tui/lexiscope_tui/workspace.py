"""What the panes share: the corpora and models that are loaded, and which of them are in use."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from lexiscope_tui.open_text import OpenText, stamp

if TYPE_CHECKING:
    from lexiscope.storage.model import Model

Role = Literal["language", "bpe", "vectors"]
Commands = Sequence[Sequence[str]]
"""The arguments of each of several `lexiscope` commands."""

Stamps = dict[str, list[int] | None]

_MOST_TRAINED = 10


def latest_unchanged(stamps: Stamps) -> str | None:
    return next((file for file, was in reversed(stamps.items()) if stamp(file) == was), None)


@dataclass(eq=False)
class InUse:
    """A model, and where it came from: a `path`, or training on a `text`."""

    model: Model
    path: str | None = None
    options: Mapping[str, Any] = field(default_factory=dict)
    """What `load` had to be told about that file."""
    text: OpenText | None = None
    key: str | None = None
    """Names it in the cache, or else the model that it was derived from."""
    commands: Commands = ()
    """What trains it, if commands can. The last argument of all names its file."""
    part: str = ""
    """What it was trained on, if not the corpus as it stands: a share, or an earlier text."""
    stamps: Stamps = field(default_factory=dict)
    """The files that have held it just as it is, each with its stamp at the time."""
    is_primed: bool = False
    """Whether it has answered a first query, which is slow."""

    @property
    def role(self) -> Role:
        kind = self.model.kind
        return "bpe" if kind == "bpe" else "vectors" if kind == "vectors" else "language"

    @property
    def label(self) -> str:
        return self.model.label + (f" ({self.part})" if self.part else "")

    @property
    def file(self) -> str | None:
        """The latest file that still holds it."""
        return latest_unchanged(self.stamps)

    def is_copy_of(self, other: InUse) -> bool:
        """Whether both were trained alike on one text, or opened from one unchanged file."""

        def origin(used: InUse) -> object:
            commands = list(map(list, used.commands))
            return used.text, used.key, commands, used.path, used.options, used.label

        is_known = self.commands or (self.stamps and self.stamps == other.stamps)
        return self is other or bool(is_known and origin(self) == origin(other))

    def derived(self, model: Model, commands: Commands = ()) -> InUse:
        """A model that is quickly made of this one: smoothed anew, cut short, or a part of it."""
        return replace(self, model=model, commands=commands, stamps={}, is_primed=False)


@dataclass
class Workspace:
    text: OpenText = field(default_factory=OpenText)
    models: dict[Role, InUse] = field(default_factory=dict)
    rival: InUse | None = None
    """A second language model, to show beside the one in use."""
    shelf: list[InUse] = field(default_factory=list)
    """Models that were opened or took long to make, and may be wanted again. The newest is last."""
    other_texts: list[OpenText] = field(default_factory=list)
    recipes: dict[str, dict[str, Any]] = field(default_factory=dict)
    """The settings last used on this corpus, by role. A pane that finds no model trains by them."""

    @property
    def texts(self) -> list[OpenText]:
        return [self.text, *self.other_texts]

    @property
    def in_use(self) -> list[InUse]:
        return [*self.models.values(), *filter(None, [self.rival])]

    def loaded(self, role: Role | None = None) -> list[InUse]:
        everything = dict.fromkeys([*self.shelf, *self.in_use])
        copies = {u for u in everything for used in self.in_use if u.is_copy_of(used)}
        everything = {u: None for u in everything if u in self.in_use or u not in copies}
        return [used for used in everything if role in (None, used.role)]

    @property
    def input_paths(self) -> list[Path]:
        """Files that must not be written over."""
        named = [*(used.path for used in self.loaded()), *(text.tokenizer for text in self.texts)]
        files = (Path(name) for name in named if name and stamp(name))
        return [*(path for text in self.texts for path in text.paths), *files]

    def shelve(self, *models: InUse | None) -> None:
        """Each takes the place of its own earlier copy. Of those trained here on one text for one
        role, the oldest makes way once there are many."""
        for new in filter(None, models):
            kept = [used for used in self.shelf if not used.is_copy_of(new)]
            alike = [u for u in kept if u.text and (u.text, u.role) == (new.text, new.role)]
            self.shelf = [*(used for used in kept if used not in alike[: 1 - _MOST_TRAINED]), new]

    def set_aside(self, text: OpenText, models: Sequence[InUse] = ()) -> None:
        """Have them loaded, but not in use."""
        if text not in self.texts:
            self.other_texts.insert(0, text)
        self.shelve(*models)

    def put_to_use(self, used: InUse) -> None:
        """The model that it displaces stays loaded."""
        if used.text:
            self.switch_to(used.text)
        if (displaced := self.models.get(used.role)) and displaced not in self.shelf:
            self.shelve(displaced)
        self.models[used.role] = used

    def switch_to(self, text: OpenText) -> None:
        """Models trained on the old text wait with it. Those that came from files stay in use.
        The same files, read again after an edit, keep their settings."""
        if text is self.text:
            return
        self.shelve(*(used for used in reversed(self.in_use) if used.text))
        self.text.put_aside()
        self.recipes = self.recipes if text.settings == self.text.settings else {}
        self.text, self.other_texts = text, [each for each in self.texts if each is not text]
        own = {used.role: used for used in self.shelf if used.text is text}
        self.models = own | {role: used for role, used in self.models.items() if not used.text}
        self.rival = self.rival if self.rival and not self.rival.text else None

    def retire(self, old: OpenText) -> None:
        """Its models stay loaded. They say what they are of, and no command trains them again."""
        self.other_texts = [text for text in self.other_texts if text is not old]
        for used in self.shelf:
            if used.text is old:
                used.text, used.commands = None, ()
                used.part = " of ".join(filter(None, [used.part, f"earlier {old.name}"]))

    def drop_model(self, dropped: InUse) -> None:
        """If it was in use, the newest that suits takes its place."""
        self.shelf = [used for used in self.shelf if used is not dropped]
        self.rival = None if self.rival is dropped else self.rival
        if self.models.get(dropped.role) is dropped:
            del self.models[dropped.role]
            self.recipes.pop(dropped.role, None)
            suited = [used for used in self.loaded(dropped.role) if used.text in (None, self.text)]
            self.models |= {used.role: used for used in suited}
            self.rival = None if self.rival in self.models.values() else self.rival

    def drop_text(self, dropped: OpenText) -> None:
        """The models that were trained on it go too."""
        if dropped is self.text:
            self.switch_to(next(iter(self.other_texts), OpenText()))
        self.other_texts.remove(dropped)
        self.shelf = [used for used in self.shelf if used.text is not dropped]
