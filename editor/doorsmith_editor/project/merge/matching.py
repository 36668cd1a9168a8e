"""Working out which members of a list, on each side, are which members of the base."""

import json
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from difflib import SequenceMatcher
from functools import cache
from itertools import product
from typing import Any

from pydantic import TypeAdapter, ValidationError

from doorsmith.model.components.dialogue import Page
from doorsmith.model.identity.uids import UID_LISTS, identities, unclaimed_uid
from doorsmith.model.logic.actions import Action
from doorsmith.model.logic.rules import Rule
from doorsmith_editor.project.merge import policy

Member = dict[str, Any]
Key = int | tuple[str, int]
"""An index in the base or, for a new member, its name or content with a count of the identical ones before it."""
_PLACEMENTS = ("entities", "children")


def json_equal(one: Any, other: Any) -> bool:
    """Equality by JSON's rules, where true is not 1."""
    if one != other:
        return False
    if isinstance(one, dict):
        return all(json_equal(value, other[key]) for key, value in one.items())
    if isinstance(one, list):
        return all(map(json_equal, one, other))
    return isinstance(one, bool) == isinstance(other, bool)


def content(member: Member, *left_out: str) -> Member:
    """A member without its uid and the given keys."""
    return {key: value for key, value in member.items() if key != "uid" and key not in left_out}


class MatchedMembers:
    """Three versions of a list of objects, each in its own order, under keys that mean the same in all three."""

    def __init__(self, field: str, base: list[Member], ours: list[Member], theirs: list[Member]) -> None:
        self._field = field
        self._base = base
        name = policy.NAME_KEYS.get(field, "id")
        self._name = name if all(isinstance(x.get(name), str) for x in (*base, *ours, *theirs)) else None
        self.unsure: set[Key] = set()
        """The keys where a side's member may be an edit of the base's, or may be a replacement for it."""
        self._may_have_moved = False
        self.base: dict[Key, Member] = dict(enumerate(base))
        self._shared_uids = {x.get("uid") for x in ours} & {x.get("uid") for x in theirs} - {None}
        self.ours = self._keyed(ours)
        self.theirs = self._keyed(theirs)

    @property
    def are_named(self) -> bool:
        return self._name is not None

    def label(self, key: Key) -> str:
        member = self.base.get(key) or self.ours.get(key) or self.theirs.get(key) or {}
        return f".{member[self._name]}" if self._name else f"[{key}]" if isinstance(key, int) else "[]"

    def is_order_unsure(self, is_reordered: bool) -> bool:
        """Whether the order depends on a guess: a member that is gone, and one that is new, may be one that moved."""
        both_added = all(side.keys() - self.base.keys() for side in (self.ours, self.theirs))
        return (bool(self.unsure) and is_reordered) or (self._may_have_moved and both_added)

    def doubtful_additions(self) -> dict[Key, str]:
        """The members that only one side added and that may be duplicates, each with the reason."""
        deleted = [(key, old) for key, old in self.base.items() if key not in self.ours and key not in self.theirs]
        mine, other = (
            {key: member for key, member in side.items() if key not in self.base and key not in opposite}
            for side, opposite in ((self.ours, self.theirs), (self.theirs, self.ours))
        )
        found = {}
        for key, member in (mine | other).items() if deleted else ():
            if (lost := next((at for at, old in deleted if self._may_be(member, old)), None)) is not None:
                found[key] = f"which may be what became of {self._field}{self.label(lost)}"
        for one, two in product(mine, other) if self._field == "rules" else ():
            if _rules_overlap(mine[one], other[two]):
                found[one] = found[two] = "where each added a rule with the same event and action"
        return found

    def has_doubles(self, merged: Sequence[Member]) -> bool:
        """Whether something is there more often than on either side, as when both add it in different places."""
        names = ["id"] if self._field in _PLACEMENTS else []
        result, mine, other = (
            Counter(_content_key(member, *names) for member in side)
            for side in (merged, self.ours.values(), self.theirs.values())
        )
        return any(count > max(mine[text], other[text], 1) for text, count in result.items())

    def _may_be(self, new: Member, old: Member) -> bool:
        if self._field in _PLACEMENTS:
            return bool(new.get("archetype") == old.get("archetype") or new.get("pos") == old.get("pos"))
        return bool(self._name) or not ("uid" in new and "uid" in old)

    def _keyed(self, side: list[Member]) -> dict[Key, Member]:
        pairs = _Pairs(self._base, side)
        if self._name:
            self._match_named(pairs, self._name)
        else:
            self._match_unnamed(pairs)
        keyed = dict[Key, Member]()
        seen = Counter[str]()
        for position, member in enumerate(side):
            if (key := pairs.found.get(position)) is not None:
                keyed[key] = member
                continue
            label = member[self._name] if self._name else _content_key(member)
            if member.get("uid") in self._shared_uids:  # both took it from one commit
                label = member["uid"]
            elif not self._name and self._field in policy.SEQUENCES:  # the same step in two places is two steps
                label += str(next((each for each in reversed(keyed) if isinstance(each, int)), ""))
            keyed[label, seen[label]] = member
            seen[label] += 1
        return keyed

    def _match_named(self, pairs: "_Pairs", name: str) -> None:
        claimed = {member.get("uid") for member in self._base}

        def identity(member: Member) -> str:
            return str(member.get("uid") or unclaimed_uid(member[name], claimed))

        if len({member[name] for member in self._base}) < len(self._base):
            pairs.match(_content_key, _content_key)
            self.unsure.update(pairs.free_in_base())
        pairs.match(identity, lambda member: member.get("uid"))
        pairs.match(lambda member: None if "uid" in member else member[name], lambda member: member[name], "uid")
        pairs.match(identity, lambda member: member[name], "uid")  # renamed back
        self.unsure.update(pairs.match(lambda member: member[name], lambda member: member[name]))
        if self._field != "scripts":  # renamed by hand, or by the first release
            pairs.match(
                lambda member: _content_key(member, name), lambda member: _content_key(member, name), "uid", unique=True
            )

    def _match_unnamed(self, pairs: "_Pairs") -> None:
        base = self._base
        side = pairs.side
        uids = dict(zip(map(id, base), _identities(self._field, base), strict=True))
        pairs.match(lambda member: uids[id(member)], lambda member: member.get("uid"))
        # Two written uids that differ are two members, however alike.
        has_uids = all("uid" in member for member in base)
        old = pairs.free_in_base()
        new = [at for at in pairs.free_in_side() if not (has_uids and "uid" in side[at])]
        old_texts = [_content_key(base[at]) for at in old]
        new_texts = [_content_key(side[at]) for at in new]
        for block in SequenceMatcher(None, old_texts, new_texts, autojunk=False).get_matching_blocks():
            for step in range(block.size):
                pairs.found[new[block.b + step]] = old[block.a + step]
        pairs.match(_content_key, _content_key, "uid" if has_uids else "")  # moved
        for olds, news in pairs.replaced_stretches():
            if len(olds) == len(news) and not (has_uids and any("uid" in side[at] for at in news)):
                for was, now in zip(olds, news, strict=True):
                    pairs.found[now] = was
                    if len(olds) > 1 or "uid" in side[now] or not _differ_in_one_field(base[was], side[now]):
                        self.unsure.add(was)
        if pairs.free_in_base() and any("uid" not in side[at] for at in pairs.free_in_side()):
            self._may_have_moved = True


