import os
import shutil
import threading

import pytest

import lexiscope as lx
from lexiscope.storage.model_cache import ModelCache, cache_key

KEYS = [cache_key(number) for number in range(4)]


@pytest.fixture(scope="module")
def model():
    return lx.Vectors.of(["cat", "dog"], [[1] * 4000, [2] * 4000])


@pytest.fixture
def cache(tmp_path):
    return ModelCache(tmp_path / "models", 110_000)  # room for three


def test_the_least_recently_used_goes_and_nothing_else(cache, model):
    cache.folder.mkdir()
    others = [cache.folder / name for name in ("mine.lxs", f"{KEYS[0]}.lxs", "notes.cached")]
    for path in others:
        path.write_bytes(bytes(200_000))
    for key in KEYS[:3]:
        cache.put(key, model)
    assert cache.get(KEYS[0]).words == ["cat", "dog"]
    cache.put(KEYS[3], model)
    assert [cache.get(key) is not None for key in KEYS] == [True, False, True, True]
    assert 0 < cache.size <= cache.limit
    cache.clear()
    assert sorted(cache.folder.iterdir()) == sorted(others)


def test_it_is_private(cache, model):
    cache.put(KEYS[0], model)
    modes = [path.stat().st_mode & 0o777 for path in (cache.folder, *cache.folder.iterdir())]
    assert modes == [0o700, 0o600]


@pytest.mark.parametrize(
    "damage", [lambda b: b"", lambda b: b[:-99], lambda b: b[:-99] + b"x" * 99]
)
def test_a_damaged_entry_is_a_miss_and_is_replaced(cache, model, damage):
    cache.put(KEYS[0], model)
    (entry,) = cache.folder.iterdir()
    entry.write_bytes(damage(entry.read_bytes()))
    assert cache.get(KEYS[0]) is None
    cache.put(KEYS[0], model)
    assert cache.get(KEYS[0]) is not None


def test_no_room_and_no_folder_do_no_harm(cache, model, tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    for unfit in (ModelCache(tmp_path / "file" / "models", 10**9), ModelCache(cache.folder, 100)):
        unfit.put(KEYS[0], model)
        assert unfit.get(KEYS[0]) is None
    with monkeypatch.context() as patch:
        usage = shutil.disk_usage(tmp_path)._replace(free=1000)
        patch.setattr(shutil, "disk_usage", lambda path: usage)
        cache.put(KEYS[0], model)
    monkeypatch.setattr(os, "fsync", lambda file: os.close(-1))
    cache.put(KEYS[0], model)
    assert not list(cache.folder.iterdir())


def test_writers_and_readers_at_once_see_whole_models(cache, model):
    found = []

    def churn():
        for key in KEYS * 5:
            cache.put(key, model)
            found.append(cache.get(key))

    threads = [threading.Thread(target=churn) for _ in range(3)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert len(found) == 60
    assert all(each is None or (each.matrix == model.matrix).all() for each in found)
    assert cache.size <= cache.limit
