"""Commands for any language model."""

import sys
from dataclasses import asdict
from operator import attrgetter
from typing import Annotated

from cyclopts import Parameter

import lexiscope as lx
from lexiscope.decode.decoding import Decoding
from lexiscope.language.scoring import Score
from lexiscope_tui.cli.options import (
    OPENING,
    READING,
    Cluster,
    Files,
    Json,
    Limit,
    ModelFile,
    Opening,
    Reading,
    Threads,
    joining,
    row_limit,
)
from lexiscope_tui.cli.output import note, print_record, print_rows, print_text, reporting

Prompt = Annotated[
    str, Parameter(help="The start of a sequence. Put -- first if it begins with -.")
]
DecodingFlags = Annotated[Decoding, Parameter(name="*", group="Decoding")]

_SAMPLING = Decoding()
_MOST_NOTES = 5
_SCORE_COLUMNS = ["log10_prob", "tokens", "unknown", "perplexity", "bits_per_byte"]


def next_token(
    model: ModelFile,
    prompt: Prompt = "",
    /,
    *,
    decoding: DecodingFlags = _SAMPLING,
    limit: Limit = 10,
    partial: bool = False,
    opening: Opening = OPENING,
    json: Json = False,
) -> None:
    """The likeliest next tokens, before and after decoding.

    Example: lexiscope next model.lxs "we must" --top-p 0.9

    Parameters
    ----------
    partial
        The prompt may stop in the middle of a word: list the tokens that finish it.
    """
    opened = opening.model(model, lx.LanguageModel)
    distribution = lx.complete(opened, prompt).distribution if partial else opened.next(prompt)
    count = row_limit(limit) or len(distribution.probabilities)
    ids = distribution.ranked(count, allow_unknown=decoding.allow_unknown or not limit)
    if not len(ids):
        note("The model has nothing to follow this. Smoothing would give it some.")
    rows = zip(
        distribution.model.vocabulary.texts(ids),
        distribution.probabilities[ids].tolist(),
        decoding.apply(distribution).probabilities[ids].tolist(),
        ids.tolist(),
        strict=True,
    )
    print_rows(["token", "prob", "decoded_prob"], rows, json, tokens=["token"], json_only=["id"])


def generate(
    model: ModelFile,
    prompt: Prompt = "",
    /,
    *,
    decoding: DecodingFlags = _SAMPLING,
    seed: int | None = None,
    max_tokens: int = 100,
    opening: Opening = OPENING,
    json: Json = False,
) -> None:
    """Continue a prompt to the end of its sequence.

    Example: lexiscope generate model.lxs "we must" --temperature 0.7 --seed 1

    Parameters
    ----------
    seed
        The same seed gives the same text.
    max_tokens
        Stop after this many tokens.
    """
    opened = opening.model(model, lx.LanguageModel)
    with reporting() as progress:
        text = lx.generate(
            opened, prompt, decoding, seed=seed, max_tokens=max_tokens, progress=progress
        )
    if json:
        print_record({"text": text, "continuation": text[len(prompt) :]}, json)
    else:
        print_text(text)


def explain(
    model: ModelFile,
    prompt: Prompt,
    token: str,
    /,
    *,
    opening: Opening = OPENING,
    json: Json = False,
) -> None:
    """Show the arithmetic behind one probability.

    Example: lexiscope explain model.lxs "of the" world

    Parameters
    ----------
    token
        The token that follows the prompt.
    """
    explanation = opening.model(model, lx.LanguageModel).explain(prompt, token)
    if json:
        print_record(asdict(explanation), json)
    else:
        print_text("\n".join([explanation.rule, *explanation.lines()]))


def score(
    model: ModelFile,
    /,
    *file: Files,
    per_token: bool = False,
    reading: Reading = READING,
    threads: Threads = None,
    cluster: Cluster = None,
    opening: Opening = OPENING,
    json: Json = False,
) -> None:
    """How probable each sequence is. To rank them, go by bits_per_byte.

    Example: lexiscope score model.lxs parts/test.txt

    Parameters
    ----------
    per_token
        Print a row for each token instead, with its surprisal and the order that matched.
    """
    opened, text = opening.model(model, lx.LanguageModel), reading.text(*file)
    if per_token:
        with joining(cluster, threads) as client:
            sequences = opened.corpus_surprisals(text, threads=threads, cluster=client)
            rows = (
                (number, each.token, each.prob, each.bits, each.matched, each.start, each.end)
                for number, sequence in enumerate(sequences, 1)
                for each in sequence
            )
            columns = ["sequence", "token", "prob", "bits", "matched"]
            print_rows(columns, rows, json, tokens=["token"], json_only=["start", "end"])
        return
    with joining(cluster, threads) as client, reporting(bar=not sys.stdout.isatty()) as progress:

        def noted(row: Score) -> Score:
            if row.impossible and len(progress.notes) < _MOST_NOTES:
                progress.note(_impossible(row))
            return row

        scores = map(noted, opened.scores(text, threads=threads, progress=progress, cluster=client))
        if json:
            print_rows(Score._fields, scores, json)
        else:
            columns = (
                [*_SCORE_COLUMNS, "text"] if sys.stdout.isatty() else ["text", *_SCORE_COLUMNS]
            )
            print_rows(columns, map(attrgetter(*columns), scores), json)


def perplexity(
    model: ModelFile,
    /,
    *file: Files,
    reading: Reading = READING,
    threads: Threads = None,
    cluster: Cluster = None,
    opening: Opening = OPENING,
    json: Json = False,
) -> None:
    """How well a model predicts a whole text. Each end of a sequence counts as a token.

    Example: lexiscope perplexity model.lxs parts/test.txt
    """
    opened, text = opening.model(model, lx.LanguageModel), reading.text(*file)
    with joining(cluster, threads) as client, reporting() as progress:
        total = opened.perplexity(text, threads=threads, progress=progress, cluster=client)
    if total.impossible:
        note(_impossible(total))
    names = ["perplexity", "perplexity_known", "tokens", "unknown", "cross_entropy_bits"]
    names += ["bits_per_byte", "log10_prob", "impossible"]
    print_record({name: getattr(total, name) for name in names}, json)


def _impossible(row: Score) -> str:
    return f'Perplexity is infinite: the model never saw "{row.impossible}", and gives it zero.'
