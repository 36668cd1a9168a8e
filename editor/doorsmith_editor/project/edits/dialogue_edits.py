"""Edits of how a dialogue's pages lead to each other. A page gets a label when something first goes to it."""

from typing import Literal, NamedTuple, TypeVar

from doorsmith.model.components.dialogue import Choice, Dialogue, Page
from doorsmith.model.identity.uids import with_uids
from doorsmith_editor.project.document.naming import slug, unique_name
from doorsmith_editor.project.document.uids import new_uid

J = TypeVar("J", Page, Choice)
Destination = int | Literal["end"]
_UNLABELLED = "\0page "
_LABEL_WORDS = 3


class Exit(NamedTuple):
    """A way on from a page: one of its choices, or with None the page's own."""

    page: int
    choice: int | None = None


def destination(dialogue: Dialogue, way: Exit) -> Destination:
    """The page that is tried first. If its condition is false, those after it are."""
    choice = None if way.choice is None else dialogue.pages[way.page].choices[way.choice]
    index = dialogue.after(way.page, choice)
    return "end" if index is None or index >= len(dialogue.pages) else index


def exits(dialogue: Dialogue, page: int) -> list[Exit]:
    """Those that can be taken. A page's own is taken only when it has no choice to offer."""
    choices = dialogue.pages[page].choices
    own = [Exit(page)] if all(choice.when for choice in choices) else []
    return [*(Exit(page, index) for index in range(len(choices))), *own]


def following(dialogue: Dialogue, page: int) -> list[int]:
    """The pages that may be tried next: those that it leads to, and the one after it if it can be passed over."""
    found = [destination(dialogue, way) for way in exits(dialogue, page)]
    found += [page + 1] if dialogue.pages[page].when else []
    return [each for each in found if isinstance(each, int) and each < len(dialogue.pages)]


def depths(dialogue: Dialogue) -> dict[int, int]:
    """The fewest steps from the start to each page that can be reached, whatever the conditions, in that order."""
    found = {0: 0} if dialogue.pages else {}
    for page in (waiting := list(found)):
        for other in following(dialogue, page):
            if other not in found:
                found[other] = found[page] + 1
                waiting.append(other)
    return found


def wired(dialogue: Dialogue, way: Exit, to: Destination) -> Dialogue:
    pages = with_uids(dialogue.pages)
    label = None if to == "end" else _label(pages, to)
    page = pages[way.page]
    if way.choice is None:
        pages[way.page] = _going_to(page, label)
    else:
        choices = list(page.choices)
        choices[way.choice] = _going_to(choices[way.choice], label)
        pages[way.page] = page.changed(choices=choices)
    return dialogue.changed(pages=pages)


def with_page_after(dialogue: Dialogue, index: int) -> Dialogue:
    """With an empty page next in order. After one with no condition, it is put into that page's own wire."""
    pages = with_uids(dialogue.pages)
    new = Page(uid=new_uid())
    if pages and not (page := pages[index]).when:
        new = _going_to(new, None if page.end else page.goto) if page.end or page.goto else new
        pages[index] = page.without("end").without("goto")
    pages.insert(index + 1, new)
    return dialogue.changed(pages=pages)


def with_branch(dialogue: Dialogue, way: Exit) -> tuple[Dialogue, int]:
    """With an empty last page of a new branch, which `way` leads to, and that page's index.

    It follows the last page that has no condition, so that nothing comes to it by being passed over.
    """
    count = len(dialogue.pages)
    before = max((at for at, page in enumerate(dialogue.pages) if not page.when), default=count - 1)
    pages = with_uids(_with_own_wire(dialogue, before).pages)
    pages.insert(index := before + 1, Page(uid=new_uid(), end=True))
    return wired(dialogue.changed(pages=pages), way._replace(page=way.page + (way.page >= index)), index), index


def with_choice_added(dialogue: Dialogue, index: int) -> Dialogue:
    pages = with_uids(dialogue.pages)
    pages[index] = pages[index].changed(choices=[*pages[index].choices, Choice()])
    return dialogue.changed(pages=pages)


def without_page(dialogue: Dialogue, index: int) -> Dialogue:
    """What led to the page leads where it did: with a condition, to the next page; with choices, to the end."""
    onward = "end" if dialogue.pages[index].choices else destination(dialogue, Exit(index))
    onward = index + 1 if dialogue.pages[index].when else onward
    onward = "end" if onward in (index, len(dialogue.pages)) else onward
    for number, page in enumerate(dialogue.pages):
        for way in (Exit(number), *(Exit(number, choice) for choice in range(len(page.choices)))):
            is_explicit = (page if way.choice is None else page.choices[way.choice]).goto is not None
            falls_through = not is_explicit and (onward == index + 1 or way.choice is not None)
            if number != index and destination(dialogue, way) == index and not falls_through:
                dialogue = wired(dialogue, way, onward)
    return dialogue.changed(pages=[page for at, page in enumerate(with_uids(dialogue.pages)) if at != index])


def with_first_page(dialogue: Dialogue, index: int) -> Dialogue:
    """With a page moved to the front, and every wire still leading where it did."""
    for number in {index - 1, index, len(dialogue.pages) - 1} - {-1}:
        dialogue = _with_own_wire(dialogue, number)
    pages = with_uids(dialogue.pages)
    return dialogue.changed(pages=[pages.pop(index), *pages])


def jump_to(dialogue: Dialogue, index: int) -> str:
    """A value for `goto`. For a page with no label it is a stand-in, which `with_jumps_labelled` replaces."""
    return dialogue.pages[index].label or f"{_UNLABELLED}{index}"


def with_jumps_labelled(dialogue: Dialogue) -> Dialogue:
    for number, page in enumerate(dialogue.pages):
        for choice, jumper in [(None, page), *enumerate[Page | Choice](page.choices)]:
            if jumper.goto and jumper.goto.startswith(_UNLABELLED):
                dialogue = wired(dialogue, Exit(number, choice), int(jumper.goto.removeprefix(_UNLABELLED)))
    return dialogue


def _with_own_wire(dialogue: Dialogue, index: int) -> Dialogue:
    """With a page that ran on into the next saying so, so that the order can change."""
    page = dialogue.pages[index]
    return dialogue if page.end or page.goto else wired(dialogue, Exit(index), destination(dialogue, Exit(index)))


def _label(pages: list[Page], index: int) -> str:
    """The page's label. One with none is given one, in the list."""
    if (label := pages[index].label) is None:
        stem = slug(" ".join(pages[index].text.split()[:_LABEL_WORDS]), "page")[:40]
        label = unique_name(stem, [page.label for page in pages if page.label], "_")
        pages[index] = pages[index].changed(label=label)
    return label


def _going_to(jumper: J, label: str | None) -> J:
    return jumper.without("goto").changed(end=True) if label is None else jumper.without("end").changed(goto=label)
