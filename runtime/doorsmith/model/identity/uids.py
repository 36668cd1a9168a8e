"""Identities: how a saved game and a merge know a thing after it has been edited or renamed.

A thing with no `uid` is known by its name, or if it has none by its content. The editor writes that into `uid` as it
first changes the thing, so files need no uids beforehand, and saves made without them keep their meaning.
"""

from collections.abc import Container, Mapping, Sequence
from typing import TypeVar

from doorsmith.core.random_source import stable_hash
from doorsmith.model.logic.rules import Rule
from doorsmith.model.schema.base import Identified

M = TypeVar("M", bound=Identified)

UID_LISTS = ("rules", "steps", "pages")
"""The fields whose members get uids. An action has one only as a timeline's step."""


def content_hash(member: Identified) -> str:
    """The identity of a member that has no uid. Released saves hold these, so the hash must never change."""
    return f"{stable_hash(0, member.model_dump_json(exclude_defaults=True, exclude={'uid'})):014x}"


def rule_identity(rule: Rule) -> str:
    return rule.uid or content_hash(rule)


def identities(members: Sequence[Identified]) -> list[str]:
    """A unique identity for each member of a list of rules, steps or pages.

    In a list with no uids, a step's or a page's starts with its index, which is all that a version 1 save knows of it.
    """
    claimed = {member.uid for member in members if member.uid}
    found = dict[str, None]()
    by_index = not claimed
    for index, member in enumerate(members):
        if member.uid and member.uid not in found:
            uid = member.uid
        elif isinstance(member, Rule):
            uid = unclaimed_uid(content_hash(member), claimed)
        else:
            uid = unclaimed_uid(f"{index if by_index else ''}-{content_hash(member)[-6:]}", claimed)
        claimed.add(uid)
        found[uid] = None
    return list(found)


def with_uids(members: Sequence[M]) -> list[M]:
    """The members with their identities stored in `uid`, so that they can be edited and reordered."""
    pairs = zip(members, identities(members), strict=True)
    return [member if member.uid == uid else member.changed(uid=uid) for member, uid in pairs]


def unclaimed_uid(uid: str, claimed: Container[str | None]) -> str:
    """`uid`, with "+" added until it is free. A new thing may reuse a renamed thing's name, but not its identity."""
    while uid in claimed:
        uid += "+"
    return uid


class UidNamespace:
    """Maps between names and identities for one kind of thing. `uids` lists those where the two differ."""

    def __init__(self, uids: Mapping[str, str]) -> None:
        self._uids = uids
        self._names = {uid: name for name, uid in reversed(list(uids.items()))}

    def identity(self, name: str) -> str:
        return self._uids.get(name) or unclaimed_uid(name, self._names)

    def is_claimed(self, identity: str) -> bool:
        """Whether a renamed or moved thing has this identity."""
        return identity in self._names

    def name(self, identity: str) -> str | None:
        """The current name for an identity. None if the thing is gone and another has its name."""
        if identity in self._names:
            return self._names[identity]
        return next((name for name in (identity.rstrip("+"), identity) if self.identity(name) == identity), None)

    def follow(self, name: str, earlier: "UidNamespace") -> str | None:
        """The current name of what was called `name` in `earlier`. Things that share a uid keep their own names."""
        identity = earlier.identity(name)
        return name if self.identity(name) == identity else self.name(identity)

    def renamed(self, old: str, new: str) -> dict[str, str]:
        """The table of uids after `old` is renamed to `new`."""
        uids = {name: uid for name, uid in self._uids.items() if name not in (old, new)}
        return uids if (identity := self.identity(old)) == new else uids | {new: identity}
