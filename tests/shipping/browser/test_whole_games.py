"""The games of tests/games give the desktop's report in a page."""

from types import SimpleNamespace

from support.whole_games import each_game


@each_game
def test_its_tour_wins_with_the_desktops_hash(folder, publish, new_tab, cli):
    tour = folder / "tours" / "win.tour"
    expected = cli("play", folder, "--headless", "--tour", tour, "--json")[1]
    tab = new_tab().open(publish(SimpleNamespace(path=folder)))
    assert tab.page.evaluate("(text) => doorsmith.playTour(text)", tour.read_text("utf-8")) == expected
