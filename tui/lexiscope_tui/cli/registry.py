"""The list of commands, and the parser that is made from it."""

import difflib
import os
from dataclasses import asdict
from typing import Literal

from cyclopts import App, CycloptsError, Group, Parameter

from lexiscope_corpora import CORPORA, PRETRAINED
from lexiscope_tui.cli.help import print_panel, summary_of
from lexiscope_tui.cli.options import OPENING, READING, FileName, Opening, Reading
from lexiscope_tui.cli.output import print_text

# Each usage leads to its function by name, so that a run imports only the command that it needs.
COMMANDS = {
    "Corpora": {
        "stats CORPUS...": "corpora:stats",
        "search CORPUS... PHRASE": "corpora:search",
        "tokenize [FILE...]": "corpora:tokenize",
        "split CORPUS... -o DIR": "experiments:split",
        "corpora [NAME...]": "corpora:corpora",
    },
    "Tokenizers": {
        "merges TOKENIZER": "bpe:merges",
        "pairs TOKENIZER CORPUS...": "bpe:pairs",
        "edit TOKENIZER -o OUT": "bpe:edit",
        "encode TOKENIZER [FILE...]": "encoding:encode",
        "decode TOKENIZER [FILE]": "encoding:decode",
    },
    "Language models": {
        "ngrams MODEL": "ngrams:ngrams",
        "next MODEL [PROMPT]": "language:next_token",
        "generate MODEL [PROMPT]": "language:generate",
        "explain MODEL PROMPT TOKEN": "language:explain",
        "score MODEL [FILE...]": "language:score",
        "perplexity MODEL [FILE...]": "language:perplexity",
        "filter MODEL CORPUS... -o OUT": "filtering:filter_documents",
        "mix MODEL... -o OUT": "experiments:mix",
    },
    "Word vectors": {
        "similar VECTORS WORD": "vectors:similar",
        "analogy VECTORS A B C": "vectors:analogy",
        "evaluate VECTORS SET...": "vectors:evaluate",
        "map VECTORS WORD": "vectors:word_map",
        "axis VECTORS LOW HIGH [WORD...]": "vectors:axis",
        "contexts VECTORS WORD": "vectors:contexts",
        "subwords VECTORS WORD": "vectors:subwords",
        "overlap VECTORS OTHER WORD": "vectors:overlap",
    },
    "Model files": {
        "info FILE": "files:info",
        "convert SOURCE OUTPUT": "files:convert",
        "compare MODEL... --on FILE": "experiments:compare",
    },
    "Shell": {"completion SHELL": "registry:completion"},
}
TRAINERS = {
    "bpe": "bpe:train_bpe",
    "ngram": "ngrams:train_ngram",
    "neural": "neural:train_neural",
    "skipgram": "vector_training:train_skipgram",
    "cbow": "vector_training:train_cbow",
    "fasttext": "vector_training:train_fasttext",
    "glove": "vector_training:train_glove",
    "svd": "vector_training:train_svd",
}
NAMES = ["train", *(usage.split()[0] for group in COMMANDS.values() for usage in group)]
USAGES = {
    **{f"train {name}": f"lexiscope train {name} CORPUS... -o OUT" for name in TRAINERS},
    **{usage.split()[0]: f"lexiscope {usage}" for group in COMMANDS.values() for usage in group},
}
_MEANT = {
    **{name: name for name in [*NAMES, *CORPORA]},
    **{name: f"train {name}" for name in TRAINERS},
    **{name: f"--{name}" for name in ("help", "version")},
}


def open_app(
    *paths: FileName,
    fresh: bool = False,
    reading: Reading = READING,
    opening: Opening = OPENING,
) -> None:
    """A workbench for tokenizers, language models and word vectors.

    With no command it opens the app: on the files given, or where it last was in this folder.

    Parameters
    ----------
    paths
        Corpora or model files to open.
    fresh
        Start anew, and not where the app was left.
    """
    word = paths[0] if paths else ""
    if word.isalpha() and not os.path.lexists(word) and word not in CORPORA | PRETRAINED:
        close = difflib.get_close_matches(word, _MEANT, n=1, cutoff=0.75)
        guess = f" Did you mean {_MEANT[close[0]]}?" if close else ""
        raise CycloptsError(msg=f"{word} is no file and no command.{guess}")
    from lexiscope_tui.app import run

    run(list(paths), fresh=fresh, **asdict(reading), loading=asdict(opening))


def completion(shell: Literal["bash", "zsh", "fish"], /) -> None:
    """Print the script that lets a shell complete commands, flags and file names.

    Example: lexiscope completion bash > lexiscope.bash

    Parameters
    ----------
    shell
        Have this shell's start-up file source the script.
    """
    script = parser().generate_completion(shell=shell)
    print_text(script + ("compdef _cyclopts_lexiscope lexiscope" if shell == "zsh" else ""))


def parser(listing: bool = False) -> App:
    """`listing` is for a help page that has a line on every command."""

    def add(parent: App, name: str, target: str, place: int, group: Group | None = None) -> None:
        parent.command(
            f"{__package__}.{target}",
            help=summary_of(target) if listing else None,
            name=name.removeprefix("train "),
            usage=f"Usage: {USAGES[name]} [OPTIONS]",
            sort_key=place,
            group=group,
        )

    app = App(
        name="lexiscope",
        usage="Usage: lexiscope [PATH...] [OPTIONS]\n       lexiscope COMMAND --help",
        default_command=open_app,
        version=_version,
        help_format="plaintext",
        help_formatter=print_panel,
        default_parameter=Parameter(negative=()),
        result_action="return_value",
        suppress_keyboard_interrupt=False,
    )
    app["--help"].group = app["--version"].group = "Parameters"
    training = Group("Training", sort_key=0)
    train = App(
        name="train",
        help="Train a model on a corpus and save it.",
        group=training,
        usage="Usage: lexiscope train COMMAND CORPUS... -o OUT",
    )
    app.command(train)
    for place, (name, target) in enumerate(TRAINERS.items()):
        add(train, f"train {name}", target, place)
    for rank, (title, commands) in enumerate(COMMANDS.items(), 1):
        group = Group(title, sort_key=rank)
        for place, (usage, target) in enumerate(commands.items()):
            add(app, usage.split()[0], target, place, group)
    return app


def _version() -> str:
    from importlib.metadata import version

    return version("lexiscope")
