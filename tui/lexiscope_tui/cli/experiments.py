"""Commands that hold text out, and set models side by side or together on it."""

from typing import Annotated

from cyclopts import Parameter

import lexiscope as lx
from lexiscope.errors import require
from lexiscope.loading import pick
from lexiscope.storage.atomic import check_output
from lexiscope.storage.model import Model
from lexiscope_tui.cli.options import (
    OPENING,
    READING,
    Corpora,
    FileName,
    Json,
    Opening,
    Output,
    Reading,
    Threads,
    numbers,
)
from lexiscope_tui.cli.output import note, print_rows, reporting


def split(
    *corpus: Corpora,
    output: Annotated[FileName, Parameter(alias="-o")],
    valid: float = 0.1,
    test: float = 0.1,
    seed: int = 1,
    reading: Reading = READING,
) -> None:
    """Divide a corpus into train.txt, valid.txt and test.txt. Copies of a sequence stay together.

    Example: lexiscope split notes/ -o parts

    Parameters
    ----------
    output
        The folder to write them in.
    valid
        The share of the sequences to tune on.
    test
        The share to test on.
    seed
        The same seed gives the same parts.
    """
    text = reading.corpus(*corpus)
    with reporting() as progress:
        paths = lx.Split.of(text, valid=valid, test=test, seed=seed, progress=progress).save(
            output, inputs=text
        )
    note(f"Saved {', '.join(map(str, paths))}.")


def compare(
    *model: Annotated[
        FileName, Parameter(help="Files, or tokenizers by their Hugging Face names.")
    ],
    on: Annotated[list[FileName], Parameter(help="The text to compare them on. Repeat for more.")],
    opening: Opening = OPENING,
    reading: Reading = READING,
    threads: Threads = None,
    json: Json = False,
) -> None:
    """Set language models, best first by bits per byte, or tokenizers side by side on one text.

    Example: lexiscope compare model.lxs neural.lxs --on parts/test.txt
    """
    require(model, "Name the models or tokenizers to compare.")
    text, opened = reading.corpus(*on), {name: opening.model(name, Model) for name in model}
    models = {name: each for name, each in opened.items() if isinstance(each, lx.LanguageModel)}
    with reporting() as progress:
        if len(models) == len(opened):
            fits = lx.compare_models(models, text, threads=threads, progress=progress)
            for fit in fits:
                if not fit.held_out:
                    progress.note(f"{fit.name} was trained on this text, so it is not ranked.")
            columns, rows = fits[0]._fields, [tuple(fit) for fit in fits]
        else:
            tokenizers = {name: pick(each, lx.Tokenizer, name) for name, each in opened.items()}
            found = lx.compare_tokenizers(tokenizers, text, threads=threads, progress=progress)
            columns, rows = found[0]._fields, [tuple(fit) for fit in found]
    print_rows(columns, rows, json)


def mix(
    *model: Annotated[
        FileName, Parameter(help="Language models that cut text into the same tokens.")
    ],
    output: Output,
    tune: FileName | None = None,
    weights: str | None = None,
    cache: bool = False,
    opening: Opening = OPENING,
    reading: Reading = READING,
    threads: Threads = None,
) -> None:
    """Make one language model of several, as a weighted mean.

    Example: lexiscope mix model.lxs neural.lxs --tune parts/valid.txt -o mixed.lxs

    Parameters
    ----------
    tune
        Held-out text on which to choose the weights.
    weights
        One for each model, as in 0.6,0.4, and a last one for the cache (0.1). Equal if not given.
    cache
        Add a part that favours what the document has recently used.
    """
    require(model, "Name the models to mix.")
    require(not (tune and weights), "Give --tune or --weights, not both.")
    check_output(output, [*model, tune or ""])
    lx.Mixture.check_ending(output)
    models = [opening.model(name, lx.LanguageModel) for name in model]
    mixture = lx.Mixture(
        models, numbers(weights, "--weights", float) if weights else None, cache=cache
    )
    with reporting() as progress:
        if tune:
            mixture = mixture.tuned(reading.corpus(tune), threads=threads, progress=progress)
        mixture.save(output)
    shares = ", ".join(f"{weight:.3f}" for weight in mixture.weights)
    note(f"Saved {output}: {mixture.label}, with weights {shares}.")
