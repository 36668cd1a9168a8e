"""The golden values here are promises to saved games and generated scenes. If one fails, mend the code."""

import json

import pytest

from doorsmith.core.random_source import RandomSource, stable_hash


def test_stable_hash_is_the_top_of_sha256():
    # printf '42:scene/cave' | sha256sum
    assert stable_hash(42, "scene/cave") == 0xF70BB23865C98265 >> 11
    assert stable_hash(-1, "é") == 0x1DDC6DECBC815974 >> 11


def test_the_algorithm_is_splitmix64():
    source = RandomSource(1234567)
    drawn = [source.randint(0, 2**64 - 1) for _ in range(3)]
    assert drawn == [6457827717110365317, 3203168211198807973, 9817491932198370423]


def test_golden_draws():
    source, items = RandomSource(7), list(range(6))
    source.shuffle(items)
    drawn = [items, source.random(), source.uniform(-2, 2), source.randint(1, 100)]
    drawn += [source.choice("abcdef"), source.chance(0.5), source.state]
    assert drawn == [
        [1, 5, 0, 2, 4, 3],
        0.24943152228274335,
        -0.1281879831085062,
        83,
        "f",
        True,
        "splitmix64:2e2ac13ef8e8d8d9",
    ]


def test_randint_includes_both_ends():
    source = RandomSource(-5)
    assert {source.randint(-1, 1) for _ in range(99)} == {-1, 0, 1}


def test_state_resumes_through_json():
    source, other = RandomSource(1), RandomSource(2)
    source.random()
    other.state = json.loads(json.dumps(source.state))
    assert other.random() == source.random()
    with pytest.raises(ValueError):
        other.state = 5


@pytest.mark.parametrize(
    "call", [("random",), ("uniform", 0, 1), ("randint", 1, 6), ("choice", "a"), ("shuffle", [1, 2]), ("chance", 0)]
)
def test_the_guard_can_forbid_any_draw(call):
    def guard():
        raise PermissionError

    source = RandomSource(1, guard)
    with pytest.raises(PermissionError):
        getattr(source, call[0])(*call[1:])
    assert source.state == RandomSource(1).state


@pytest.mark.parametrize("call", [("uniform", 1, 0), ("randint", 2, 1), ("choice", []), ("chance", 25)])
def test_misuse_raises(call):
    with pytest.raises((ValueError, IndexError)):
        getattr(RandomSource(1), call[0])(*call[1:])
