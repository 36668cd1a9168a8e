"""A SceneSystem lives as long as its scene. Both marshes list this one under Systems."""

import random

from doorsmith import Particles, SceneSystem, Vec

SPARK = Particles(color="#f4ff9a", life=2.5, speed=0.4, size=0.125)


class Fireflies(SceneSystem):
    """Lights sparks over the water and among the trees, near the player."""

    def update(self, dt: float) -> None:
        # update runs once a frame, and is only for show. Whatever changes the game
        # belongs in fixed_update, and draws from self.game.random so that it can be replayed.
        if random.random() < 20 * dt:
            spot = self.game.player.position + Vec(random.uniform(-12, 12), random.uniform(-8, 8))
            if self.scene.blocked(spot.x, spot.y):
                self.game.burst(spot, SPARK, 1)
