import pytest

from support.scripts import script


def warned_lines(game, body, top=""):
    """The method `f` is called during play. `body` begins on line 6."""
    script(game, f"SEEN = []; total = 0\nclass A(Behaviour):\n def f(self):\n  {body}\n{top}")
    return [problem.where for problem in game.problems() if problem.code == "unsaved-state"]


@pytest.mark.parametrize(
    "body",
    [
        "self.game.scene.scheduler.call_later(1, lambda: self.f())",
        "g = lambda: 1; self.game.scene.scheduler.call_later(1, callback=g)",
        "self.fade = Tween(0, 1, 1, on_complete=lambda: 1)",
        "self.steps = Sequence([(1, self.f), (1, lambda: 1)])",
        "self.listen('bell', lambda event: 1)",
        "self.numbers = (n for n in range(9))",
        "self.dice = random.Random(1)",
        "global total; total += 1",
        "SEEN.append(1)",
        "A.count = 1",
    ],
)
def test_check_points_at_what_a_save_cannot_keep(game, body):
    assert warned_lines(game, body) == ["line 6"]


def test_a_generator_method_is_found(game):
    assert warned_lines(game, "self.plan = self.steps()", " def steps(self): yield") == ["line 6"]


@pytest.mark.parametrize(
    ("body", "more"),
    [
        ("self.game.scene.scheduler.call_later(1, partial(self.f, 1))", ""),
        ("self.order = sorted(SEEN, key=lambda each: each)", ""),
        ("SEEN = []; SEEN.append(1)", ""),
        ("self.listen('bell', lambda event: 1)", " def start(self): self.f()"),
    ],
)
def test_check_is_quiet_about_what_a_save_keeps(game, body, more):
    assert warned_lines(game, body, more) == []
