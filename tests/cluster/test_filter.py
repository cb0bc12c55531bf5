import gzip
import json
import math
from pathlib import Path

import pytest

import lexiscope as lx


@pytest.fixture
def run(cli, texts, model):
    return lambda *arguments, **options: cli("filter", texts / "model.lxs", *arguments, **options)


def test_a_threshold_keeps_the_lines_that_score_says_it_should(run, texts, model):
    rows = list(model.scores(lx.Corpus.read(texts / "lines.txt")))
    limit = sorted(row.bits_per_byte for row in rows)[400]
    bins = run(texts / "lines.txt", "-o", "out.txt", "--threshold", limit, "--json").rows
    kept = [row.text for row in rows if row.bits_per_byte <= limit]
    assert Path("out.txt").read_text().splitlines() == kept
    assert sum(each["documents"] for each in bins) == len(rows)
    for each in bins:
        inside = [r for r in rows if each["above"] < r.bits_per_byte <= (each["up_to"] or math.inf)]
        assert each["documents"] == len(inside)
        assert each["kept"] == sum(row.bits_per_byte <= limit for row in inside)


@pytest.mark.parametrize("min_count", [1, 5, 50])
def test_gibberish_goes_at_any_minimum_count(texts, tmp_path, min_count):
    model = lx.NgramModel.train(
        lx.Corpus.read(
            texts / "small" / "000.txt",
            *sorted(path for path in (texts / "small").iterdir() if "qzx" not in path.read_text()),
        ),
        min_count=min_count,
    )
    corpus = lx.Corpus.from_text("qzx vvk plorp\nthe people of the country are at peace")
    model.filter(corpus, tmp_path / "out.txt")
    assert (tmp_path / "out.txt").read_text() == "the people of the country are at peace\n"


def test_records_are_written_back_byte_for_byte(run):
    good = [
        b'{ "n":1.50,\t"text" : "the people\\nof the \\u0055nited States", "\xc3\xa9": [] }\r\n',
        b'{"text":"the government of the United States \xe2\x80\xa8","n":1e3}\n',
        b'{"text": "it is the duty of the people"}',
    ]
    bad = [
        b'{"text": ""}\n',
        b"\n",
        b'{"text": null}\n{"text": "<s> </s>"}\n',
        b'{"text": "zq xv"}\n',
    ]
    Path("in.jsonl").write_bytes(b"".join([bad[0], good[0], *bad[1:3], good[1], bad[3], good[2]]))
    Path("blank.jsonl").write_text("\n")
    result = run("blank.jsonl", "in.jsonl", "-o", "out.jsonl.GZ", "--percentile", "42")
    assert "3 of 7 documents" in result.err
    assert gzip.decompress(Path("out.jsonl.GZ").read_bytes()) == b"".join(good) + b"\n"


def test_a_record_is_scored_as_one_document(texts, model, tmp_path):
    cached = lx.Mixture([model], weights=[0.8, 0.2], cache=True)
    lines = (texts / "records.jsonl").read_text().splitlines()[:40]
    (tmp_path / "in.jsonl").write_text("\n".join(lines))
    alone = [lx.Corpus.from_text(json.loads(line)["text"]) for line in lines]
    bits = [cached.perplexity(each).bits_per_byte for each in alone]
    result = cached.filter(lx.Corpus.read(tmp_path / "in.jsonl"), tmp_path / "out.jsonl")
    limit = sorted(bits)[19]
    assert result.buckets[0].max_bits_per_byte == pytest.approx(limit, rel=1e-12)
    kept = [line for line, own in zip(lines, bits, strict=True) if own <= limit]
    assert (tmp_path / "out.jsonl").read_text().splitlines() == kept


def test_buckets_share_out_every_document_in_order(run, texts):
    assert run(texts / "records.jsonl", "-o", "out.jsonl", "--buckets", "3").status == 0
    buckets = [Path(f"out.{n}.jsonl").read_text().splitlines() for n in (1, 2, 3)]
    ids = [[json.loads(line)["id"] for line in bucket] for bucket in buckets]
    assert all(each == sorted(each) for each in ids)
    assert max(map(len, ids)) - min(map(len, ids)) <= 1
    everything = (texts / "records.jsonl").read_text().splitlines()
    assert sorted(line for bucket in buckets for line in bucket) == sorted(everything)


def test_paragraphs_stay_paragraphs(run):
    text = "of the\npeople\n\nzq xv\n\nthe United\nStates\n"
    run("-", "-o", "out.txt", "--unit", "paragraph", "--percentile", "60", stdin=text)
    assert Path("out.txt").read_text() == "of the people\n\nthe United States\n\n"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("a.txt --threshold nan", "above 0"),
        ("a.txt --threshold 3,2", "each above the last"),
        ("a.txt --percentile 0", "at most 100"),
        ("a.txt --percentile 101", "at most 100"),
        ("a.txt --buckets 1", "from 2 to"),
        ("a.txt --buckets 2 --threshold 2", "only one of"),
        ("a.txt a.jsonl", "each kind by itself"),
        ("sotu --sample-size 5KB", "a whole corpus"),
        ("a.csv", "another kind of table"),
        ("empty.jsonl", "is empty"),
        ("out.txt", "also an input"),
        ("out.1.txt --buckets 2", "also an input"),
    ],
)
def test_refusals_leave_the_output_alone(run, arguments, message):
    contents = {"a.jsonl": '{"text": "owl"}', "a.csv": "text\nowl", "empty.jsonl": ""}
    for name, content in (
        contents | dict.fromkeys(["a.txt", "out.txt", "out.1.txt"], "owl")
    ).items():
        Path(name).write_text(content)
    assert message in run(*arguments.split(), "-o", "out.txt").error
    assert Path("out.txt").read_text() == Path("out.1.txt").read_text() == "owl"


def test_lines_are_written_as_they_came_and_scored_without_their_markers(cli):
    lines = ["<s> I like pears </s>", "use <s>strike</s>", "qzx vvk plorp"]
    cli("train", "ngram", "likes", "-o", "m.lxs")
    for share, kept in [(100, lines), (30, lines[:1])]:
        cli("filter", "m.lxs", "-", "-o", "out.txt", "--percentile", share, stdin="\n".join(lines))
        assert Path("out.txt").read_text().splitlines() == kept
    whole = "filter", "m.lxs", "fruit", "--unit", "file", "-o"
    assert ".jsonl" in cli(*whole, "out.txt").error
    assert cli(*whole, "-").rows == [{"text": "I like apples\nI love oranges\n"}]
    cli(*whole, "out.jsonl")
    assert json.loads(Path("out.jsonl").read_text()) == {"text": "I like apples\nI love oranges\n"}


def test_impossible_documents_do_not_fill_a_percentile(cli):
    cli("train", "ngram", "fruit", "-o", "m.lxs", "--smoothing", "mle")
    cli("filter", "m.lxs", "-", "-o", "out.txt", stdin="a\nb\nI like apples\nc\n")
    assert Path("out.txt").read_text() == "I like apples\n"


def test_a_pipe_gets_what_a_file_would_and_nothing_else(run, texts):
    piped = run("-", "-o", "-", stdin=(texts / "lines.txt").read_bytes())
    run(texts / "lines.txt", "-o", "out.txt")
    assert piped.data == Path("out.txt").read_bytes() != b""
    assert piped.err.startswith("Kept ")
    assert "a file each" in run(texts / "lines.txt", "-o", "-", "--buckets", 2).error
    assert "--json" in run(texts / "lines.txt", "-o", "-", "--json").error
