"""The list of commands, and how a run of one ends."""

import difflib
import os
import pkgutil
import signal
import sys
from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from cyclopts import App, CycloptsError, Group, Parameter

from lexiscope.errors import InputError, LexiscopeError
from lexiscope_corpora import CORPORA
from lexiscope_tui.cli.options import OPENING, READING, Opening, Reading
from lexiscope_tui.literal import literal

# By name, so that a run imports only the command that it needs.
_COMMANDS = {
    "Corpora": {
        "stats": "corpora:stats",
        "search": "corpora:search",
        "tokenize": "corpora:tokenize",
        "split": "experiments:split",
        "corpora": "corpora:corpora",
    },
    "Tokenizers": {
        "merges": "tokenizers:merges",
        "pairs": "tokenizers:pairs",
        "encode": "tokenizers:encode",
        "decode": "tokenizers:decode",
        "edit": "tokenizers:edit",
        "compare": "experiments:compare",
    },
    "Language models": {
        "ngrams": "ngrams:ngrams",
        "next": "language:next_token",
        "generate": "language:generate",
        "explain": "language:explain",
        "mix": "experiments:mix",
        "score": "language:score",
        "perplexity": "language:perplexity",
        "filter": "filtering:filter_documents",
    },
    "Word vectors": {
        "similar": "vectors:similar",
        "analogy": "vectors:analogy",
        "evaluate": "vectors:evaluate",
        "map": "vectors:word_map",
        "axis": "vectors:axis",
        "contexts": "vectors:contexts",
        "subwords": "vectors:subwords",
        "overlap": "vectors:overlap",
    },
    "Model files": {
        "info": "files:info",
        "convert": "files:convert",
    },
}
_TRAINERS = {
    "bpe": "tokenizers:train_bpe",
    "neural": "neural:train_neural",
    "ngram": "ngrams:train_ngram",
    "skipgram": "vector_training:train_skipgram",
    "cbow": "vector_training:train_cbow",
    "fasttext": "vector_training:train_fasttext",
    "glove": "vector_training:train_glove",
    "svd": "vector_training:train_svd",
}

_INTERRUPTED = 128 + signal.SIGINT


def open_app(
    *paths: str,
    reading: Reading = READING,
    opening: Opening = OPENING,
) -> None:
    """A workbench for tokenizers, language models and word vectors.

    With no command it opens the app: on the default corpus, or on the files given.

    Parameters
    ----------
    paths
        Corpora or model files to open.
    """
    if paths and not os.path.lexists(paths[0]) and paths[0] not in CORPORA:
        names = ["train", *(name for group in _COMMANDS.values() for name in group)]
        if close := difflib.get_close_matches(paths[0], names, n=1, cutoff=0.75):
            raise InputError(f"{paths[0]} is no file and no command. Did you mean {close[0]}?")
    from lexiscope_tui.app import run

    run(list(paths), **asdict(reading), loading=asdict(opening))


def _version() -> str:
    from importlib.metadata import version

    return version("lexiscope")


def build(described: bool) -> App:
    """`described` imports every command, since the help lists them by their docstrings."""

    def command(target: str) -> Any:
        path = f"{__package__}.{target}"
        return pkgutil.resolve_name(path) if described else path

    app = App(
        name="lexiscope",
        default_command=open_app,
        version=_version,
        help_format="plaintext",
        default_parameter=Parameter(negative=()),
        result_action="return_value",
        suppress_keyboard_interrupt=False,
    )
    app["--help"].group = app["--version"].group = "Parameters"
    training = Group("Training", sort_key=0)
    train = App(name="train", help="Train a model on a corpus and save it.", group=training)
    app.command(train)
    for name, target in _TRAINERS.items():
        train.command(command(target), name=name)
    for place, (title, commands) in enumerate(_COMMANDS.items(), 1):
        group = Group(title, sort_key=place)
        for name, target in commands.items():
            app.command(command(target), name=name, group=group)
    return app


def main(arguments: Sequence[str] | None = None) -> int:
    """Run a command. A user's error is one line on stderr and a non-zero status."""
    arguments = sys.argv[1:] if arguments is None else list(arguments)
    try:
        _stop_cleanly_on_signals()
        described = arguments == ["train"] or not {"-h", "--help"}.isdisjoint(arguments[:2])
        build(described)(arguments, print_error=False, exit_on_error=False)
        sys.stdout.flush()
    except CycloptsError as error:
        return _fail(f"{' '.join(str(error).split())} See --help.", status=2)
    except LexiscopeError as error:
        return _fail(str(error))
    except MemoryError:
        return _fail("Out of memory. Use less text, a higher --min-count or a smaller model.")
    except KeyboardInterrupt:
        return _INTERRUPTED
    except OSError as error:
        # Python would try the unwritten output again on its way out, and complain.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0 if isinstance(error, BrokenPipeError) else _fail(f"{error.strerror or error}.")
    return 0


def _stop_cleanly_on_signals() -> None:
    """Unwind as for Ctrl-C, so that half-written files are removed and the terminal restored."""
    for name in ("SIGTERM", "SIGHUP"):
        number = getattr(signal, name, None)
        if number and signal.getsignal(number) == signal.SIG_DFL:  # nohup stays in force
            signal.signal(number, lambda received, _: sys.exit(128 + received))


def _fail(message: str, status: int = 1) -> int:
    print(f"lexiscope: {literal(message)}", file=sys.stderr)
    return status
