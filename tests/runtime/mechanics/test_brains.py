import math

from support.games import thing

WALLED = ["#" * 11, *["#....#....#"] * 4, *["#.........#"] * 2, "#" * 11]


def creature(game, *states, x=7.5, y=1.5):
    game.add("hall", thing("it", "hero", x, y, brain={"states": list(states)}))


def track(run, seconds):
    points = []
    for _ in range(round(seconds * 10)):
        run.wait(0.1)
        points.append(run.game.scene.find("it").position)
    return points


def test_a_chase_goes_round_a_wall(game, play):
    game.set("hall", walls=WALLED)
    creature(game, {"name": "hunt", "acts": "chase", "speed": 3})
    run = play()
    assert math.dist(track(run, 4)[-1], (3.5, 3.5)) < 1.1


def test_wandering_stays_near_home_and_fleeing_gains_ground(game, play):
    scared = {"to": "run", "when": "has('gem')"}
    creature(
        game,
        {"name": "roam", "acts": "wander", "radius": 1.5, "changes": [scared]},
        {"name": "run", "acts": "flee"},
        x=6.5,
        y=3.5,
    )
    run = play()
    points = track(run, 12)
    assert 0.5 < max(math.dist(point, (6.5, 3.5)) for point in points) <= 1.51
    run.game.give("gem")
    assert math.dist(track(run, 3)[-1], (3.5, 3.5)) > 5.5


def test_a_patrol_goes_round_its_places_and_a_pacer_turns_at_walls(game, play):
    game.set("hall", places={"start": [1.5, 6.5], "a": [7.5, 5.5], "b": [3.5, 1.5]})
    creature(game, {"name": "guard", "acts": "patrol", "route": ["a", "b"], "speed": 4})
    game.add("hall", thing("pacer", "moth", 8.5, 1.5, brain={"states": [{"name": "p", "acts": "patrol", "speed": 4}]}))
    run = play()
    visits = [name for p in track(run, 4.5) for name in "ab" if math.dist(p, run.game.scene.places[name]) < 0.25]
    assert "".join(visits).replace("aa", "a").replace("bb", "b") == "aba"
    heights = [run.wait(0.2) or run.game.scene.find("pacer").position.y for _ in range(15)]
    assert min(heights) < 2.2 < 5.8 < max(heights)


def test_timed_changes_and_repeats_keep_their_beat_across_a_return_and_a_load(game, play):
    ticking = {"name": "tick", "do": [{"give": "tick"}], "repeat": 1, "changes": [{"to": "done", "after": 9.5}]}
    creature(game, ticking, {"name": "done", "do": [{"give": "done"}]})
    run = play()
    run.tour("wait 150", "expect count('tick') == 3", "save s", "load s", "wait 29", "expect count('tick') == 3")
    run.tour("use east", "use west", "wait 700", "use east", "use west", "wait 5", "expect count('done') == 1")


def test_sight_is_stopped_by_a_wall(game, play):
    game.set("hall", walls=WALLED, places={"start": [3.5, 3.5], "open": [7.5, 5.5]})
    creature(
        game, {"name": "a", "changes": [{"to": "b", "when": "sees(player)"}]}, {"name": "b", "do": [{"latch": "seen"}]}
    )
    play().tour("wait 30", "expect not latch('seen')", "goto open", "wait 10", "expect latch('seen')")


def test_creatures_do_the_same_with_a_save_and_load_in_between(game, play):
    roam = {"name": "roam", "acts": "wander", "changes": [{"to": "hunt", "after": 1}]}
    hunt = {"name": "hunt", "acts": "chase", "changes": [{"to": "roam", "after": 0.7}]}
    game.set("hall", walls=WALLED)
    game.add("hall", *(thing(f"c{n}", "hero", 7.5, 1.5 + n, brain={"states": [roam, hunt]}) for n in range(4)))
    straight, broken = play(), play()
    straight.tour("wait 300")
    broken.tour("wait 77", "save s", "wait 9", "load s", "wait 223")
    assert broken.run.state_hash() == straight.run.state_hash()


def test_a_crowd_wanders_alike_whether_or_not_its_brains_have_anything_else_to_think_of(game, play):
    def crowd_after_a_while(**more):
        brain = {"states": [{"name": "roam", "acts": "wander", **more}]}
        game.set("hall", walls=WALLED, entities=[thing(f"c{n}", "moth", 7.5, 3.5, brain=brain) for n in range(30)])
        straight, broken = play(), play()
        straight.tour("wait 400")
        broken.tour("wait 177", "save s", "wait 150", "load s", "wait 223")
        assert broken.run.state_hash() == straight.run.state_hash()
        return [(each.position, each.facing) for each in straight.game.scene.query(archetype="moth")]

    plain = crowd_after_a_while()
    assert len(set(plain)) > 20
    assert plain == crowd_after_a_while(changes=[{"to": "roam", "when": "has('gem')"}])
