import gzip
import math
import re
import shutil
import subprocess

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import lexiscope as lx
from lexiscope.corpus.spans import Spans
from lexiscope.ngram.arpa.printing import Printer
from naive_ngrams import as_text, sentences

EXPRESSIBLE = ["kneser-ney", "witten-bell", "interpolation", "katz", "stupid-backoff"]
SMALL = """\\data\\
ngram 1=5
ngram 2=3

\\1-grams:
-2\t<unk>\t0
-99\t<s>\t-0.5
-0.7\t</s>\t0
-0.5\towls\t-0.25
-0.6\thunt\t0

\\2-grams:
-0.1\t<s> owls
-0.2\towls hunt
-0.3\thunt </s>

\\end\\
"""


def entries(text):
    """n-gram → (log10 probability, back-off), for a file with tabs."""
    lines = (line.split("\t") for line in text.split("\n") if "\t" in line)
    return {line[1]: (float(line[0]), float([*line, 0][2])) for line in lines}


def naive_score(table, order, words):
    def log10(ngram):
        if (key := " ".join(ngram)) in table:
            return table[key][0]
        return table.get(" ".join(ngram[:-1]), (0, 0))[1] + log10(ngram[1:])

    marked = ["<s>", *(word if word in table else "<unk>" for word in words), "</s>"]
    return sum(log10(marked[max(end - order, 0) : end]) for end in range(2, len(marked) + 1))


@pytest.fixture(scope="module")
def speeches(tmp_path_factory):
    """Real text, already split into tokens: a file to train on, and lines to score."""
    lines = list(lx.Corpus.read(*lx.Corpus.read("sotu").paths[-12:], unit="sentence").sequences())
    lines = [" ".join(lx.Words().split(line)) for line in lines]
    path = tmp_path_factory.mktemp("speeches") / "train.txt"
    path.write_text("\n".join(lines[:-200]) + "\n", encoding="utf-8")
    return path, lines[-200:]


@pytest.mark.parametrize("method", EXPRESSIBLE)
@settings(max_examples=15)
@given(
    sentences, st.integers(1, 4), st.integers(0, 1), st.lists(st.sampled_from("abcz"), max_size=6)
)
def test_a_written_file_scores_as_the_model_does(tmp_path, method, lines, order, prune, words):
    corpus, path = lx.Corpus.from_text(as_text(lines)), tmp_path / "model.arpa"
    model = lx.NgramModel.train(corpus, order, method, prune=prune, tokenizer="whitespace")
    model.save(path)
    expected = pytest.approx(model.score(" ".join(words)).log10_prob, abs=1e-5)
    assert naive_score(entries(path.read_text()), order, words) == expected
    reread = lx.load(path)
    assert reread.score(" ".join(words)).log10_prob == expected
    assert reread.next(" ".join(words)).probabilities.sum() == pytest.approx(1, abs=1e-5)
    assert reread.explain("a", "b").prob == pytest.approx(model.next("a")["b"], rel=1e-5)


@pytest.mark.parametrize(
    "options",
    [
        {"smoothing": "mle"},
        {"smoothing": "laplace"},
        {"closed_vocabulary": True},
        {"boundaries": False},
    ],
)
def test_what_arpa_cannot_express_is_refused(tmp_path, options):
    with pytest.raises(lx.SettingError, match="ARPA cannot express"):
        lx.NgramModel.train(lx.Corpus.read("fruit"), **options).save(tmp_path / "model.arpa")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("kind", ["words", "chars", "byte", "char"])
