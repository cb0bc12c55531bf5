"""Every command, as a whole process, on inputs small, large and odd.

There are no peers here: it is for finding the command that is far slower than the work it does.
"""

import argparse
import shlex
import sys

from benchmarks.inputs import each_input, input_options
from benchmarks.process import run_command
from benchmarks.report import markdown

# {0}, {1} and {2} are the commonest words. Each command may use the files of those above it.
COMMANDS = """\
--help
corpora
stats TEXT
tokenize TEXT
search TEXT {0} --limit 20
split TEXT -o parts
train bpe TEXT -o bpe.lxs --vocab-size 8000
merges bpe.lxs
pairs bpe.lxs TEXT --step 5
edit bpe.lxs --merges 5 -o short.lxs
compare bpe.lxs short.lxs --on TEXT
encode bpe.lxs TEXT -o ids.npy
decode bpe.lxs ids.npy
convert bpe.lxs bpe.json
train ngram TEXT -o chars.lxs --order 10 --tokenizer chars
train ngram TEXT -o model.lxs --order 2
info model.lxs
next model.lxs {0}
explain model.lxs {0} {1}
generate model.lxs --seed 1
ngrams model.lxs --limit 1000000
ngrams model.lxs --limit 1000000 --json
score model.lxs TEXT
score model.lxs TEXT --json
perplexity model.lxs TEXT
filter model.lxs TEXT -o kept.txt
convert model.lxs model.arpa
info model.arpa
mix model.lxs --cache -o mixed.lxs
perplexity mixed.lxs TEXT
train neural TEXT -o neural.lxs --epochs 1 --dim 16 --hidden 16 --samples 32 --batch 4096
next neural.lxs {0}
train cbow TEXT -o cbow.lxs --epochs 1
train glove TEXT -o glove.lxs --epochs 1
train svd TEXT -o svd.lxs
train fasttext TEXT -o fasttext.lxs --epochs 1
subwords fasttext.lxs {0}
train skipgram TEXT -o vectors.lxs --dim 300 --epochs 1
similar vectors.lxs {0}
analogy vectors.lxs {0} {1} {2}
map vectors.lxs {0}
axis vectors.lxs {0} {1}
contexts vectors.lxs {0}
overlap vectors.lxs cbow.lxs {0}
evaluate vectors.lxs {data}/evaluation/questions-words.txt
convert vectors.lxs vectors.vec
info vectors.vec""".splitlines()


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks.sweep", description=__doc__)
    options = input_options(parser)
    data = options.data.resolve()
    rows = {command: [f"`{command}`"] for command in COMMANDS}
    for name, words in each_input(options):
        for command, row in rows.items():
            cost = run_command(*(part.format(*words, data=data) for part in shlex.split(command)))
            row.append(f"{cost.seconds:.2f}" if cost else "refused")
            print(f"{name}: {row[-1]} {command}", file=sys.stderr)
    print(markdown([["Seconds", *options.inputs], *rows.values()]))


if __name__ == "__main__":
    main()