class _Pairs:
    """The matches found so far between one side's members and the base's."""

    def __init__(self, base: list[Member], side: list[Member]) -> None:
        self.base = base
        self.side = side
        self.found: dict[int, int] = {}
        """Indices in the base, by index in the side."""

    def free_in_base(self) -> list[int]:
        taken = set(self.found.values())
        return [at for at in range(len(self.base)) if at not in taken]

    def free_in_side(self) -> list[int]:
        return [at for at in range(len(self.side)) if at not in self.found]

    def match(
        self,
        old_label: Callable[[Member], Hashable],
        new_label: Callable[[Member], Hashable],
        lacking: str = "",
        unique: bool = False,
    ) -> list[int]:
        """Pair free members whose labels are equal and not None, and give their indices in the base.

        The side's must not have the key `lacking`. With `unique`, a label that is used twice pairs nothing.
        """
        olds = _grouped(self.base, self.free_in_base(), old_label)
        news = _grouped(self.side, (at for at in self.free_in_side() if lacking not in self.side[at]), new_label)
        paired = {
            now: was
            for label, positions in news.items()
            if label is not None and not (unique and len(positions) + len(olds[label]) > 2)
            for now, was in zip(positions, olds[label], strict=False)
        }
        self.found |= paired
        return list(paired.values())

    def replaced_stretches(self) -> list[tuple[list[int], list[int]]]:
        """Runs of free members of the base and of the side that lie between the same two paired members."""
        olds = _runs(len(self.base), {at: at for at in self.found.values()})
        news = _runs(len(self.side), self.found)
        return [(olds[ends], run) for ends, run in news.items() if ends in olds]


def _runs(length: int, paired: dict[int, int]) -> dict[tuple[int | None, int | None], list[int]]:
    runs: dict[tuple[int | None, int | None], list[int]] = {}
    before = None
    run = list[int]()
    for at in range(length + 1):
        if at < length and at not in paired:
            run.append(at)
            continue
        if run:
            runs[before, paired.get(at)] = run
        before = paired.get(at)
        run = []
    return runs


def _grouped(
    members: list[Member], positions: Iterable[int], label: Callable[[Member], Hashable]
) -> dict[Hashable, list[int]]:
    groups = defaultdict(list)
    for at in positions:
        groups[label(members[at])].append(at)
    return groups


def _content_key(member: Member, *left_out: str) -> str:
    return json.dumps(content(member, *left_out), sort_keys=True)


def _rules_overlap(rule: Member, other: Member) -> bool:
    """Whether two rules could fire on the same event and repeat an action."""
    conditions = {rule.get("where"), other.get("where")} - {None}
    shares_action = any(action in other.get("do", ()) for action in rule.get("do", ()))
    return rule.get("on") == other.get("on") and len(conditions) < 2 and shares_action


def _differ_in_one_field(old: Member, new: Member) -> bool:
    """Whether exactly one field differs. A wholly replaced list, such as a rule's actions, means another member."""
    old, new = content(old), content(new)
    changed = [
        (old.get(key), new.get(key)) for key in old.keys() | new.keys() if not json_equal(old.get(key), new.get(key))
    ]
    if len(changed) != 1:
        return False
    was, now = changed[0]
    return not (was and isinstance(was, list) and isinstance(now, list)) or any(each in now for each in was)


def _identities(field: str, base: list[Member]) -> Sequence[str | None]:
    """The uids that the editor would give these members on first editing the list."""
    try:
        if field in UID_LISTS:
            return identities(_adapter(field).validate_python(base))
    except ValidationError:
        pass  # a terrain's `rules` are of another kind
    return [member.get("uid") for member in base]


@cache
def _adapter(field: str) -> TypeAdapter[Any]:
    kinds: dict[str, Any] = {"rules": list[Rule], "steps": list[Action], "pages": list[Page]}
    return TypeAdapter(kinds[field])