def test_the_tokenizer_travels_beside_the_file(tmp_path, kind):
    corpus = lx.Corpus.from_text("The 5% owls\thunt, γάτα.\nThe owls %20 <UNK> swim")
    tokenizer = lx.BPE.train(corpus, merges=12, level=kind) if kind in ("byte", "char") else kind
    model = lx.NgramModel.train(corpus, 3, tokenizer=tokenizer)
    model.save(tmp_path / "model.arpa")
    lx.load(tmp_path / "model.arpa").save(tmp_path / "converted.lxs")
    expected = model.score("The owls\thunt 5% of γ%20z.")
    for name in ("model.arpa", "converted.lxs"):
        assert lx.load(tmp_path / name).score(expected.text)[1:-1] == pytest.approx(expected[1:-1])


def test_a_tokenizer_left_by_another_model_is_not_used(tmp_path):
    path = tmp_path / "model.arpa"
    lx.NgramModel.train(lx.Corpus.read("fruit")).save(path)
    path.write_text(SMALL)
    assert lx.load(path).tokenizer.kind == "whitespace"
    assert lx.load(path, tokenizer="words").score("Owls hunt").log10_prob == pytest.approx(-0.6)


@pytest.mark.parametrize(
    "saved",
    [
        SMALL.encode(),
        SMALL.replace("\n", "\r\n").encode("utf-8-sig"),
        SMALL.encode("utf-16"),
        gzip.compress(SMALL.encode(), mtime=0),
        SMALL.replace("\t", "  ").replace("<unk>", "<UNK>").rstrip().encode(),
        SMALL.replace("\t0\n", "\n").replace("-99", "-inf").encode(),
        SMALL.replace("ngram 1=", "ngram  1=     ").replace("-0.2\t", "-2e-1\t").encode(),
        ("A model.\nIt starts at \\data\\ and has\n\\1-grams:\n-1 x\n\n" + SMALL).encode(),
    ],
)
def test_dialects(tmp_path, saved):
    (tmp_path / "model").write_bytes(saved)
    model = lx.load(tmp_path / "model")
    assert model.score("owls hunt").log10_prob == pytest.approx(-0.6)
    assert model.score("hunt owls swim").log10_prob == pytest.approx(-1.1 - 0.5 - 2.25 - 0.7)


def test_missing_contexts_and_no_unknown_word(tmp_path):
    text = SMALL.replace("ngram 2=3", "ngram 2=3\nngram 3=1\nngram 4=1").replace("1=5", "1=4")
    higher = (
        "\\3-grams:\n-0.05\towls owls hunt\t-0.4\n\\4-grams:\n-0.01\thunt owls hunt owls\n\\end"
    )
    text = text.replace("-2\t<unk>\t0\n", "").replace("\\end", higher)
    (tmp_path / "model").write_text(text)
    model, table = lx.load(tmp_path / "model"), {**entries(text), "<unk>": (-100, 0)}
    for line in ("owls owls hunt hunt", "hunt owls hunt owls", "swim"):
        assert model.score(line).log10_prob == pytest.approx(naive_score(table, 4, line.split()))


@pytest.mark.parametrize(
    ("old", "new", "named"),
    [
        ("\\end\\\n", "", "cut short"),
        ("2=3", "2=999999999999", "header counts"),
        ("-0.2\t", "0.2\t", "bad number"),
        ("-0.2\t", "nan\t", "bad number"),
        ("owls hunt", "owls swim", "no unigram"),
        ("owls hunt", "owls", "no 2-gram entry"),
        ("owls hunt", "<s> owls", "twice"),
        ("\\2-grams", "\\3-grams", "out of place"),
    ],
)
def test_a_broken_file_is_refused_with_the_cause(tmp_path, old, new, named):
    (tmp_path / "model").write_text(SMALL.replace(old, new))
    with pytest.raises(lx.InputError, match=named):
        lx.load(tmp_path / "model")


@settings(max_examples=200)
@given(st.integers(0, len(SMALL)), st.integers(0, 12), st.text("\\\n\t -.e019<>/sunk", max_size=6))
def test_any_edit_gives_a_model_or_our_error(tmp_path, start, length, inserted):
    (tmp_path / "model").write_text(SMALL[:start] + inserted + SMALL[start + length :])
    try:
        model = lx.load(tmp_path / "model")
    except lx.InputError:
        return
    assert not math.isnan(model.score("owls hunt owls swim").log10_prob)


