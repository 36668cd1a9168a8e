"""Items in a browser."""

from support.games import room, thing
from support.kits import add_kits
from support.pictured_levels import corridor

TOUR = "apply boomerang to 7.5,2.5; fight rock; hook post; lift pot; throw at keg; apply bow to 17.5,1.5; wait 30"


def test_a_tour_with_every_item_gives_the_desktops_report(game, publish, new_tab, cli):
    add_kits(game, boomerang=1, bomb_bag=1, bomb=1, hookshot=1, bow=1, arrow=1)
    kinds = {"rock": "cracked_rock", "post": "hook_post", "pot": "light_pot", "keg": "powder_keg"}
    things = [thing(name, kind, 6.5 + 3.5 * index, 5.5) for index, (name, kind) in enumerate(kinds.items())]
    game.scene("hall", things, size=[20, 8], walls=room(20, 8))
    game.set(scenes=["scenes/hall.json"])
    tour = game.write("tours/items.tour", TOUR.replace("; ", "\n"))
    on_the_desktop = cli("play", game.path, "--headless", "--tour", tour, "--json")[1]
    report = new_tab().open(publish(game)).page.evaluate("(text) => doorsmith.playTour(text)", tour.read_text("utf-8"))
    assert report["ok"]
    assert report == on_the_desktop


def test_surviving_and_dying_give_the_desktops_report(game, publish, new_tab, cli):
    corridor(
        game, "@...b.", b={"body": {}, "brain": {"states": [{"name": "a", "acts": "chase"}]}, "harm": {}, "health": {}}
    )
    tour = game.write("tours/lose.tour", "survive b\nwait 130\nexpect health(player) == 5\ndie")
    on_the_desktop = cli("play", game.path, "--headless", "--tour", tour, "--json")[1]
    report = new_tab().open(publish(game)).page.evaluate("(text) => doorsmith.playTour(text)", tour.read_text("utf-8"))
    assert report["ok"]
    assert report == on_the_desktop
