"""How each trainer's time and memory grow: on 10 MB, on 100 MB, and on 100 MB as one line.

Run `python -m benchmarks.growth [TRAINER...]`. Each figure is one whole command.
"""

import argparse
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.data import Data
from benchmarks.process import run_command
from lexiscope.native.cache import user_cache

TRAINERS = {
    "bpe": "--vocab-size 32000",
    "ngram": "--order 5",
    "neural": "--epochs 1 --min-count 5 --dim 32 --hidden 32 --samples 64 --batch 2048",
    "skipgram": "--epochs 1",
    "cbow": "--epochs 1",
    "fasttext": "--epochs 1",
    "glove": "--epochs 1",
    "svd": "",
}


def measure(*arguments: object) -> str:
    cost = run_command(*arguments)
    return f"{cost.seconds:.1f} s, {cost.peak_bytes / 1e6:,.0f} MB" if cost else "failed"


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks.growth", description=__doc__)
    parser.add_argument("trainers", nargs="*", default=list(TRAINERS))
    parser.add_argument("--data", type=Path, default=Path("../shared/data"))
    options = parser.parse_args()
    data = Data(options.data, user_cache() / "benchmarks", quick=False)
    data.work.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=data.work) as scratch:
        endless, output = Path(scratch, "endless.txt"), Path(scratch, "model.lxs")
        with data.text().open("rb") as lines, endless.open("wb") as file:
            file.writelines(line.replace(b"\n", b" ") for line in lines)
        print("| `train` | 10 MB | 100 MB | 100 MB, one line |\n|---|---|---|---|")
        for name in options.trainers:
            flags = "-o", output, *TRAINERS[name].split()
            measure("train", name, "likes", "-o", output)  # fills the kernel cache
            texts = data.text("test"), data.text("train"), endless
            cells = (measure("train", name, text, *flags) for text in texts)
            print(f"| `{f'{name} {TRAINERS[name]}'.strip()}` | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
