"""A merge of two random runs of edits is a conflict, or what both sides meant.

The oracle never sees the files. Each thing carries a hidden tag through every edit, so what was meant is known and not
inferred. The merge sees only the files, which each side writes by hand or with the editor's uids.
"""

import copy
import json
import os
import random
from collections import Counter
from itertools import combinations, count

import pytest

from doorsmith.model.game.settings import GameModel
from doorsmith.model.identity.uids import identities
from doorsmith.model.project.sources import SceneSource
from doorsmith_editor.project.merge.files import merge_files

PAIRS = int(os.environ.get("MERGE_PAIRS", "100"))
SHARED = range(100, 200)
"""The tags of what both sides add alike. Once edited, no file could tell such a thing from another new one."""


class ClashError(Exception):
    """No file could be what both sides meant."""


class Design:
    """A scene as tagged things. Each has a kind, fields, and a home: the tag of its owner and the name of the list."""

    def __init__(self, dice):
        self.things, self.order, self.walls, self.numbers = {}, [], set(), count(1)
        self.moved = set()
        for kind, home, many in (("entity", "entities", 3), ("rule", "rules", 3), ("action", "steps", 3)):
            for _ in range(many):
                self.add(dice, kind, (None, home))

    def tags(self, kind):
        return [tag for tag in self.order if self.things[tag]["kind"] == kind]

    def members(self, home):
        return [tag for tag in self.order if self.things[tag]["home"] == home]

    def action(self, dice):
        number = next(self.numbers)
        entities = [tag for tag in self.tags("entity") if self.things[tag]["home"][0] is None]
        choices = [{"give": f"item{number}"}, {"take": f"item{number}"}, {"say": f"line {number}"}]
        return dice.choice(choices + [{"hurt": tag, "amount": number} for tag in entities[:2] if number not in SHARED])

    def add(self, dice, kind, home):
        tag = next(self.numbers)
        fields = {
            "entity": lambda: {"id": f"e{tag}", "archetype": dice.choice(["rat", "key"]), "pos": [tag, 1]},
            "rule": lambda: {"on": dice.choice(["use", "touch"])},
            "action": lambda: {"action": self.action(dice)},
        }[kind]()
        self.things[tag] = {"kind": kind, "home": home, **fields}
        self.order.insert(dice.randint(0, len(self.order)), tag)
        for _ in range(dice.randint(1, 2) if kind == "rule" else 0):
            self.add(dice, "action", (tag, "do"))

    def delete(self, tag):
        for other in list(self.order):
            if other in self.things and self.things[other]["home"][0] == tag:
                self.delete(other)
        self.order.remove(tag)
        del self.things[tag]
        for other in self.tags("action"):
            if self.things[other]["action"].get("hurt") == tag:
                self.things[other]["action"] = self.things[other]["action"] | {"hurt": "@player"}

    def edit(self, dice):
        tag, number = dice.choice([x for x in self.order if x not in SHARED]), next(self.numbers)
        thing, verb = self.things[tag], dice.choice(["add", "delete", "move", "change", "change", "rename", "paint"])
        is_last_action = thing["home"][1] == "do" and len(self.members(thing["home"])) == 1
        if verb == "add":
            self.add(dice, thing["kind"], thing["home"])
        elif verb == "delete" and not is_last_action:
            self.delete(tag)
        elif verb == "paint":
            self.walls ^= {(dice.randrange(3), dice.randrange(2))}
        elif verb == "move" and thing["kind"] == "entity":
            roots = [x for x in self.members((None, "entities")) if x != tag and x not in SHARED]
            is_named = any(self.things[x]["action"].get("hurt") == tag for x in self.tags("action"))
            if roots and not is_named and not self.members((tag, "children")):
                thing["home"] = (dice.choice(roots), "children")
        elif verb == "move":
            self.moved.add(tag)
            self.order.remove(tag)
            self.order.insert(dice.randint(0, len(self.order)), tag)
        elif thing["kind"] == "entity":
            changes = [{"pos": [number, 2]}, {"facing": dice.choice(["east", "west"])}]
            thing |= {"id": f"renamed{number}"} if verb == "rename" else dice.choice(changes)
        elif thing["kind"] == "rule":
            thing |= dice.choice([{"on": f"event{number}"}, {"once": True}, {"where": f"count('a') > {number}"}])
        elif verb == "change" and {"give", "take"} & thing["action"].keys():
            thing["action"] = thing["action"] | {"count": number}
        else:
            thing["action"] = self.action(dice)

    def fields(self, tag):
        fields = {key: value for key, value in self.things[tag].items() if key not in ("kind", "home")}
        if action := fields.get("action"):
            target = action.get("hurt", "")
            return action | {"hurt": self.things[target]["id"]} if isinstance(target, int) else action
        return fields

    def file(self, uid=lambda tag: None):
        def listed(owner, name):
            return [member(tag) for tag in self.members((owner, name))]

        def member(tag):
            data = ({"uid": uid(tag)} if uid(tag) else {}) | self.fields(tag)
            if children := listed(tag, "children"):
                data["components"] = {"children": children}
            return data | ({"do": listed(tag, "do")} if self.things[tag]["kind"] == "rule" else {})

        walls = ["".join(".#"[(x, y) in self.walls] for x in range(3)) for y in range(2)]
        lists = {name: listed(None, name) for name in ("entities", "rules")}
        data = {"id": "a", "size": [3, 2], "walls": walls, "timelines": {"intro": {"steps": listed(None, "steps")}}}
        return json.dumps(data | lists).encode()


