"""Turning an auto-layer's rules into pattern rules."""

from collections.abc import Mapping
from typing import Any

from doorsmith.model.map.terrain_set import ANY, PAINTED, PatternRule
from doorsmith_editor.exchange.importers.ldtk.document import RuleDef
from doorsmith_editor.exchange.importers.ldtk.tilesets import LdtkSheet

_ANYTHING = 1_000_001
_SIDES = (1, 3, 5, 7, 9)


def group_code(uid: int) -> int:
    """The number by which a pattern asks for any value of a group."""
    return (uid + 1) * 1000


def convert_rule(rule: RuleDef, words: Mapping[int, str], sheet: LdtkSheet) -> PatternRule | None:
    """Convert a rule, or return None if its size is unusable. `words` maps value and group numbers to pattern tests."""
    if rule.size not in _SIDES or len(rule.pattern) != rule.size**2:
        return None
    tests = [_test(code, words) for code in rule.pattern]
    choices = [cells for ids in _tile_ids(rule) if (cells := [*filter(None, map(sheet.cell_of, ids))][:1024])]
    shift = rule.tile_x_offset, rule.tile_y_offset
    jitters = (rule.tile_random_x_min, rule.tile_random_x_max), (rule.tile_random_y_min, rule.tile_random_y_max)
    # LDtk also stops at an opaque tile, unless the rule moves or fades it.
    covers = rule.alpha == 1 and not any((*shift, *jitters[0], *jitters[1]))
    covers = covers and bool(choices) and all(any(map(sheet.is_opaque, cells)) for cells in choices)
    is_stamp = any(len(cells) > 1 for cells in choices)
    settings: dict[str, Any] = {
        "pattern": tuple(" ".join(tests[start : start + rule.size]) for start in range(0, len(tests), rule.size)),
        "choices": tuple({"tiles": cells} for cells in choices),
        "active": rule.active and all(code in words or code in (0, _ANYTHING) for code in rule.pattern if code > 0),
        "stop": rule.break_on_match or covers,
        "chance": _clamp_unit(rule.chance),
        "flip_x": rule.flip_x,
        "flip_y": rule.flip_y,
        "outside": None if rule.out_of_bounds_value is None else words.get(rule.out_of_bounds_value, ANY),
        "every": (max(1, rule.x_modulo), max(1, rule.y_modulo)),
        "phase": (rule.x_offset, rule.y_offset),
        "checker": {"Horizontal": "horizontal", "Vertical": "vertical"}.get(rule.checker, "none"),
        "pivot": (_clamp_unit(rule.pivot_x), _clamp_unit(rule.pivot_y)) if is_stamp else (0, 0),
        "shift": shift,
        "jitter_x": jitters[0],
        "jitter_y": jitters[1],
        "opacity": rule.alpha,
        "seed": rule.uid,
    }
    if rule.perlin_active:
        scale = min(max(rule.perlin_scale, 0.001), 100)
        octaves = min(max(int(rule.perlin_octaves), 1), 8)
        settings["patches"] = {"scale": scale, "octaves": octaves, "seed": int(rule.perlin_seed)}
    fields = PatternRule.model_fields
    return PatternRule(**{name: value for name, value in settings.items() if value != fields[name].default})


def _tile_ids(rule: RuleDef) -> list[list[int]]:
    if rule.tile_rects_ids is not None:
        return [[each for each in ids if each is not None] for ids in rule.tile_rects_ids]
    return [rule.tile_ids] if rule.tile_mode == "Stamp" else [[each] for each in rule.tile_ids]


def _test(code: int, words: Mapping[int, str]) -> str:
    word = PAINTED if abs(code) == _ANYTHING else words.get(abs(code))
    return ANY if word is None else "!" * (code < 0) + word


def _clamp_unit(value: float) -> float:
    return min(max(value, 0), 1)
