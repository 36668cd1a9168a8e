import random

import numpy as np

from doorsmith.core.random_source import RandomSource
from doorsmith.mechanics.ai.wandering import RandomWalks


def test_working_ahead_gives_the_same_walks_whatever_else_draws_or_loads():
    choices = random.Random(1)
    walks, source, twin = RandomWalks(), RandomSource(7), RandomSource(7)
    saved = source.state
    for _ in range(300):
        count = choices.choice([1, 2, 5, 150])
        assert np.array_equal(walks.take(source, count), RandomWalks().take(twin, count))
        if choices.random() < 0.1:
            assert source.random() == twin.random()
        elif choices.random() < 0.03:
            source.state = twin.state = saved


def test_a_walk_takes_four_draws_of_which_the_third_is_its_reach():
    source, twin = RandomSource(7), RandomSource(7)
    reaches = RandomWalks().take(source, 3)[-1]
    assert reaches.tolist() == [twin.random() for _ in range(12)][2::4]
    assert source.state == twin.state
