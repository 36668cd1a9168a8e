import io
import struct
import zlib

import numpy as np
import pytest
from PIL import Image
from PySide6.QtGui import QColor, QImage, QPainter

from doorsmith.core.problems import InputError
from doorsmith.model.entities.tagged_sprites import tag_clips
from doorsmith.model.io.aseprite.sheet import AsepriteSheet
from support.aseprite_files import BLUE, CLEAR, RED, animation, cel, chunk, flat_colours, layer, linked, sprite


def row(data):
    return np.array(Image.open(io.BytesIO(AsepriteSheet(data, "art.ase").png())))[0].tolist()


def clips(*entries, count=4, times=()):
    return tag_clips(AsepriteSheet(flat_colours([RED] * count, *entries, side=1, times=times), "art.ase"))


def test_visible_layers_are_blended_in_order_and_clipped():
    layers = [layer(), layer(opacity=128), layer(flags=0, kind=1), layer(level=1), layer(flags=65)]
    cels = [cel(0, BLUE + RED + RED, (3, 1), x=-1), cel(1, BLUE, x=1, kind=0), cel(3, BLUE), cel(4, BLUE)]
    assert row(sprite(*layers, *cels)) == [RED, [127, 0, 128, 255]]


def test_a_z_index_lifts_a_cel():
    assert row(sprite(layer(), layer(), cel(0, RED, z=1), cel(1, BLUE))) == [RED, CLEAR]


BACK, TOP = (200, 90, 30, 255), (60, 170, 220, 255)
QT_MODES = "Multiply Screen Overlay Darken Lighten ColorDodge ColorBurn HardLight SoftLight Difference Exclusion"


def blend(mode):
    return row(sprite(layer(), layer(blend=mode), cel(0, BACK), cel(1, TOP * 2, (2, 1))))


@pytest.mark.parametrize(("mode", "name"), [*enumerate(QT_MODES.split(), 1), (16, "Plus")])
def test_blend_modes_agree_with_qt_and_are_normal_over_nothing(mode, name):
    image = QImage(1, 1, QImage.Format.Format_ARGB32_Premultiplied)
    image.fill(QColor(*BACK))
    with QPainter(image) as painter:
        painter.setCompositionMode(getattr(QPainter.CompositionMode, f"CompositionMode_{name}"))
        painter.fillRect(image.rect(), QColor(*TOP))
    assert blend(mode) == [pytest.approx(image.pixelColor(0, 0).getRgb(), abs=2), list(TOP)]


@pytest.mark.parametrize(
    ("mode", "hue", "chroma", "luma"),
    [(12, TOP, BACK, BACK), (13, BACK, TOP, BACK), (14, TOP, TOP, BACK), (15, BACK, BACK, TOP)],
)
def test_colour_modes_take_each_quality_from_one_layer(mode, hue, chroma, luma):
    got = blend(mode)[0][:3]
    assert QColor(*got).hue() == pytest.approx(QColor(*hue).hue(), abs=1)
    assert np.ptp(got) == pytest.approx(np.ptp(chroma[:3]), abs=1)
    assert np.dot(got, [0.3, 0.59, 0.11]) == pytest.approx(np.dot(luma[:3], [0.3, 0.59, 0.11]), abs=1)


def test_subtract_and_divide():
    assert [blend(17)[0], blend(18)[0]] == [[140, 0, 0, 255], [255, 135, 35, 255]]


def test_a_group_fades_as_one_only_where_the_header_says_so():
    chunks = [layer(kind=1, opacity=128), layer(level=1), layer(level=1), cel(1, RED), cel(2, BLUE)]
    assert row(animation(chunks, flags=3))[0] == [0, 0, 255, 128]
    assert row(animation(chunks, flags=1))[0] == BLUE


def test_a_linked_cel_and_a_palette_that_changes():
    def palette(colour):
        return chunk(0x2019, struct.pack("<III8x", 2, 1, 1) + bytes([0, 0, *colour]))

    frames = [palette(RED), layer(), cel(0, [1])], [palette(BLUE), linked(0, 0, x=1)], [], [linked(0, 0)]
    assert row(animation(*frames, depth=8)) == [RED, CLEAR, CLEAR, BLUE, CLEAR, CLEAR, BLUE, CLEAR]


