import weakref

import pytest

from doorsmith.assets import AssetManager, CyclicDependency, LoadPlan, StaleHandle


class Text:
    def __init__(self, data, path):
        self.text = data.decode()


def test_a_shared_asset_is_read_once_and_freed_with_its_last_scope():
    reads = []
    manager = AssetManager(lambda path: reads.append(path) or b"hi")
    old, new = manager.scope(), manager.scope()
    stale = old.load("a", Text)
    old.load("a", Text)
    live = new.load("a", Text)
    asset = weakref.ref(stale.get())
    old.dispose()
    old.dispose()
    assert (reads, len(manager), live.get().text) == (["a"], 1, "hi")
    with pytest.raises(StaleHandle, match="'a'"):
        stale.get()
    with pytest.raises(StaleHandle):
        old.load("a", Text)
    new.dispose()
    assert len(manager) == 0 and asset() is None


def test_each_decoder_has_its_own_asset():
    manager = AssetManager(str.encode)
    with manager.scope() as scope:
        assert scope.load("a", Text).get().text == "a"
        assert scope.load("a", lambda data, path: (data, path)).get() == (b"a", "a")
        assert len(manager) == 2
    assert len(manager) == 0


def test_a_failed_load_keeps_nothing_and_can_be_retried():
    files = {"a": b"\xff"}
    manager = AssetManager(files.__getitem__)
    with manager.scope() as scope:
        with pytest.raises(UnicodeDecodeError):
            scope.load("a", Text)
        assert len(manager) == 0
        files["a"] = b"mended"
        assert scope.load("a", Text).get().text == "mended"
    assert len(manager) == 0


def plan_of(done, **steps):
    plan = LoadPlan()
    for name, after in steps.items():
        plan.add(name, lambda name=name: done.append(name), list(after))
    return plan


def test_a_plan_runs_a_step_at_a_time_in_waves():
    done = []
    plan = plan_of(done, d="cb", b="", c="a", a="")
    assert plan.waves() == [["b", "a"], ["c"], ["d"]]
    seen = [(progress, "".join(done)) for progress in plan.run()]
    assert seen == [(0.25, "b"), (0.5, "ba"), (0.75, "bac"), (1, "bacd")]
    assert list(LoadPlan().run()) == []


def test_a_cycle_is_named_before_anything_loads():
    done = []
    plan = plan_of(done, free="", a="b", b="c", c="a")
    for call in (plan.validate, plan.run):
        with pytest.raises(CyclicDependency, match="a -> b -> c -> a"):
            call()
    assert done == []


def test_a_malformed_plan_is_refused():
    plan = plan_of([], a="z")
    with pytest.raises(ValueError, match="'a' waits for 'z'"):
        plan.validate()
    with pytest.raises(ValueError, match="already"):
        plan.add("a", print)
    with pytest.raises(TypeError, match="list of names"):
        plan.add("b", print, after="a")
