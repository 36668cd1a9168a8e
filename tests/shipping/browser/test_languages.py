from support.browser import DESKTOP


def test_the_browsers_language_is_the_default_and_the_players_choice_is_kept(sample_url, new_tab):
    tab = new_tab(DESKTOP | {"locale": "es-MX"}, manual=True).open(sample_url)
    tab.frames(2)
    assert (tab.page.title(), tab.page.evaluate("document.documentElement.lang")) == ("El farol del pozo", "es")
    for text in ("Opciones", "Idioma", "English"):
        tab.page.mouse.click(*tab.point_of(text))
        tab.frames(3)
    assert "Language" in tab.texts()
    tab.open(sample_url).frames(2)
    assert "New game" in tab.texts()
    assert tab.page.title() == "The Lantern in the Well"
