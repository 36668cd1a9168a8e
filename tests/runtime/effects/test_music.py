from doorsmith_resources import FOLDER


def test_music_is_chosen_by_a_condition(game, play):
    game.write("assets/tune.wav", (FOLDER / "starter/assets/sounds/win.wav").read_bytes())
    game.set(music=[{"file": "assets/tune.wav", "when": "scene() == 'vault' and not has('gem')"}])
    run = play()

    def is_heard():
        run.wait(0.2)
        return bool(run.run.context.sounds.mixer.mix(44100).any())

    assert not is_heard()
    run.tour("use east")
    assert is_heard()
    run.tour("use gem")
    assert not is_heard()
