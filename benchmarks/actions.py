"""Every action of every scene, timed in a real terminal."""

import statistics
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from benchmarks.scenes import Scene, bindings, in_dialog
from benchmarks.terminal import Response, Size, Terminal

TARGET_SECONDS = 0.05
_STARTS_A_SHOW = "play("
_PLAYING_SECONDS = 1.0


class Timing(NamedTuple):
    scene: Scene
    action: str
    responses: list[Response]
    """Those that changed the screen."""

    @property
    def waited(self) -> float:
        return statistics.median(each.waited or 0 for each in self.responses)

    def __str__(self) -> str:
        finished = max(each.finished for each in self.responses)
        size = statistics.median(each.size for each in self.responses)
        return (
            f"{self.scene.name:22}{self.action[:30]:31}{self.waited * 1000:6.0f} ms{size:7,.0f} B"
            + f"   slowest done in {finished:.2f} s" * (finished > 4 * TARGET_SECONDS)
        )


def time_scene(
    terminal: Terminal, size: Size, scene: Scene, words: Sequence[str], presses: int
) -> Iterator[Timing]:
    scene.go(terminal, words[0])
    if not scene.enter(terminal, words[0]):
        print(f"{scene.name:22}is not there for this corpus")
        return
    if scene.own_keys:
        actions = {way.strip(): way.split() for way in scene.own_keys}
    else:
        actions = {f"{action}  {key}": [key] for action, key in bindings(scene, size).items()}
    timed: dict[str, list[Response]] = {}
    if scene.typing:
        timed["a letter"] = [terminal.press(letter) for letter in " ".join(words)[: 8 * presses]]
        timed["backspace"] = [terminal.press("backspace") for _ in range(presses)]
        yield from _changed(scene, timed)
    for action, (*way, key) in actions.items():
        timed = {action: []}
        for _ in range(presses):
            scene.enter(terminal, words[0])
            for step in way:
                terminal.press(step)
            playing = action.startswith(_STARTS_A_SHOW)
            timed[action].append(terminal.press(key, to_the_end=not playing, once=playing))
            if playing:
                terminal.watch(_PLAYING_SECONDS)
                timed.setdefault("pause", []).append(terminal.press(key))
            while in_dialog(terminal):
                timed.setdefault(f"closing {action}", []).append(terminal.press("escape"))
        yield from _changed(scene, timed)
        terminal.watch(0.15)


def _changed(scene: Scene, timed: dict[str, list[Response]]) -> Iterator[Timing]:
    for action, responses in timed.items():
        if changed := [each for each in responses if each.waited is not None]:
            yield Timing(scene, action, changed)


def summary(name: str, responses: Sequence[Response]) -> str:
    seconds = [each.waited for each in responses if each.waited is not None]
    if len(seconds) < 2:
        return f"{name:32} too few keys to tell"
    p95 = statistics.quantiles(seconds, n=20, method="inclusive")[-1]
    size = statistics.median(each.size for each in responses if each.waited is not None)
    return (
        f"{name:32} median {statistics.median(seconds) * 1000:.0f} ms, p95 {p95 * 1000:.0f} ms, "
        f"{size:,.0f} bytes a key ({len(seconds)} keys)"
    )


def print_gaps(timings: Sequence[Timing]) -> None:
    """Each pane's keys together, and then the actions that miss the target, from worst down."""
    for pane in dict.fromkeys(each.scene.pane for each in timings):
        print(summary(pane, [r for t in timings if t.scene.pane == pane for r in t.responses]))
    gaps = [each for each in timings if each.waited > TARGET_SECONDS]
    print(f"{len(gaps)} of {len(timings)} actions take over {TARGET_SECONDS * 1000:.0f} ms")
    for timing in sorted(gaps, key=lambda each: -each.waited):
        print(f"  {timing}")
