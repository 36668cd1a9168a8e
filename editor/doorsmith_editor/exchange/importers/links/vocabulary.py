"""The words by which properties and commands are taken for links, or ruled out."""

from collections.abc import Set
from functools import lru_cache

from doorsmith_editor.exchange.importers.common.roles import words_of


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


MAP = _words("map level lvl scene room area zone stage world tilemap floor location")
DESTINATION = _words("destination dest dst goto leads warp teleport exit portal")
LEADING = DESTINATION | _words("to target next link linked door connects connection transition travel travels")
ARRIVAL = LEADING | _words(
    "at spawn spawnpoint entry entrance enter arrival arrive point marker start anchor pos position"
)
IDENTITY = _words("id name tag label identifier uid code")
VERBS = DESTINATION | MAP | _words("go tp travel transition transfer load enter door changemap loadmap")
NOT_A_LINK = _words(
    "music bgm song sound sfx audio text message msg dialog dialogue say image sprite texture background minimap "
    "tileset title description comment note from source origin variable var npc faint respawn save min max required "
    "requires needs lock locked key camera"
)
"""A value may be spelt as a map is, and still be that map's music, or a sign about it."""
NOT_A_POINT = _words("offset scale speed size camera dir direction facing velocity vel parallax scroll from source src")
NOT_A_WAY = _words("switch lever button trigger triggers opener opened opens plate")
"""A door that refers to one of these does not lead there."""
PRESSING = _words("button interact interactive interactable interaction press pressed manual keypress input confirm")
"""A door with such a property needs a key on the keyboard, and none in the player's pocket."""
CONTROLS = _words("up down enter return space e use interact action")
"""A "key" with one of these values is on the keyboard."""
NEVER_DOORS = _words("sign signpost label text npc spawn spawner spawnpoint start player enemy monster arrival")


@lru_cache(maxsize=4096)
def words_in(name: str) -> frozenset[str]:
    """A name's words, with those that are run together in lower case, as in "destmap", taken apart."""
    words = set(words_of(name))
    for word in list(words):
        for cut in range(2, len(word) - 1) if len(word) < 24 else ():
            if word[:cut] in ARRIVAL | MAP and word[cut:] in ARRIVAL | MAP | IDENTITY:
                words |= {word[:cut], word[cut:]}
    return frozenset(words)


def says(name: str, words: Set[str]) -> bool:
    return not words.isdisjoint(words_in(name))
