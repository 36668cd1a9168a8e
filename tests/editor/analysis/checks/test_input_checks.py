import pytest


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ({"keys": {"jump": ["Spcae"]}}, "keys.jump: there is no key named 'Spcae'; did you mean 'Space'?"),
        ({"keys": {"jump": ["F7"]}}, "keys.jump: F7 pauses the game"),
        ({"actions": {"dash": {}}}, "actions.dash.keys: the action 'dash' has no key"),
        ({"actions": {"dash": {"keys": ["KeyX"]}}}, "the key KeyX presses both 'dash' and 'attack'"),
        ({"actions": {"dash": {"keys": ["C"], "buttons": ["X"]}}}, "actions.dash.buttons: the button X presses both"),
        ({"goal": "held('jmup')"}, "goal: there is no action 'jmup'; did you mean 'jump'?"),
        ({"rules": [{"on": "action.pressed", "where": "event.action == 'dash'"}]}, "there is no action 'dash'"),
        ({"rules": [{"on": "action.pressed"}]}, "rules[0]: this hears every action"),
    ],
)
def test_a_doubtful_binding_or_action_is_a_warning(game, settings, expected):
    game.set(**settings)
    (problem,) = game.problems()
    assert problem.severity == "warning"
    assert expected in f"{problem.where}: {problem.message}"


@pytest.mark.parametrize(
    ("actions", "expected"),
    [
        ({"jump": {}}, "is a built-in action"),
        ({"Air Dash": {}}, "lower-case"),
        ({"dash": {"buttons": ["R1"]}}, "actions.dash.buttons"),
    ],
)
def test_a_bad_action_is_an_error(game, cli, actions, expected):
    game.set(actions=actions)
    status, out, err = cli("check", game.path)
    assert status == 1
    assert "game.json" in out + err
    assert expected in out + err


def test_the_json_export_carries_actions_and_buttons(game, cli, tmp_path):
    game.set(actions={"dash": {"keys": ["Shift", "É"], "buttons": ["RB"], "touch": False}})
    assert game.problems() == []
    cli("export", game.path, "-o", tmp_path / "game" / "out", "--format", "json")
    exported = game.read("out/world.json")["game"]
    assert exported["actions"] == {"dash": {"title": None, "keys": ["Shift", "É"], "buttons": ["RB"], "touch": False}}
    assert exported["buttons"]["jump"] == ["A"]
