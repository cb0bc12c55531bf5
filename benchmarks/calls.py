"""Every public Python call, on inputs small, large and odd.

A call that takes under a tenth of a second is run again in a loop, as a program would run it.
"""

import argparse
import sys
from timeit import Timer

import lexiscope as lx
from benchmarks.inputs import each_input, input_options
from benchmarks.report import markdown
from lexiscope.native.warmup import kernels_in

# a, b and c are the commonest words, and `line` is made of them. Each call may use the names above.
CALLS = """\
corpus = lx.Corpus.read("TEXT"); sum(1 for _ in corpus.sequences())
tokens = lx.tokenize_corpus(corpus, "words")
lx.tokenize_corpus(corpus, "whitespace")
lx.tokenize_corpus(corpus, "chars")
lx.CorpusStats.of(tokens).summary()
lx.Split.of(corpus)
tokens.tokenizer.encode(line)
index = lx.CorpusIndex.of(tokens)
index.count(line)
index.continuations(a, limit=10)
next(index.search(a).lines(60))
index.longest_suffix(line)
bpe = lx.BPE.train(corpus, 8000)
ids = bpe.encode(line)
bpe.decode(ids)
bpe.offsets(line)
bpe.truncated(3)
bpe.history(corpus)
lx.encode_documents(bpe, corpus).array()
lx.compare_tokenizers({"bpe": bpe}, corpus)
bpe.save("bpe.json")
lx.load("bpe.json")
lx.NgramModel.train(corpus, 10, tokenizer="chars")
model = lx.NgramModel.train(tokens, 3)
model.save("model.lxs")
lx.load("model.lxs").next(a)
model.next(line)
model.next(line).top(10)
model.explain(line, b)
model.score(line)
model.surprisals(line)
lx.complete(model, line)
lx.generate(model, a, lx.Decoding(top_p=0.9), seed=1, max_tokens=20)
lx.generate(model, a, lx.Decoding(beams=5), max_tokens=20)
model.perplexity(corpus)
model.smoothed("mle").perplexity(corpus)
model.smoothed("laplace").perplexity(corpus)
model.smoothed("interpolation").perplexity(corpus)
model.smoothed("katz").perplexity(corpus)
model.smoothed("stupid-backoff").perplexity(corpus)
model.smoothed("witten-bell").perplexity(corpus)
sum(1 for _ in model.scores(corpus))
lx.compare_models({"model": model}, corpus)
model.filter(corpus, "kept.txt")
lx.NgramTable(model, sort="count").rows(0, 50)
lx.NgramTable(model, sort="prob").rows(0, 50)
lx.NgramTable(model, 2, sort="association").rows(0, 50)
model.save("model.arpa")
lx.load("model.arpa")
neural = lx.NeuralModel.train(tokens, epochs=1, dim=16, hidden=16, samples=32, batch=4096)
neural.next(line)
neural.score(line)
mixed = lx.Mixture([model, neural], cache=True)
mixed.next(line)
mixed.score(line)
vectors = lx.Vectors.train(tokens, "skipgram", dim=300, epochs=1)
vectors[a]
vectors.similarity(a, b)
vectors.similar(a)
vectors.analogy(a, b, c)
vectors.map(a)
vectors.axis(a, b)
vectors.contexts(a)
lx.evaluate_vectors(vectors, data / "evaluation" / "SimLex-999.txt")
vectors.save("vectors.vec")
lx.load("vectors.vec")
vectors.save("vectors.bin")
lx.load("vectors.bin")
vectors.save("vectors.lxs")
lx.load("vectors.lxs").similar(a)""".splitlines()

_LOOP_SECONDS = 0.1


def _time(call: str, names: dict[str, object]) -> str:
    compiled = compile(call, "<call>", "exec")
    timer = Timer(lambda: exec(compiled, names))
    try:
        seconds = timer.timeit(1)
        if seconds < _LOOP_SECONDS:
            loops = int(_LOOP_SECONDS / timer.timeit(1)) + 1
            seconds = timer.timeit(loops) / loops
    except lx.LexiscopeError:
        return "refused"
    return f"{1000 * seconds:,.{3 if seconds < 0.001 else 1}f}"


def main() -> None:
    options = input_options(argparse.ArgumentParser("python -m benchmarks.calls", None, __doc__))
    data = options.data.resolve()
    rows = {call: [f"`{call}`"] for call in CALLS}
    for name, words in each_input(options):
        for kernel in kernels_in("lexiscope"):
            kernel.compile()  # loading them is a cost of starting, which the sweep has
        names = {
            "lx": lx,
            "data": data,
            "line": " ".join(words[:8]),
            **dict(zip("abc", words, strict=False)),
        }
        for call, row in rows.items():
            row.append(_time(call, names))
            print(f"{name}: {row[-1]} {call}", file=sys.stderr)
    print(markdown([["Milliseconds", *options.inputs], *rows.values()]))


if __name__ == "__main__":
    main()
