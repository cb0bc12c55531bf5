"""A Kneser-Ney 5-gram model of the wiki text, beside KenLM."""

import subprocess
from pathlib import Path

from benchmarks.job import Figures, Job, Peer, Trial

ORDER = 5
_KENLM = ["lmplz", "build_binary"]


def _size(path: Path) -> Figures:
    return {"file MB": path.stat().st_size / 1e6}


def _train(trial: Trial, text: Path, output: Path) -> None:
    import lexiscope as lx

    corpus = lx.Corpus.read(text)
    lx.NgramModel.train(corpus, ORDER, tokenizer="whitespace", threads=trial.threads).save(output)


def _run(*command: object) -> None:
    subprocess.run(list(map(str, command)), check=True, capture_output=True)


def _lmplz(text: Path, output: Path) -> None:
    # Enough memory to sort without spilling. More only adds the time to map it.
    _run("lmplz", "-o", ORDER, "-S", "4G", "-T", output.parent, "--text", text, "--arpa", output)


def _kenlm_binary(text: Path, output: Path) -> None:
    arpa = output.with_suffix(".arpa")
    _lmplz(text, arpa)
    _run("build_binary", arpa, output)
    arpa.unlink()


def _kept(trial: Trial, ending: str) -> Path:
    """Where a model stays between the runs that only query it."""
    return trial.data.tokens().with_suffix(ending)


def ours_binary(trial: Trial) -> Figures:
    with trial.timed():
        _train(trial, trial.data.tokens(), trial.folder / "model.lxs")
    return _size((trial.folder / "model.lxs").replace(_kept(trial, ".lxs")))


def kenlm_binary(trial: Trial) -> Figures:
    with trial.timed():
        _kenlm_binary(trial.data.tokens(), trial.folder / "model.klm")
    return _size((trial.folder / "model.klm").replace(_kept(trial, ".klm")))


def ours_arpa(trial: Trial) -> Figures:
    with trial.timed():
        _train(trial, trial.data.tokens(), trial.folder / "model.arpa")
    return _size(trial.folder / "model.arpa")


def kenlm_arpa(trial: Trial) -> Figures:
    with trial.timed():
        _lmplz(trial.data.tokens(), trial.folder / "model.arpa")
    return _size(trial.folder / "model.arpa")


def ours_score(trial: Trial) -> Figures:
    """Both sides open their model before the clock starts. Ours opens each part on first use."""
    import lexiscope as lx

    if not _kept(trial, ".lxs").exists():
        _train(trial, trial.data.tokens(), _kept(trial, ".lxs"))
    model = lx.load(_kept(trial, ".lxs"), lx.NgramModel)
    model.perplexity(lx.Corpus.from_text("one of the most qzxv"))
    with trial.timed():
        total = model.perplexity(lx.Corpus.read(trial.data.tokens("test")), threads=trial.threads)
    return {"perplexity": total.perplexity}


def kenlm_score(trial: Trial) -> Figures:
    import kenlm

    if not _kept(trial, ".klm").exists():
        _kenlm_binary(trial.data.tokens(), _kept(trial, ".klm"))
    model = kenlm.Model(str(_kept(trial, ".klm")))
    text = trial.data.tokens("test")
    with trial.timed(), text.open("rb") as lines:
        log10 = sum(map(model.score, lines))
    tokens = sum(len(line.split()) + 1 for line in text.read_bytes().splitlines())
    return {"perplexity": 10 ** (-log10 / tokens)}


JOBS = [
    Job(
        "ngram-train",
        "Kneser-Ney 5-gram, to a queryable file",
        ours_binary,
        [Peer("kenlm", kenlm_binary, programs=_KENLM)],
    ),
    Job(
        "ngram-arpa",
        "Kneser-Ney 5-gram, to ARPA",
        ours_arpa,
        [Peer("kenlm", kenlm_arpa, programs=["lmplz"])],
    ),
    Job(
        "ngram-score",
        "Score held-out text with the 5-gram",
        ours_score,
        [Peer("kenlm", kenlm_score, modules=["kenlm"], programs=_KENLM)],
    ),
]