@pytest.mark.parametrize("name", ["cmuslm-100", "kenlm-test", "kenlm-test_nounk", "quicklm-turtle"])
def test_other_tools_files(shared_data, name):
    path = shared_data / "formats" / "arpa" / f"{name}.arpa"
    model, table, n = lx.load(path), {"<unk>": (-100, 0)}, 0
    for line in path.read_text().rpartition("\n\\data\\")[2].replace("<UNK>", "<unk>").splitlines():
        fields = line.split()
        n += line.endswith("-grams:")
        if n and len(fields) > n:
            table[" ".join(fields[1 : n + 1])] = float(fields[0]), float([*fields, 0][n + 1])
    phrases = [[w for w in key.split() if w not in ("<s>", "</s>")] for key in table]
    for first, second in zip(phrases[::-7], phrases[::5], strict=False):
        words = [*first, *second, "zzz"]
        expected = naive_score(table, n, words)
        assert model.score(" ".join(words)).log10_prob == pytest.approx(expected, abs=1e-4)


@pytest.mark.skipif(not shutil.which("lmplz"), reason="needs KenLM's lmplz on PATH")
@pytest.mark.parametrize("prune", [[0], [0, 1, 2]])
def test_matches_lmplz_entry_by_entry(tmp_path, speeches, prune):
    text, _ = speeches
    command = ["lmplz", "-o", "4", "-S", "100M", "--text", text, "--prune", *map(str, prune)]
    theirs = entries(subprocess.run(command, capture_output=True, check=True).stdout.decode())
    model = lx.NgramModel.train(lx.Corpus.read(text), 4, prune=prune, tokenizer="whitespace")
    model.save(tmp_path / "model.arpa")
    ours = entries((tmp_path / "model.arpa").read_text(encoding="utf-8"))
    assert ours.keys() == theirs.keys()
    ours["<s>"] = (0, ours["<s>"][1])  # never predicted: lmplz writes 0, and we -99
    # lmplz miscounts one n-gram of each order when it estimates its discounts.
    assert np.abs(np.array(list(ours.values())) - [theirs[key] for key in ours]).max() < 2e-3


@pytest.mark.skipif(not shutil.which("lmplz"), reason="needs KenLM's query on PATH")
@pytest.mark.parametrize(("method", "order"), [*((m, 4) for m in EXPRESSIBLE), ("kneser-ney", 1)])
def test_kenlm_scores_our_file_as_we_do(tmp_path, speeches, method, order):
    text, lines = speeches
    model = lx.NgramModel.train(lx.Corpus.read(text), order, method, tokenizer="whitespace")
    model.save(tmp_path / "model.arpa")
    command = ["query", "-v", "sentence", tmp_path / "model.arpa"]
    piped = "\n".join([*lines, ""]).encode()
    output = subprocess.run(command, input=piped, capture_output=True, check=True).stdout.decode()
    theirs = [float(line.split()[1]) for line in output.splitlines() if line.startswith("Total:")]
    assert [model.score(line).log10_prob for line in lines] == pytest.approx(theirs, abs=1e-3)


@given(st.floats(-99, 99) | st.integers(-(10**8), 10**8).map(lambda n: n / 10**4))
def test_numbers_are_printed_to_seven_places(value):
    printer, values = Printer(Spans.of([b"a", b"x" * 41])), np.array([value])
    line = bytes(printer.lines(np.array([[1, 0]], np.uint32), values, values)).decode()
    number, words, backoff = line.removesuffix("\n").split("\t")
    assert (words, backoff) == ("x" * 41 + " a", number)
    assert float(number) == pytest.approx(value, abs=5.1e-8)
    assert re.fullmatch(r"0|-?\d+(\.\d{0,6}[1-9])?", number)
