import pytest

from doorsmith import SceneStack, Screen
from support.scripts import script, taken


class Page(Screen):
    def __init__(self, name, notes):
        for hook in ("enter", "cover", "uncover", "exit"):
            setattr(self, f"on_{hook}", lambda hook=hook: notes.append(f"{name} {hook}"))


def test_a_stack_works_alone(notes):
    stack = SceneStack()
    stack.push(Page("a", notes))
    stack.push(Page("b", notes))
    stack.replace(Page("c", notes))
    stack.pop()
    assert taken(notes) == ["a enter", "a cover", "b enter", "b exit", "c enter", "c exit", "a uncover"]
    stack.clear()
    assert (notes, stack.top) == (["a exit"], None)
    with pytest.raises(IndexError):
        stack.pop()


def test_a_screen_is_on_one_stack_at_a_time():
    one, other, screen = SceneStack(), SceneStack(), Screen()
    one.push(screen)
    with pytest.raises(ValueError, match="already"):
        other.push(screen)
    other.push(one.pop())
    assert (len(one), other.top) == (0, screen)


def test_a_menu_stops_the_scene_which_then_resumes(game, play):
    script(
        game,
        """
        class Menu(Screen):
            def update(self, dt, controls):
                if "menu" in controls.pressed: self.game.uncover()
        class Pause(WorldSystem):
            def fixed_update(self, dt):
                if "menu" in self.game.input.pressed:
                    menu = Menu()
                    menu.game = self.game
                    self.game.cover(menu)
        """,
        "Pause",
    )
    run = play()
    run.run.input.press("menu")
    run.run.frame(5 / 60)
    run.run.input.release("menu")
    run.hold("right", 1)
    assert (run.game.tick, run.game.player.position) == (1, (3.5, 3.5))
    run.hold("menu")  # the menu takes the press, and then one tick runs
    run.wait(1)
    assert run.game.tick == 62


def test_leaving_a_scene_takes_off_what_covers_it(play, notes):
    run = play()
    run.game.cover(Page("menu", notes))
    run.game.request_scene("vault")
    run.wait(ticks=1)
    assert (notes, run.game.current_scene(), run.game.tick) == (["menu enter", "menu exit"], "vault", 1)
