"""The Doorsmith runtime. It loads no Qt. docs/runtime.md says what is public.

Each name is imported when it is first used, so that reading a project does not load the whole engine.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from doorsmith.core.events import Event, EventScope
    from doorsmith.core.input import Controls
    from doorsmith.core.problems import InputError, UnknownName
    from doorsmith.core.texts import tr
    from doorsmith.ecs.entity import Entity, Handle, StaleEntity
    from doorsmith.ecs.query import Query
    from doorsmith.ecs.vec import Vec
    from doorsmith.ecs.world import PhaseError, World
    from doorsmith.mechanics.combat.damage_pipeline import Hit
    from doorsmith.model.components.abilities import Abilities, AirJump, Dash, Swim, WallJump
    from doorsmith.model.components.combat import Attack, Blast, Harm, Health
    from doorsmith.model.components.door import Door
    from doorsmith.model.components.effects import Light, Particles, Sound
    from doorsmith.model.components.items import Pickup
    from doorsmith.model.components.movement import Body, Walker
    from doorsmith.model.components.path import DrawnPath
    from doorsmith.model.components.platforms import Crumble, Mover, Spring
    from doorsmith.model.components.sprite import Sprite
    from doorsmith.model.components.tags import Tags
    from doorsmith.model.map.tiles import Tile
    from doorsmith.run import Run, start_run
    from doorsmith.scenes.canvas import Canvas
    from doorsmith.scenes.faults import ScriptError
    from doorsmith.scenes.stack import SceneStack, Screen
    from doorsmith.scripting.base import Behaviour, SceneSystem, WorldSystem
    from doorsmith.scripting.casts import CastHit
    from doorsmith.scripting.game import Game
    from doorsmith.scripting.scene import Scene

_NAMES_BY_MODULE = {
    "core.events": "Event EventScope",
    "core.input": "Controls",
    "core.problems": "InputError UnknownName",
    "core.texts": "tr",
    "ecs.entity": "Entity Handle StaleEntity",
    "ecs.query": "Query",
    "ecs.vec": "Vec",
    "ecs.world": "PhaseError World",
    "mechanics.combat.damage_pipeline": "Hit",
    "model.components.abilities": "Abilities AirJump Dash Swim WallJump",
    "model.components.combat": "Attack Blast Harm Health",
    "model.components.door": "Door",
    "model.components.effects": "Light Particles Sound",
    "model.components.items": "Pickup",
    "model.components.movement": "Body Walker",
    "model.components.path": "DrawnPath",
    "model.components.platforms": "Crumble Mover Spring",
    "model.components.sprite": "Sprite",
    "model.components.tags": "Tags",
    "model.map.tiles": "Tile",
    "run": "Run start_run",
    "scenes.canvas": "Canvas",
    "scenes.faults": "ScriptError",
    "scenes.stack": "SceneStack Screen",
    "scripting.base": "Behaviour SceneSystem WorldSystem",
    "scripting.casts": "CastHit",
    "scripting.game": "Game",
    "scripting.scene": "Scene",
}

__all__ = [
    "Abilities",
    "AirJump",
    "Attack",
    "Behaviour",
    "Blast",
    "Body",
    "Canvas",
    "CastHit",
    "Controls",
    "Crumble",
    "Dash",
    "Door",
    "DrawnPath",
    "Entity",
    "Event",
    "EventScope",
    "Game",
    "Handle",
    "Harm",
    "Health",
    "Hit",
    "InputError",
    "Light",
    "Mover",
    "Particles",
    "PhaseError",
    "Pickup",
    "Query",
    "Run",
    "Scene",
    "SceneStack",
    "SceneSystem",
    "Screen",
    "ScriptError",
    "Sound",
    "Spring",
    "Sprite",
    "StaleEntity",
    "Swim",
    "Tags",
    "Tile",
    "UnknownName",
    "Vec",
    "Walker",
    "WallJump",
    "World",
    "WorldSystem",
    "start_run",
    "tr",
]

if not TYPE_CHECKING:  # hidden from type checkers, which would otherwise accept any misspelt name

    def __getattr__(name: str) -> object:
        for module, names in _NAMES_BY_MODULE.items():
            if name in names.split():
                globals()[name] = found = getattr(import_module(f"doorsmith.{module}"), name)
                return found
        raise AttributeError(f"module 'doorsmith' has no attribute {name!r}", name=name, obj=import_module(__name__))

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})
