import numpy as np

from doorsmith import Particles, World
from doorsmith.effects.particles import ParticleField


def test_particles_are_where_they_would_be_if_they_were_looked_at_in_every_frame():
    def rows(is_watched):
        world = World()
        field = ParticleField(world)
        world.create(Particles(rate=40, life=2, gravity=9), position=(3, 4))
        for frame in range(50):
            field.advance((1 + frame % 3) / 120)
            assert not is_watched or len(field.rows) < 100
        return field.rows

    watched, unwatched = rows(True), rows(False)
    assert len(watched) == len(unwatched) > 20
    for name in ("position", "velocity", "age"):
        assert np.allclose(watched[name], unwatched[name])
    assert watched["position"][0, 1] > 4  # gravity has turned the oldest back
