"""Every mechanic. A test fails if a component is missing here."""

from typing import Any

from doorsmith.mechanics.ai.brain import BRAIN
from doorsmith.mechanics.base.declarations import Mechanic, ToTheSolver
from doorsmith.mechanics.combat.blast import BLAST
from doorsmith.mechanics.combat.checkpoint import CHECKPOINT
from doorsmith.mechanics.combat.contact_damage import HARM
from doorsmith.mechanics.combat.health import HEALTH
from doorsmith.mechanics.doors.door import DOOR
from doorsmith.mechanics.gear.fight_step import ATTACK
from doorsmith.mechanics.gear.hooks import PROJECTILE
from doorsmith.mechanics.gear.lifting import LIFTABLE
from doorsmith.mechanics.items.chest import CHEST
from doorsmith.mechanics.items.harvest import HARVEST
from doorsmith.mechanics.items.pickup import PICKUP
from doorsmith.mechanics.movement.abilities import ABILITIES
from doorsmith.mechanics.movement.bodies import BODY, WALKER
from doorsmith.mechanics.movement.platforms import CRUMBLE, MOVER, PATH, SPRING
from doorsmith.mechanics.shop.shop import SHOP
from doorsmith.mechanics.story.dialogue import DIALOGUE
from doorsmith.mechanics.switches.block import BLOCK
from doorsmith.mechanics.switches.gate import GATE
from doorsmith.mechanics.switches.plate import PLATE
from doorsmith.mechanics.switches.switch import SWITCH
from doorsmith.model.components.camera_zone import CameraZone
from doorsmith.model.components.effects import Light, Particles, Sound
from doorsmith.model.components.keeps import Keeps
from doorsmith.model.components.prompt import Prompt
from doorsmith.model.components.sprite import Sprite
from doorsmith.model.components.tags import Tags

MECHANICS: tuple[Mechanic[Any], ...] = (
    PICKUP,
    SWITCH,
    DOOR,
    CHEST,
    HARVEST,
    DIALOGUE,
    PLATE,
    CHECKPOINT,
    GATE,
    BLOCK,
    HEALTH,
    HARM,
    ATTACK,
    BRAIN,
    BODY,
    WALKER,
    ABILITIES,
    PATH,
    MOVER,
    SPRING,
    CRUMBLE,
    PROJECTILE,
    BLAST,
    LIFTABLE,
    SHOP,
    *(Mechanic(component, ToTheSolver.MODELLED) for component in (Tags, Keeps)),
    *(Mechanic(component, ToTheSolver.NOTHING) for component in (Sprite, Light, Particles, Sound, Prompt, CameraZone)),
)
"""An entity's components respond in this order, and so do the mechanics' ticks run. Recordings depend on it."""
