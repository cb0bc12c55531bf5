"""Every command, as a whole process, on inputs small, large and odd.

Run `python -m benchmarks.sweep [INPUT...]`. There are no peers here: it is for finding the
command that is far slower than the work it does.
"""

import argparse
import shlex
import sysconfig
from collections.abc import Callable
from contextlib import chdir
from pathlib import Path
from tempfile import TemporaryDirectory

import lexiscope as lx
from benchmarks.data import Data
from benchmarks.process import run_command
from lexiscope.native.cache import user_cache
from lexiscope.native.warmup import warm_up

# TEXT is the input, and WORD its commonest. Each command may use the files of those above it.
COMMANDS = """\
stats TEXT
tokenize TEXT
search TEXT WORD --limit 20
split TEXT -o parts
train bpe TEXT -o bpe.lxs --vocab-size 8000
merges bpe.lxs
pairs bpe.lxs TEXT --step 5
encode bpe.lxs TEXT -o ids.npy
decode bpe.lxs ids.npy
convert bpe.lxs bpe.json
train ngram TEXT -o chars.lxs --order 10 --tokenizer chars
train ngram TEXT -o model.lxs --order 2
info model.lxs
next model.lxs WORD
explain model.lxs WORD WORD
generate model.lxs --seed 1
ngrams model.lxs --limit 1000000
score model.lxs TEXT
perplexity model.lxs TEXT
filter model.lxs TEXT -o kept.txt
convert model.lxs model.arpa
info model.arpa
mix model.lxs --cache -o mixed.lxs
perplexity mixed.lxs TEXT
train skipgram TEXT -o vectors.lxs --dim 300 --epochs 1
similar vectors.lxs WORD
convert vectors.lxs vectors.vec
info vectors.vec""".splitlines()


def _text(*sources: Path | str) -> str:
    return "\n".join(lx.Corpus.read(*sources, unit="line").sequences()) + "\n"


def _python_source(_: Data) -> str:
    return _text(*sorted(Path(sysconfig.get_path("stdlib")).glob("*.py")))


INPUTS: dict[str, Callable[[Data], str]] = {
    "three lines": lambda _: _text("gustave"),
    "sotu": lambda _: _text("sotu"),
    "wiki": lambda data: _text(data.text()),
    "Chinese": lambda data: _text(data.source / "languages" / "zh.txt.gz"),
    "Arabic": lambda data: _text(data.source / "languages" / "ar.txt.gz"),
    "Python": _python_source,
    "short lines": lambda _: _text("sotu").replace(" ", "\n"),
    "one line": lambda _: _text("sotu").replace("\n", " "),
}


def _column(text: str, work: Path) -> list[str]:
    with TemporaryDirectory(dir=work) as folder, chdir(folder):
        Path("TEXT").write_text(text, encoding="utf-8")
        word = lx.CorpusStats.of(lx.Corpus.from_text(text[:100_000])).commonest(0, 1)[0][0]
        runs = (run_command(*shlex.split(c.replace("WORD", shlex.quote(word)))) for c in COMMANDS)
        return [f"{run.seconds:.1f}" if run else "refused" for run in runs]


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks.sweep", description=__doc__)
    parser.add_argument("inputs", nargs="*", default=list(INPUTS), help=", ".join(INPUTS))
    parser.add_argument("--data", type=Path, default=Path("../shared/data"))
    options = parser.parse_args()
    data = Data(options.data.resolve(), user_cache() / "benchmarks", quick=False)
    data.work.mkdir(parents=True, exist_ok=True)
    warm_up("lexiscope")
    columns = [_column(INPUTS[name](data), data.work) for name in options.inputs]
    print(f"| Seconds | {' | '.join(options.inputs)} |\n|---{'|---:' * len(columns)}|")
    for command, *cells in zip(COMMANDS, *columns, strict=True):
        print(f"| `{command}` | {' | '.join(cells)} |")


if __name__ == "__main__":
    main()
