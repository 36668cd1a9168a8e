from support.aseprite_files import BLUE, RED, flat_colours
from support.browser import pixels


def test_a_page_draws_a_tag_of_an_aseprite_file(game, publish, new_tab):
    game.write("assets/hero.aseprite", flat_colours([RED, BLUE], ("Idle", 1, 1, 0, 0)))
    game.archetype("hero", body={"size": [0.75, 0.75]}, sprite={"image": "assets/hero.aseprite"})
    page = new_tab(manual=True).open(publish(game))
    page.frames(5)
    page.page.keyboard.press("Enter")
    page.frames(90)
    shot = pixels(page.page.screenshot())
    counts = [(shot == colour).all(axis=2).sum() for colour in (BLUE[:3], RED[:3], [0, 255, 0])]
    assert counts[0] >= 16 * 16
    assert counts[1:] == [0, 0]
