"""Keeping the player's place in lists that were edited: rules that have fired, a timeline's steps, a dialogue."""

from collections.abc import Callable, Sequence
from difflib import SequenceMatcher

from doorsmith.model.identity.save_index import ListMember, Members
from doorsmith.scenes.savegames.upgrade.names import NewNames, split_path
from doorsmith.scenes.state import Data

STEP_PROGRESS = ("until", "route", "said", "inside")
"""The keys of a timeline's cursor that belong to the step it is on."""


def matching(old: Members | None, new: Members) -> dict[int, int]:
    """The new index of each old member that is still there. A version 1 save has no `old`."""
    if old is None:
        starts = [member.identity.partition("-") for member in new]
        return {int(first): index for index, (first, dash, _) in enumerate(starts) if dash and first.isdecimal()}
    with_uid = {member.identity: index for index, member in enumerate(new) if member.has_uid}
    pairs = {index: with_uid[member.identity] for index, member in enumerate(old) if member.identity in with_uid}

    def pair_up(key: Callable[[ListMember], str], candidates: list[int]) -> None:
        taken = set(pairs.values())
        left, right = [at for at in range(len(old)) if at not in pairs], [at for at in candidates if at not in taken]
        matcher = SequenceMatcher(None, [key(old[at]) for at in left], [key(new[at]) for at in right], autojunk=False)
        for first, second, size in matcher.get_matching_blocks():
            pairs.update(zip(left[first : first + size], right[second : second + size], strict=True))

    # A file that was edited by hand may have no uids. Equal members match first, then those of one kind in order.
    count = None
    while count != len(pairs):  # again, for those that were reordered
        count = len(pairs)
        pair_up(lambda member: member.identity.rpartition("-")[2].rstrip("+"), list(range(len(new))))
    pair_up(lambda member: member.kind, [index for index, member in enumerate(new) if not member.has_uid])
    return pairs


def followed_step(pairs: dict[int, int], count: int, step: int, skip: Sequence[int]) -> tuple[int, list[int], bool]:
    """In an edited list of `count` steps: the next, the later ones that have run, and whether it is the same step."""
    done = {index for before, index in pairs.items() if before < step or before in skip}
    new = min(set(pairs.values()) - done, default=count)
    if step not in pairs:  # it is gone, so whatever stands in its place runs
        new = max((index + 1 for index in done if index < new), default=0)
    return new, sorted(index for index in done if index > new), new == pairs.get(step)


def with_lists_followed(state: Data, names: NewNames) -> Data:
    """Match fired `once` rules and timeline steps to the edited lists. Names are still the save's own."""
    latches = [_rule_latch(latch, names) if latch.startswith("once:") else latch for latch in state["latches"]]
    return state | {"latches": latches, "timelines": [_cursor(each, names) for each in state.get("timelines", ())]}


def followed_latches(state: Data, names: NewNames) -> set[str]:
    """The new latches of the doors that are unlocked and the switches that are on, where those were changed."""
    found = set[str]()
    latches = set(state["latches"])
    owners = {split_path(latch.partition(":")[2], names.old.scenes): latch for latch in latches if _is_own(latch)}
    owners |= {(scene, path): latch for scene, each in names.old.scenes.items() for path, latch in each.latches.items()}
    for owner, latch in owners.items():
        if latch not in latches or (moved := names.entity(*owner)) is None or moved[0] not in names.new.scenes:
            continue
        (scene, path) = moved
        is_door = latch.startswith(("door:", "lock:"))
        new = names.new.scenes[scene].latches.get(path, f"{'door' if is_door else 'switch'}:{scene}/{path}")
        # A switch that went from one named latch to another was rewired, and means something else now.
        if is_door == new.startswith(("door:", "lock:")) and (is_door or _is_own(latch) or _is_own(new)):
            found.add(new)
    return found


def _is_own(latch: str) -> bool:
    return latch.startswith(("door:", "switch:"))


def _rule_latch(latch: str, names: NewNames) -> str:
    home, _, identity = latch.removeprefix("once:").rpartition(":")
    scene, path = split_path(home, names.old.scenes)
    lists = []
    if pair := names.indexes(scene):
        new_path = path and names.entity_here(scene, path)
        lists.append((pair[0].rules.get(path, ()), () if new_path is None else pair[1].rules.get(new_path, ())))
    if home == "" or path or scene not in names.old.scenes:  # the game's, or an entity's from its archetype
        owners = [owner for owner in names.old.rules if bool(owner) == bool(home)]
        lists += [
            (names.old.rules[each], names.new.rules.get(names.of("archetype", each) or "", ())) for each in owners
        ]
    for old, new in lists:
        if identity in (old_identities := [member.identity for member in old]):
            index = matching(old, new).get(old_identities.index(identity))
            return latch if index is None else f"once:{home}:{new[index].identity}"
    return latch


def _cursor(cursor: Data, names: NewNames) -> Data:
    name = cursor["name"]
    scene = cursor["scene"]
    if scene is None:
        old, new = names.old.timelines.get(name), names.new.timelines.get(names.of("timeline", name) or "")
    elif pair := names.indexes(scene):
        old, new = pair[0].timelines.get(name), pair[1].timelines.get(names.in_scene(scene, "timeline", name) or "")
    else:
        return cursor
    if new is None or not (pairs := matching(old, new)):
        return cursor
    step, skip, is_same = followed_step(pairs, len(new), cursor["step"], cursor.get("skip", ()))
    stale = ("skip", *(() if is_same else STEP_PROGRESS))
    cursor = {key: value for key, value in cursor.items() if key not in stale} | {"step": step}
    return cursor | {"skip": skip} if skip else cursor
