"""A real scheduler and worker processes give what one machine gives."""

import gzip
import os
import shutil
import signal
import socket
import sys
from contextlib import contextmanager
from functools import partial
from itertools import count

import psutil
import pytest

import lexiscope as lx
from lexiscope.cluster import connecting
from lexiscope.cluster.parcels import Parcel
from lexiscope.cluster.workers import Workers

SHARDINGS = [
    ("lines.txt", 23_000),
    ("lines.txt", 1 << 20),
    ("records.jsonl", 37_000),
    ("small", 50_000),
    ("lines.txt.gz", 1000),
]


@pytest.fixture
def sharded(texts, monkeypatch, client):
    def read(name="lines.txt", size=23_000, **options):
        monkeypatch.setattr("lexiscope.cluster.dask_workers.SHARD_BYTES", size)
        monkeypatch.setattr("lexiscope.ngram.counting.SHARD_POSITIONS", max(size // 40, 500))
        monkeypatch.setattr("lexiscope.corpus.files.CHUNK_BYTES", 8192)
        (texts / "lines.txt.gz").write_bytes(gzip.compress((texts / "lines.txt").read_bytes()))
        return lx.Corpus.read(texts / name, **options)

    return read


def saved(model, folder):
    model.save(folder / "saved.lxs")
    return (folder / "saved.lxs").read_bytes()


@pytest.mark.parametrize(
    ("sharding", "unit"), zip(SHARDINGS, ["line", "sentence", None, None, None], strict=True)
)
def test_the_same_merges_and_ids(sharded, client, tmp_path, sharding, unit):
    corpus, level = sharded(*sharding, unit=unit), "char" if sharding[0] == "small" else "byte"
    settings = {"merges": 300, "level": level, "special_tokens": ["<|end|>"]}
    bpe = lx.BPE.train(corpus, cluster=client, **settings)
    assert saved(bpe, tmp_path) == saved(lx.BPE.train(corpus, **settings), tmp_path)
    for read in (corpus, sharded(*sharding)):
        encode = partial(lx.encode_documents, bpe, read, separator="<|end|>")
        assert encode(cluster=client).array().tolist() == encode().array().tolist()


@pytest.mark.parametrize("sharding", SHARDINGS)
def test_the_same_ngram_file(sharded, client, tmp_path, sharding, monkeypatch):
    monkeypatch.setattr("lexiscope.cluster.parcels._SMALL_BYTES", 1000)
    corpus, prune = sharded(*sharding), sharding[1] % 3
    there = lx.NgramModel.train(corpus, 4, prune=prune, cluster=client, scratch=tmp_path)
    assert not list(tmp_path.iterdir())
    assert saved(there, tmp_path) == saved(lx.NgramModel.train(corpus, 4, prune=prune), tmp_path)


@pytest.mark.parametrize("sharding", SHARDINGS)
def test_the_same_scores_and_the_same_documents_kept(sharded, client, model, tmp_path, sharding):
    corpus = sharded(*sharding)
    assert list(model.scores(corpus, cluster=client)) == list(model.scores(corpus))
    assert model.perplexity(corpus, cluster=client) == model.perplexity(corpus)
    here = model.filter(corpus, tmp_path / "out")
    kept = (tmp_path / "out").read_bytes()
    assert model.filter(corpus, tmp_path / "out", cluster=client) == here
    assert (tmp_path / "out").read_bytes() == kept


@pytest.mark.parametrize("sharding", [("lines.txt", 40_000), ("lines.txt", 1000), SHARDINGS[2]])
def test_a_cache_remembers_its_whole_document(sharded, client, model, sharding):
    cached, corpus = lx.Mixture([model], weights=[0.8, 0.2], cache=True), sharded(*sharding)
    assert list(cached.scores(corpus, cluster=client)) == list(cached.scores(corpus))


@pytest.mark.parametrize("method", ["glove", "svd"])
def test_the_same_vectors_from_cooccurrences(sharded, client, tmp_path, method, monkeypatch):
    monkeypatch.setattr("lexiscope.cluster.parcels._SMALL_BYTES", 1000)
    train = partial(lx.Vectors.train, sharded(), method, dim=8, threads=1)
    assert saved(train(cluster=client, scratch=tmp_path), tmp_path) == saved(train(), tmp_path)


@contextmanager
def killing_a_worker(client, stage):
    """A `Progress` that kills one of this cluster's workers part-way through a stage."""
    client.wait_for_workers(2)
    before, killed = client.run(os.getpid), []

    def kill_one(progress):
        if not killed and progress.stage == stage and (progress.fraction or 0) > 0.3:
            holding = client.has_what()  # so that it takes unread work with it
            killed.append(before[max(holding, key=lambda worker: len(holding[worker]))])
            os.kill(killed[0], signal.SIGKILL)

    yield lx.Progress(kill_one)
    client.wait_for_workers(2)
    assert killed[0] not in client.run(os.getpid).values()


def test_a_worker_killed_mid_job_loses_and_doubles_nothing(sharded, client, model, tmp_path):
    corpus = sharded("records.jsonl", 6000)
    model.filter(corpus, tmp_path / "here")
    with killing_a_worker(client, "Reading") as progress:
        model.filter(corpus, tmp_path / "there", cluster=client, progress=progress)
    assert (tmp_path / "there").read_bytes() == (tmp_path / "here").read_bytes()


def test_a_worker_killed_while_counting_changes_no_count(sharded, client, tmp_path):
    train = partial(lx.NgramModel.train, sharded(size=6000), 4, scratch=tmp_path)
    with killing_a_worker(client, "Counting n-grams") as progress:
        there = train(cluster=client, progress=progress)
    assert saved(there, tmp_path) == saved(train(), tmp_path)


def test_a_worker_that_dies_inside_a_task(client, tmp_path):
    def work(number):
        if number == 5 and not (tmp_path / "died").exists():
            (tmp_path / "died").touch()
            os.kill(os.getpid(), signal.SIGKILL)
        return number

    assert list(Workers.of(cluster=client).map(work, range(20))) == list(range(20))
    assert (tmp_path / "died").exists()


def test_cancelling_stops_an_endless_job(client):
    progress = lx.Progress()
    results = Workers.of(None, progress, client).map(abs, count())
    next(results)
    progress.cancel()
    with pytest.raises(lx.CancelledError):
        list(results)


def test_faults_in_the_text_read_as_they_do_on_one_machine(client, model, tmp_path):
    (tmp_path / "bad.txt").write_bytes(b"ok\ncaf\xe9\n")
    (tmp_path / "blank.txt").write_bytes(b"\n\n")
    for name, message in [("bad.txt", "line 2: this is not utf-8"), ("blank.txt", "is empty")]:
        with pytest.raises(lx.InputError, match=message):
            model.perplexity(lx.Corpus.read(tmp_path / name), cluster=client)


def test_a_saved_model_travels_as_its_path(texts, model, tmp_path, monkeypatch):
    monkeypatch.setattr("lexiscope.cluster.parcels._SMALL_BYTES", 0)
    path = shutil.copy(texts / "model.lxs", tmp_path)
    opened = lx.load(path)
    first, second = Parcel(opened, None), Parcel(opened, None)
    assert len(first._packed) < (texts / "model.lxs").stat().st_size / 8
    assert first.content.score("the people") == model.score("the people")
    lx.NgramModel.train(lx.Corpus.read("fruit")).save(path)
    with pytest.raises(lx.ClusterError, match="changed while it was in use"):
        second.take()
    assert Parcel(opened, None).content.score("the people") == model.score("the people")


def test_a_local_cluster_listens_on_loopback_alone(client):
    client.wait_for_workers(2)
    pids = [os.getpid(), *client.run(os.getpid).values()]
    sockets = [each for pid in pids for each in psutil.Process(pid).net_connections()]
    assert {each.laddr.ip for each in sockets if each.status == "LISTEN"} == {"127.0.0.1"}
    assert client.scheduler.address.startswith("tls://127.0.0.1:")


def test_commands_join_a_scheduler_by_its_address(cli, client, texts, model, monkeypatch):
    monkeypatch.setattr("distributed.client.Security", lambda: client.security)
    joined = ["--cluster", client.scheduler.address]
    for command in (["score"], ["score", "--per-token"], ["perplexity"], ["filter", "-o", "a"]):
        arguments = [*command, texts / "model.lxs", texts / "small" / "001.txt", "--json"]
        assert cli(*arguments, *joined).rows == cli(*arguments).rows
    assert cli("train", "bpe", "low", "--merges", "5", "-o", "low.json", *joined).status == 0
    assert cli("encode", "low.json", "low", *joined).out == cli("encode", "low.json", "low").out


def test_an_unreachable_scheduler(cli, monkeypatch):
    pytest.importorskip("distributed")
    monkeypatch.setattr(connecting, "CONNECT_SECONDS", 0.3)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{closed.getsockname()[1]}"
        error = cli("train", "ngram", "fruit", "-o", "a.lxs", "--cluster", address).error
    assert f"Cannot reach a Dask scheduler at {address}" in error


def test_a_missing_extra(cli, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    error = cli("train", "ngram", "fruit", "-o", "a.lxs", "--cluster", "local").error
    assert "pip install '.[cluster]'" in error
