"""Thousands of things that move: a tick beside esper, busier brains beside that, and a frame beside pygame."""

import random
from dataclasses import dataclass
from itertools import pairwise

import esper
import numpy as np
import pygame
from PySide6.QtGui import QImage, QPainter

from benchmarks import projects
from benchmarks.measuring import Row, in_turn, timed
from benchmarks.windows import SCREEN
from doorsmith import Vec
from doorsmith.backends.qt.application import application
from doorsmith.backends.qt.backend import QtBackend
from doorsmith.banks.open_game import open_game
from doorsmith.core.loop import TICK
from doorsmith.presentation.scene.scene_presenter import ScenePresenter
from doorsmith.run import Run
from doorsmith.testing.bot import settle
from support.mazes import maze

COUNT, HALF = 10_000, 0.3
ROAM = {"name": "roam", "acts": "wander", "speed": 2}
WANDERS = [ROAM]
WATCHES = [
    ROAM | {"changes": [{"to": "stare", "when": "distance(player) < 5"}]},
    {"name": "stare", "faces": True, "changes": [{"to": "roam", "when": "distance(player) > 6"}]},
]
CHASES = [{"name": "hunt", "acts": "chase", "speed": 2}]


def crowd(folder, size, walls=(), states=WANDERS, count=COUNT, **game):
    dice, free = random.Random(1), np.argwhere(np.array([list(row) for row in walls]) == ".") if walls else None
    spots = (
        (dice.choice(free)[::-1] + 0.5).tolist() if walls else [dice.uniform(1, side - 1) for side in size]
        for _ in range(count)
    )
    parts = {
        "body": {"size": [2 * HALF, 2 * HALF], "solid": False},
        "sprite": {"image": "assets/creatures.png", "rect": [0, 0, 16, 16]},
        "brain": {"states": states},
    }
    entities = [{"id": f"e{n}", "archetype": "creature", "pos": spot} for n, spot in enumerate(spots)]
    scene = {"size": size, "walls": walls, "entities": entities, "places": {"start": [1.5, 1.5]}, "spawn": "start"}
    archetypes = [{"id": "creature", "components": parts}]
    run = Run(open_game(projects.write_project(folder, {"s0": scene}, archetypes, **game)))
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


def scattered_walls():
    walls = np.pad(np.random.default_rng(1).random((254, 254)) < 0.1, 1, constant_values=True)
    walls[1, 1] = False
    return walls


def rows_of(walls):
    return ["".join(".#"[cell] for cell in row) for row in walls.tolist()]


def tick(scratch):
    walls = scattered_walls()
    run, spots = crowd(scratch / "tick", [256, 256], rows_of(walls))
    for x, y in spots:
        esper.create_entity(Position(x, y), Wander(x, y))
    cells, dice = walls.tolist(), random.Random(1)
    ours, theirs = in_turn(200, lambda: timed(run.frame, TICK), lambda: timed(esper_tick, cells, dice))
    yield Row("A tick with 10,000 wandering bodies and walls", "the same motion in `esper`", ours, theirs, 1 / 8)


def brains(scratch):
    """Each figure is the mean of a second's ticks, so that the ticks which find new routes count."""
    walls = rows_of(scattered_walls())
    plain, _ = crowd(scratch / "plain", [256, 256], walls)
    watching, _ = crowd(scratch / "watching", [256, 256], walls, WATCHES)
    passages, trail = maze(65, random.Random(1))
    chasing, _ = crowd(scratch / "chasing", [65, 65], passages, CHASES, 1000)
    steps = (Vec(*a) + (Vec(*b) - a) * (n / 12) for a, b in pairwise(trail) for n in range(12))

    def flee():
        chasing.game.player.position = next(steps)
        chasing.frame(TICK)

    def mean_of(step):
        return lambda: sum(timed(step) for _ in range(60)) / 60

    work = (lambda: plain.frame(TICK), lambda: watching.frame(TICK), flee)
    base, watch, chase = in_turn(15, *map(mean_of, work))
    yield Row("A tick with 1,000 chasers in a 65 × 65 maze, as the player runs", "10,000 wanderers", chase, base, 3)
    yield Row("A tick with 10,000 wanderers that each watch for the player", "those that do not", watch, base, 3)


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