@pytest.mark.parametrize(
    ("direction", "repeats", "order"),
    [
        (0, 0, "123"),
        (1, 0, "321"),
        (2, 0, "1232"),
        (3, 0, "3212"),
        (0, 2, "123123"),
        (2, 1, "123"),
        (2, 2, "12321"),
        (3, 3, "3212321"),
    ],
)
def test_a_tag_plays_in_its_direction_and_stops_after_its_repeats(direction, repeats, order):
    clip = clips(("spin", 1, 3, direction, repeats))["spin"]
    played = "".join(str(clip.frame_at(100 * step)[0]) for step in range(2 * len(order)))
    assert played == order + (order[-1] * len(order) if repeats else order)


def test_frames_keep_their_times_and_their_places_as_more_are_added():
    assert clips(times=[40, 0, 250])["idle"].frame_times() == [40, 100, 250, 100]
    assert clips(count=40)["idle"].frames[:20] == clips(count=20)["idle"].frames
    assert not clips(count=1)


def test_walking_loops_whatever_its_tag_says():
    assert clips(("Walk Left", 0, 3, 0, 1))["walk_west"].loops


def test_tags_are_spelt_as_the_game_spells_clips():
    def names(*texts):
        return list(clips(*((text, 0, 9, 0, 0) for text in texts)))

    assert names("Idle", "Air Jump", "attack-up", "", "IDLE", "Tänzchen") == [
        "idle",
        "air_jump",
        "attack_up",
        "tänzchen",
    ]
    assert names("Walk Down", "Walk Left", "Attack Up") == ["walk_south", "walk_west", "attack_north"]


def test_indexed_and_grey_pixels():
    palette = chunk(0x2019, struct.pack("<III8x", 2, 0, 1) + bytes([0, 0, *BLUE, 0, 0, *RED]))
    old_palette = chunk(4, bytes([1, 0, 0, 2, *BLUE[:3], *RED[:3]]))
    assert row(sprite(palette, layer(), cel(0, [0, 1], (2, 1)), depth=8)) == [CLEAR, RED]
    assert row(sprite(old_palette, layer(flags=9), cel(0, [0, 1], (2, 1)), depth=8)) == [BLUE, RED]
    assert row(sprite(layer(), cel(0, [90, 255]), depth=16)) == [[90, 90, 90, 255], CLEAR]


def test_a_tilemap_layer_with_a_flipped_tile():
    tiles = zlib.compress(bytes(CLEAR * 2 + RED + BLUE))
    tileset = chunk(0x2023, struct.pack("<IIIHH16xHI", 7, 2, 2, 2, 1, 0, len(tiles)) + tiles)
    head = struct.pack("<HIIII10x", 32, 0x1FFFFFFF, 1 << 31, 1 << 30, 1 << 29)
    cells = cel(0, head + zlib.compress(struct.pack("<II", 1, 1 | 1 << 31)), (2, 1), kind=3)
    assert row(sprite(tileset, layer(kind=2, tail=struct.pack("<I", 7)), cells, size=(4, 1))) == [RED, BLUE, BLUE, RED]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"GIF89a", "not an Aseprite file"),
        (sprite(layer(), cel(0, RED))[:-5], "damaged or cut short"),
        (sprite(size=(60_000, 60_000)), "at most 8192"),
        (sprite(layer(), cel(0, RED, (60_000, 60_000))), "too many pixels"),
        (animation(*[[]] * 100, size=(4000, 4000)), "at most 8192"),
        (animation(*[[]] * 5000), "at most 4096 frames"),
        (animation([layer(), cel(0, RED, (4000, 4000))], *[[linked(0, 0)]] * 99), "too many pixels"),
        (sprite(layer(), linked(0, 7)), "damaged"),
        (sprite(layer(), cel(0, RED, (2, 2))), "damaged"),
    ],
    ids=["other", "short", "huge", "huge cel", "huge sheet", "long", "linked often", "bad link", "short cel"],
)
def test_refusals(data, cause):
    with pytest.raises(InputError, match=rf"art\.ase.*{cause}"):
        row(data)
