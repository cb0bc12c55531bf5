import errno
import os
import struct
from dataclasses import replace

import numpy as np
import pytest

import lexiscope as lx
from lexiscope.storage import container
from lexiscope.storage.atomic import check_output
from lexiscope.storage.container import write_record


@pytest.fixture(scope="module")
def model():
    return lx.NgramModel.train(lx.Corpus.read("gustave"), 3, "laplace", alpha=0.5)


@pytest.fixture
def saved(model, tmp_path):
    model.save(tmp_path / "model.lxs")
    return tmp_path / "model.lxs"


def test_a_saved_model_is_the_same_model(model, saved, tmp_path):
    opened = lx.load(saved)
    assert opened.describe() == model.describe()
    assert np.array_equal(opened.next("I").probabilities, model.next("I").probabilities)
    opened.save(tmp_path / "again.lxs")
    assert (tmp_path / "again.lxs").read_bytes() == saved.read_bytes()
    assert lx.load(saved, lx.Tokenizer).tokens("I AM") == ["i", "am"]


def test_any_flipped_byte_or_cut_is_refused(saved):
    whole = saved.read_bytes()
    for place in [*range(40), *range(40, len(whole), 13)]:
        flipped = whole[:place] + bytes([whole[place] ^ 4]) + whole[place + 1 :]
        for damaged in (flipped, whole[:place]):
            saved.unlink()
            saved.write_bytes(damaged)
            with pytest.raises(lx.InputError):
                lx.load(saved)


def test_a_large_file_is_checked_as_it_is_used(model, tmp_path, monkeypatch):
    monkeypatch.setattr(container, "_CHECK_AT_ONCE", 0)
    path = tmp_path / "model.lxs"
    model.save(path)
    trigrams = model.trie.words(3).tobytes()
    path.write_bytes(path.read_bytes().replace(trigrams, trigrams[::-1]))
    opened = lx.load(path)
    with pytest.raises(lx.InputError, match="checksum"):
        opened.next("I am")


@pytest.mark.parametrize("name", ["words", "children"])
def test_arrays_that_would_mislead_a_kernel_are_refused(model, tmp_path, name):
    record = model.to_record()
    level = record.parts["2"]
    wild = level.arrays[name].copy()
    wild[1] = 10**9
    record.parts["2"] = replace(level, arrays={**level.arrays, name: wild})
    write_record(tmp_path / "model.lxs", record)
    with pytest.raises(lx.InputError, match="damaged"):
        lx.load(tmp_path / "model.lxs").score("I am Gustave")


def test_a_newer_version_is_refused_by_name(saved):
    whole = saved.read_bytes()
    saved.write_bytes(whole[:8] + struct.pack("<Q", 7) + whole[16:])
    with pytest.raises(lx.InputError, match=r"version 7.*Upgrade"):
        lx.load(saved)


def test_a_full_disk_leaves_the_old_file_whole(model, saved, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    before = saved.read_bytes()
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(lx.InputError, match="No space left"):
        model.smoothed("mle").save(saved)
    assert list(saved.parent.iterdir()) == [saved]
    assert saved.read_bytes() == before


def test_saving_keeps_a_files_permissions_and_links(model, saved):
    saved.chmod(0o600)
    link = saved.with_name("link.lxs")
    link.symlink_to(saved)
    model.smoothed("mle").save(link)
    assert link.is_symlink()
    assert saved.stat().st_mode & 0o777 == 0o600
    assert lx.load(saved).label == "3-gram mle"


def test_a_model_does_not_tell_where_its_corpus_lay(tmp_path):
    (tmp_path / "notes.txt").write_text("owls hunt")
    lx.NgramModel.train(lx.Corpus.read(tmp_path / "notes.txt")).save(tmp_path / "model.lxs")
    assert lx.load(tmp_path / "model.lxs").describe()["corpus"] == "notes.txt"
    assert tmp_path.name.encode() not in (tmp_path / "model.lxs").read_bytes()


def test_a_model_can_come_through_a_pipe(model, saved):
    reader, writer = os.pipe()
    os.write(writer, saved.read_bytes())
    os.close(writer)
    assert lx.load(f"/dev/fd/{reader}").score("I am") == model.score("I am")
    os.close(reader)


def test_a_pipe_is_refused_as_an_output_for_what_it_is():
    reader, writer = os.pipe()
    with pytest.raises(lx.InputError, match="not a regular file"):
        check_output(f"/dev/fd/{writer}")
    os.close(reader)
    os.close(writer)


def test_settings_may_be_numpy_numbers_and_a_name_may_start_with_a_tilde(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    corpus = lx.Corpus.read("fruit")
    lx.NgramModel.train(corpus, np.int64(2), "laplace", alpha=np.float32(0.5)).save("~model.lxs")
    assert lx.load("~model.lxs").next("love")["apples"] == pytest.approx(0.5 / 4.5)
