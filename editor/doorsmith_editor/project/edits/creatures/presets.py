"""The enemy presets. Each is components as a file holds them, and each works from above and from the side."""

from typing import Any, NamedTuple

Data = dict[str, Any]
SHOT = "spit"
"""The starter archetype that presets shoot."""


class Preset(NamedTuple):
    title: str
    about: str
    example: str
    """The starter archetype that was made from it. Its sheet has the same name."""
    body: Data
    components: Data

    @property
    def stands(self) -> bool:
        """Whether its art rests on its body's foot. A flyer's and a crawler's is centred."""
        return self.body is not _FLIES


def _state(name: str, acts: str, *changes: Data, **fields: Any) -> Data:
    return {"name": name, "acts": acts, **fields, **({"changes": changes} if changes else {})}


def _to(state: str, when: str | None = None, **fields: Any) -> Data:
    return {"to": state, **({"when": when} if when else {}), **fields}


def _warning(name: str, following: str, seconds: float) -> Data:
    """The pause before an attack, which is what makes it fair."""
    sound = {"sound": "assets/sounds/alert.wav"}
    return _state(name, "idle", _to(following, after=seconds), faces=True, clip="alert", do=[sound])


def _health(most: int, **fields: Any) -> Data:
    sounds = {"hurt_sound": "assets/sounds/hit.wav", "death_sound": "assets/sounds/enemy_die.wav"}
    return {"most": most, "safe_for": 0.25, "drops": [{"archetype": "coin", "chance": 0.5}], **sounds, **fields}


def _enemy(health: Data, *states: Data, **brain: Any) -> Data:
    return {"brain": {"states": states, **brain}, "health": health, "harm": {}}


def _sees(tiles: float) -> str:
    return f"distance(player) < {tiles} and sees(player)"


_FALLS = {"falls": True}
_FLIES = {"solid": False}
_SHOOT = {"attack": "@self"}
_CRASH = [{"shake": 0.25}, {"sound": "assets/sounds/stomp.wav"}]
_GUN = {"shoots": SHOT, "speed": 5, "knockback": 1, "sound": "assets/sounds/shoot.wav"}

PRESETS = (
    Preset(
        "Patroller",
        "Walks to and fro between walls and ledges, or along a path that you draw.",
        "snail",
        _FALLS,
        _enemy(_health(2), _state("patrol", "patrol", speed=1.5, pause=0.4)),
    ),
    Preset(
        "Hopper",
        "Sits until it sees the player, then crouches and hops at them. It keeps out of pits.",
        "toad",
        _FALLS,
        _enemy(
            _health(2),
            _state("sit", "idle", _to("crouch", _sees(7), after=0.6)),
            _state("crouch", "idle", _to("hop", after=0.35), faces=True, clip="alert"),
            _state("hop", "hop", _to("sit", stopped=True), speed=4, height=2, pause=0.2),
        ),
    ),
    Preset(
        "Flyer",
        "Weaves to and fro, or along a path that you draw. It hangs for a moment, dives, and flies back.",
        "wasp",
        _FLIES,
        _enemy(
            _health(1),
            _state("fly", "patrol", _to("aim", _sees(6), after=1), speed=2, sway=0.4),
            _warning("aim", "dive", 0.5),
            _state("dive", "charge", _to("recover", stopped=True), _to("recover", after=1), speed=6.5, clip="attack"),
            _state("recover", "idle", _to("back", after=0.6)),
            _state("back", "return", _to("fly", stopped=True), _to("fly", after=4), speed=3),
        ),
    ),
    Preset(
        "Turret",
        "Stays where it is put, and shoots at the player while it sees them.",
        "spitter",
        {},
        _enemy(
            _health(3, recoil=0),
            _state("watch", "idle", _to("aim", _sees(9), after=1), faces=True),
            _warning("aim", "shoot", 0.6),
            _state("shoot", "idle", _to("watch", after=0.4), do=[_SHOOT]),
        )
        | {"attack": _GUN},
    ),
    Preset(
        "Chaser",
        "Runs after the player: round walls from above, and over gaps and up ladders from the side. It tires.",
        "tusker",
        _FALLS,
        _enemy(
            _health(3),
            _state("roam", "wander", _to("notice", _sees(7)), speed=1.2, radius=3),
            _warning("notice", "chase", 0.45),
            _state("chase", "chase", _to("roam", "distance(player) > 12"), _to("pant", after=4), speed=3.6),
            _state("pant", "idle", _to("chase", after=0.9)),
            jump=2.25,
            climbs=True,
            drops=True,
        ),
    ),
    Preset(
        "Crawler",
        "Clings to the nearest wall, and creeps round every corner, over ceilings too.",
        "urchin",
        _FLIES,
        _enemy(_health(2, recoil=0), _state("crawl", "crawl", speed=2)),
    ),
    Preset(
        "Boss",
        "Charges and shoots. At half health it roars, and leaps too. It is whole again after the player dies.",
        "horned_king",
        _FALLS,
        _enemy(
            _health(12, recoil=0, drops=[{"archetype": "heart", "count": 2}]),
            _state("wait", "idle", _to("stalk", _sees(9))),
            _state("stalk", "chase", _to("paw", after=1.5), speed=1.5),
            _warning("paw", "charge", 0.8),
            _state("charge", "charge", _to("dazed", stopped=True), _to("dazed", after=1), speed=6.5),
            _state("dazed", "idle", _to("aim", after=1.4), do=_CRASH),
            _warning("aim", "volley", 0.5),
            _state("volley", "idle", _to("stalk", after=0.8), do=[_SHOOT]),
            _state(
                "roar",
                "idle",
                _to("crouch", after=1.2),
                at_health=0.5,
                clip="attack",
                do=[{"shake": 0.3, "seconds": 1}, _CRASH[1]],
            ),
            _warning("crouch", "leap", 0.5),
            _state("leap", "hop", _to("slam", stopped=True), speed=5, height=3.5, pause=0.2),
            _state("slam", "idle", _to("paw_again", after=1.1), do=[*_CRASH, _SHOOT]),
            _warning("paw_again", "rush", 0.55),
            _state("rush", "charge", _to("winded", stopped=True), _to("winded", after=0.8), speed=8.5),
            _state("winded", "idle", _to("crouch", after=1.1), do=_CRASH),
        )
        | {
            "harm": {"knockback": 2.5},
            "attack": _GUN | {"shots": 3, "spread": 30},
            "keeps": {"changes": "until respawn"},
        },
    ),
)
