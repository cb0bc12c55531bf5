"""Downloads, from a server on this machine. No test goes to a real address."""

import hashlib
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest

import lexiscope as lx
from lexiscope.corpus import downloads
from lexiscope_corpora import CORPORA, PRETRAINED, SETS, Download, Entry


class Quiet(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


@pytest.fixture
def server(tmp_path, monkeypatch):
    monkeypatch.setattr(downloads, "user_cache", lambda: tmp_path / "cache")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    (folder := tmp_path / "served").mkdir()
    with HTTPServer(("127.0.0.1", 0), partial(Quiet, directory=folder)) as running:

        def publish(entries, name, text):
            (folder / name).write_text(text)
            checksum = f"sha256:{hashlib.sha256(text.encode()).hexdigest()}"
            download = Download(name, f"http://127.0.0.1:{running.server_port}/{name}", checksum)
            monkeypatch.setitem(
                entries, name, Entry(name, "A test", "Its maker", downloads=(download,))
            )
            return folder / name

        running.publish = publish
        threading.Thread(target=running.serve_forever, args=[0.01]).start()
        yield running
        running.shutdown()


def test_a_corpus_is_fetched_once_and_credited(server, cli):
    served = server.publish(CORPORA, "tale", "once upon a time\n")
    first = cli("stats", "tale", "--json")
    assert (first.rows[0]["tokens"], first.err) == (4, "tale: Its maker.\n")
    served.unlink()
    again = cli("stats", "tale", "--json")
    assert (again.rows, again.err) == (first.rows, "")


def test_vectors_and_sets_go_by_name(server, cli):
    server.publish(PRETRAINED, "tiny", "a 1.0 0.0\nb 1.0 1.0\nc 0.0 1.0\n")
    server.publish(SETS, "pairs", "a\tb\t9\na\tc\t1\n")
    assert [row["here"] for row in cli("corpora", "--json").rows if row["name"] == "tiny"] == [
        False
    ]
    assert cli("corpora", "tiny", "--json").rows[0]["here"]
    (row,) = cli("evaluate", "tiny", "pairs", "--json").rows
    assert (row["set"], row["score"], row["coverage"]) == ("pairs", pytest.approx(1), 1)


def test_with_no_network_the_file_can_be_put_in_place(server, cli, tmp_path):
    served = server.publish(CORPORA, "tale", "once upon a time\n")
    server.shutdown()
    server.server_close()
    place = tmp_path / "cache" / "data" / "tale"
    error = cli("stats", "tale").error
    assert "no network" in error
    assert error.endswith(f"put it at {place}")
    place.write_text("something else")
    assert "fails its checksum" in cli("stats", "tale").error
    served.replace(place)
    assert cli("stats", "tale", "--json").rows[0]["tokens"] == 4


def test_a_wrong_missing_or_cancelled_download_leaves_nothing(server, tmp_path):
    served = server.publish(CORPORA, "tale", "once upon a time\n" * 50_000)
    with pytest.raises(lx.CancelledError):
        lx.Corpus.read("tale", progress=lx.Progress(lambda p: p.done and p.cancel()))
    served.write_text("altered")
    with pytest.raises(lx.InputError, match="fails its checksum"):
        lx.Corpus.read("tale")
    served.unlink()
    with pytest.raises(lx.InputError, match="the server said 404"):
        lx.Corpus.read("tale")
    assert not list((tmp_path / "cache" / "data").iterdir())


def test_the_catalogue_has_every_published_address(shared_data):
    listed = [
        line.split("\t")[1:] for line in (shared_data / "catalogue.tsv").read_text().splitlines()
    ]
    ours = [d for entry in (CORPORA | SETS | PRETRAINED).values() for d in entry.downloads]
    assert sorted([d.url, d.checksum] for d in ours) == sorted(listed[1:])
    assert len({d.file for d in ours}) == len(ours)
