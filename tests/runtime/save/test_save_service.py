import errno
import os
import re
import threading
from contextlib import closing

import pytest

from doorsmith.save import FileStorage, MemoryStorage, SaveError, SaveService
from doorsmith.save.copies import SlotCopy, pack


@pytest.fixture(params=["memory", "file"])
def storage(request, tmp_path):
    return MemoryStorage() if request.param == "memory" else FileStorage(tmp_path / "saves")


@pytest.fixture
def saves(storage):
    with closing(SaveService(storage)) as service:
        yield service


class Gated(MemoryStorage):
    def __init__(self):
        super().__init__()
        self.gate = threading.Event()

    def write(self, name, data):
        assert self.gate.wait(10)
        super().write(name, data)


def test_calls_take_effect_in_order_on_two_copies(saves, storage):
    for n in range(5):
        saves.save("a", {"n": n, "text": "é\n", "list": [None, 0.1]})
    assert saves.load("a").result() == {"n": 4, "text": "é\n", "list": [None, 0.1]}
    assert len(storage.names()) == 2
    saves.save("b", {})
    assert saves.slots() == ["a", "b"]
    saves.delete("a")
    saves.delete("never used")
    assert saves.slots() == ["b"]
    assert saves.load("b").result() == {}
    with pytest.raises(SaveError, match="nothing is saved in 'a'"):
        saves.load("a").result()


def test_writes_happen_in_the_background_with_the_data_as_it_was():
    storage = Gated()
    with closing(SaveService(storage)) as saves:
        data = {"bag": ["key"]}
        saves.save("other", {})
        future = saves.save("a", data)
        data["bag"].clear()
        assert not future.done()
        storage.gate.set()
        assert saves.load("a").result() == {"bag": ["key"]}


def test_the_worker_starts_on_first_use_and_close_waits_for_it(storage):
    before = set(threading.enumerate())
    saves = SaveService(storage)
    assert set(threading.enumerate()) <= before
    futures = [saves.save("a", {"n": n}) for n in range(5)]
    saves.close()
    saves.close()
    assert all(future.done() for future in futures)
    assert set(threading.enumerate()) <= before
    with pytest.raises(RuntimeError, match="closed"):
        saves.load("a")


def test_a_write_cut_short_anywhere_falls_back_and_the_good_copy_is_spared():
    storage = MemoryStorage()
    with closing(SaveService(storage)) as saves:
        saves.save("a", {"n": 1})
        saves.save("a", {"n": 2}).result()
        first, second = storage.names()
        good, whole = storage.read(first), storage.read(second)
        for at in range(len(whole)):
            for damaged in (whole[:at], whole[:at] + bytes([whole[at] ^ 2]) + whole[at + 1 :]):
                storage.write(second, damaged)
                assert saves.load("a").result() == {"n": 1}
        saves.save("a", {"n": 3})
        assert saves.load("a").result() == {"n": 3}
        assert storage.read(first) == good


def test_both_copies_damaged(saves, storage):
    saves.save("a", {})
    saves.save("a", {}).result()
    for name in storage.names():
        storage.write(name, b"\xff junk")
    with pytest.raises(SaveError, match="both copies are damaged"):
        saves.load("a").result()
    assert saves.slots() == []


def test_a_newer_format_is_refused_and_kept(saves, storage):
    saves.save("a", {}).result()
    (name,) = storage.names()
    newer = pack(SlotCopy("a", 9, b"\x00 anything", format=2))
    storage.write(name, newer)
    for future in (saves.load("a"), saves.save("a", {})):
        with pytest.raises(SaveError, match="newer version"):
            future.result()
    assert (storage.names(), storage.read(name), saves.slots()) == ([name], newer, ["a"])


def test_a_full_disk_is_explained_and_loses_nothing(tmp_path, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    with closing(SaveService(FileStorage(tmp_path))) as saves:
        saves.save("a", {"n": 1}).result()
        monkeypatch.setattr(os, "fsync", full)
        with pytest.raises(SaveError, match="the disk is full"):
            saves.save("a", {"n": 2}).result()
        assert saves.load("a").result() == {"n": 1}
    assert len(list(tmp_path.iterdir())) == 1


def test_any_slot_name_is_safe(saves, storage):
    names = ["a", "A", "", "..", "../up", "c:\\x", "CON", "nul.txt", "a ", "\0\n", "é", "e\u0301", "\ud800", "x" * 999]
    for name in names:
        saves.save(name, {"name": name})
    assert saves.slots() == sorted(names)
    assert [saves.load(name).result()["name"] for name in names] == names
    assert all(re.fullmatch(r"[a-z0-9-]{18,60}\.save", name) for name in storage.names())


@pytest.mark.parametrize("data", [[], {"a": {1, 2}}, {"a": [{1: 2}]}, {"a": object()}])
def test_what_is_not_json_is_refused_at_once(saves, data):
    with pytest.raises(TypeError):
        saves.save("a", data)


def test_waiting_from_a_callback_raises_instead_of_hanging():
    storage, errors = Gated(), []

    def callback(_):
        with pytest.raises(RuntimeError) as caught:
            saves.slots()
        errors.append(str(caught.value))

    with closing(SaveService(storage)) as saves:
        saves.save("a", {}).add_done_callback(callback)
        storage.gate.set()
    assert "game's thread" in errors[0]


def test_file_storage_makes_no_folder_until_written_and_stays_inside_it(tmp_path):
    storage = FileStorage(tmp_path / "saves")
    assert (storage.names(), storage.read("a"), list(tmp_path.iterdir())) == ([], None, [])
    with pytest.raises(ValueError, match="plain file name"):
        storage.write("../a", b"")
