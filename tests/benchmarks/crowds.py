"""Ten thousand things that move: a tick beside esper, and a frame beside pygame."""

import random
from dataclasses import dataclass

import esper
import numpy as np
import pygame
from PySide6.QtGui import QImage, QPainter

from benchmarks import projects
from benchmarks.measuring import Row, in_turn, timed
from benchmarks.windows import SCREEN
from doorsmith.backends.qt.application import application
from doorsmith.backends.qt.backend import QtBackend
from doorsmith.banks.open_game import open_game
from doorsmith.core.loop import TICK
from doorsmith.presentation.scene.scene_presenter import ScenePresenter
from doorsmith.run import Run
from doorsmith.testing.bot import settle

COUNT, HALF = 10_000, 0.3
WANDERER = {
    "id": "wanderer",
    "components": {
        "body": {"size": [2 * HALF, 2 * HALF], "solid": False},
        "sprite": {"image": "assets/creatures.png", "rect": [0, 0, 16, 16]},
        "brain": {"states": [{"name": "roam", "acts": "wander", "speed": 2}]},
    },
}


def crowd(folder, size, walls=(), **game):
    dice, free = random.Random(1), np.argwhere(np.array([list(row) for row in walls]) == ".") if walls else None
    spots = (
        (dice.choice(free)[::-1] + 0.5).tolist() if walls else [dice.uniform(1, side - 1) for side in size]
        for _ in range(COUNT)
    )
    entities = [{"id": f"e{n}", "archetype": "wanderer", "pos": spot} for n, spot in enumerate(spots)]
    scene = {"size": size, "walls": walls, "entities": entities, "places": {"start": [1.5, 1.5]}, "spawn": "start"}
    run = Run(open_game(projects.write_project(folder, {"s0": scene}, [WANDERER], **game)))
    settle(run)
    for _ in range(120):  # until their decisions are spread evenly over the ticks
        run.frame(TICK)
    return run, [each["pos"] for each in entities]


@dataclass
class Position:
    x: float
    y: float


@dataclass
class Wander:
    home_x: float
    home_y: float
    x: float = 0
    y: float = 0
    ticks: int = 0


def esper_tick(walls, dice):
    """As the wander state: every second or so, rest or head for a spot near home; slide along walls."""
    for _, (position, way) in esper.get_components(Position, Wander):
        way.ticks -= 1
        if way.ticks <= 0:
            way.ticks = dice.randint(40, 110)
            x, y = way.home_x + dice.uniform(-3, 3) - position.x, way.home_y + dice.uniform(-3, 3) - position.y
            pace = 0 if dice.random() < 0.3 else 2 * TICK / ((x * x + y * y) ** 0.5 or 1)
            way.x, way.y = x * pace, y * pace
        if way.x:
            edge = int(position.x + way.x + (HALF if way.x > 0 else -HALF))
            if not (walls[int(position.y - HALF)][edge] or walls[int(position.y + HALF)][edge]):
                position.x += way.x
        if way.y:
            row = walls[int(position.y + way.y + (HALF if way.y > 0 else -HALF))]
            if not (row[int(position.x - HALF)] or row[int(position.x + HALF)]):
                position.y += way.y


def tick(scratch):
    walls = np.pad(np.random.default_rng(1).random((254, 254)) < 0.1, 1, constant_values=True)
    walls[1, 1] = False
    run, spots = crowd(scratch / "tick", [256, 256], ["".join(".#"[cell] for cell in row) for row in walls.tolist()])
    for x, y in spots:
        esper.create_entity(Position(x, y), Wander(x, y))
    cells, dice = walls.tolist(), random.Random(1)
    ours, theirs = in_turn(200, lambda: timed(run.frame, TICK), lambda: timed(esper_tick, cells, dice))
    yield Row("A tick with 10,000 wandering bodies and walls", "the same motion in `esper`", ours, theirs, 1 / 8)


def frame(scratch):
    application()
    run, spots = crowd(scratch / "frame", [120, 67], display={"resolution": [SCREEN.width(), SCREEN.height()]})
    backend = QtBackend()
    presenter = ScenePresenter(run, backend)
    picture = QImage(SCREEN, QImage.Format.Format_RGB32)
    pygame.display.init()
    screen, group = pygame.display.set_mode(SCREEN.toTuple()), pygame.sprite.Group()
    art = pygame.image.load(scratch / "frame/assets/creatures.png").subsurface((0, 0, 16, 16)).convert_alpha()
    for x, y in spots:
        sprite = pygame.sprite.Sprite(group)
        sprite.image, sprite.rect = art, art.get_rect(center=(x * 16, y * 16))

    def present():
        run.frame(TICK)
        with QPainter(picture) as painter:
            return timed(lambda: backend.draw_scene(painter, *presenter.lay_out(SCREEN.toTuple())))

    def draw():
        screen.fill("black")
        group.draw(screen)

    ours, theirs = in_turn(60, present, lambda: timed(draw))
    yield Row("A 1080p frame of 10,000 moving sprites", "`pygame.sprite.Group.draw`", ours, theirs, 1 / 1.5)
