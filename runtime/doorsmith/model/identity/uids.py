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
    """Released saves hold these, so it must never change."""
    return f"{stable_hash(0, member.model_dump_json(exclude_defaults=True, exclude={'uid'})):014x}"


def rule_identity(rule: Rule) -> str:
    return rule.uid or content_hash(rule)


def identities(members: Sequence[Identified]) -> list[str]:
    """A different one for each of a list of rules, steps or pages.

    In a list with no uids, a step's or a page's starts with its index, which is all that a version 1 save knows of it.
    """
    claimed, found = {member.uid for member in members if member.uid}, dict[str, None]()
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
    """With their identities written down, so that they can be edited and reordered."""
    pairs = zip(members, identities(members), strict=True)
    return [member if member.uid == uid else member.changed(uid=uid) for member, uid in pairs]


def unclaimed_uid(uid: str, claimed: Container[str | None]) -> str:
    """A new thing may take the name that a renamed one had, but not its identity."""
    while uid in claimed:
        uid += "+"
    return uid


class UidNamespace:
    """The identities of named things of one kind. `uids` lists those whose identity is not their name."""

    def __init__(self, uids: Mapping[str, str]) -> None:
        self._uids = uids
        self._names = {uid: name for name, uid in reversed(list(uids.items()))}

    def identity(self, name: str) -> str:
        return self._uids.get(name) or unclaimed_uid(name, self._names)

    def is_claimed(self, identity: str) -> bool:
        """Whether a renamed or moved thing has it."""
        return identity in self._names

    def name(self, identity: str) -> str | None:
        """None if the thing is gone and another has its name."""
        if identity in self._names:
            return self._names[identity]
        return next((name for name in (identity.rstrip("+"), identity) if self.identity(name) == identity), None)

    def follow(self, name: str, earlier: "UidNamespace") -> str | None:
        """The present name of what had this one. Where two things share a uid, each keeps to its own name."""
        identity = earlier.identity(name)
        return name if self.identity(name) == identity else self.name(identity)

    def renamed(self, old: str, new: str) -> dict[str, str]:
        """The uids after a renaming."""
        uids = {name: uid for name, uid in self._uids.items() if name not in (old, new)}
        return uids if (identity := self.identity(old)) == new else uids | {new: identity}