def editors_uids(base, dice, side=None):
    """As the editor writes them: first identities for rules and steps, and for entities that are renamed or moved."""
    model = SceneSource.read("a", base.file(), GameModel()).model
    uids = dict(zip(base.members((None, "rules")), identities(model.rules), strict=True))
    uids |= dict(zip(base.members((None, "steps")), identities(model.timelines["intro"].steps), strict=True))
    for tag, thing in side.things.items() if side else ():
        old = base.things.get(tag)
        if thing["home"][1] in ("rules", "steps") and not old:
            uids[tag] = f"{dice.getrandbits(32):08x}"
        elif thing["kind"] == "entity" and old and old["home"] != thing["home"]:
            uids[tag] = f"/a/{old['id']}"
        elif thing["kind"] == "entity" and old and old["id"] != thing["id"]:
            uids[tag] = old["id"]
    return uids.get


def vote(base, ours, theirs):
    if base != ours != theirs != base:
        raise ClashError
    return theirs if ours == base else ours


def meant(base, ours, theirs):
    """The design with both sides' changes, and the pairs of tags whose order is settled."""
    result, sides = copy.deepcopy(base), (base, ours, theirs)
    result.things, result.walls = {}, base.walls ^ ((base.walls ^ ours.walls) | (base.walls ^ theirs.walls))
    for tag in {tag for side in sides for tag in side.things}:
        old, mine, other = (side.things.get(tag) for side in sides)
        if old and mine and other:
            fields = {key: vote(old.get(key), mine.get(key), other.get(key)) for key in {*old, *mine, *other}}
            result.things[tag] = fields
        elif thing := vote(old, mine, other):
            result.things[tag] = thing
    for thing in result.things.values():
        needed = [thing["home"][0], thing.get("action", {}).get("hurt")]
        if any(isinstance(tag, int) and tag not in result.things for tag in needed):
            raise ClashError
    result.order, before = list(result.things), set()
    for a, b in combinations(result.order, 2):
        if result.things[a]["home"] == result.things[b]["home"] and result.things[a]["kind"] != "entity":
            seen = [x.order.index(a) < x.order.index(b) if a in x.things and b in x.things else None for x in sides]
            wishes = {jump_buffer_ticks for jump_buffer_ticks in seen[1:] if jump_buffer_ticks is not None}
            if seen[0] is not None or (len(wishes) == 1 and not {a, b} & (ours.moved | theirs.moved)):
                is_first = wishes.pop() if seen[0] is None else vote(*seen)
                before.add((a, b) if is_first else (b, a))
    return result, before


def matches(design, before, home, members):
    """Whether a list in the merged file is just the design's things of that home, in an order that is allowed."""
    left = design.members(home)
    for member in members:
        inner = {"do": member.get("do", []), "children": member.get("components", {}).get("children", [])}
        own = {key: value for key, value in member.items() if key not in ("uid", "do", "components")}
        fitting = (
            tag
            for tag in left
            if design.fields(tag) == own and not any((other, tag) in before for other in left)
            if all(matches(design, before, (tag, name), found) for name, found in inner.items())
        )
        if (tag := next(fitting, None)) is None:
            return False
        left.remove(tag)
    return not left


def outcome(seed, writers):
    dice = random.Random(seed)
    base = Design(dice)
    sides, shared = [copy.deepcopy(base), copy.deepcopy(base)], dice.random() if dice.random() < 0.2 else None
    for number, side in enumerate(sides, 1):
        side.numbers = count(SHARED.start)
        if shared:  # both made the same edit
            side.edit(random.Random(shared))
        side.numbers = count(1000 * number)
        for _ in range(dice.randint(1, 3)):
            side.edit(dice)
    files = [
        side.file(editors_uids(base, dice, side)) if writer == "editor" else side.file()
        for side, writer in zip([base, *sides], writers.split(), strict=True)
    ]
    merged = merge_files(*files, "scenes/a.json")
    story = "\n".join([f"seed {seed}", *(data.decode() for data in (*files, merged.data))])
    try:
        design, before = meant(base, *sides)
    except ClashError:
        assert merged.conflicts, story
        return "clash"
    if merged.conflicts:
        assert b"\n=======\n" in merged.data
        return "cautious"
    scene, data = SceneSource.read("a", merged.data, GameModel()), json.loads(merged.data)
    assert {(x, y) for x in range(3) for y in range(2) if scene.walls[y, x]} == design.walls, story
    for name, found in {**data, **data["timelines"]["intro"]}.items():
        if name in ("entities", "rules", "steps"):
            assert matches(design, before, (None, name), found), story
    return "merged"


@pytest.mark.parametrize(
    "writers", ["hand hand hand", "hand editor hand", "hand editor editor", "editor editor editor"]
)
def test_a_merge_is_a_conflict_or_what_both_sides_meant(writers):
    outcomes = Counter(outcome(seed, writers) for seed in range(PAIRS))
    assert outcomes["clash"] > PAIRS / 20
    assert outcomes["merged"] > 3 * outcomes["cautious"], "calling everything a conflict is no merge"
