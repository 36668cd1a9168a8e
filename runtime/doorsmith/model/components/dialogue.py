"""What a character says."""

from typing import Annotated

from doorsmith.model.logic.actions import Action
from doorsmith.model.schema.base import Boolean, Condition, DisplayText, Identified, Label, Model, Name, RefersTo
from doorsmith.model.schema.icon import Icon

Jump = Annotated[Name | None, RefersTo("page")]


class Choice(Model):
    """An answer that the player can give."""

    text: DisplayText = ""
    """The answer. An expression in braces shows its value."""
    when: Condition = None
    """It can be picked only while this is true."""
    greyed: Boolean = False
    """Whether it is shown greyed while its condition is false. If not, it is left out."""
    do: tuple[Action, ...] = ()
    """What it does, after the page's own actions."""
    goto: Jump = None
    """The label of the page to go on from. If not given, the page decides."""
    end: Boolean = False
    """Whether the dialogue ends here."""


class Page(Identified):
    """One box of text."""

    text: DisplayText = ""
    """The words. An expression in braces shows its value."""
    speaker: Label | None = None
    """Who says them, if not the dialogue's speaker."""
    portrait: Icon | None = None
    """A picture beside the words. If not given, the dialogue's, unless the page has another speaker."""
    when: Condition = None
    """The page is passed over unless this is true."""
    label: Annotated[Name | None, RefersTo("page", writes=True)] = None
    """A name for other pages and choices to go to."""
    choices: tuple[Choice, ...] = ()
    """Answers for the player to pick from."""
    do: tuple[Action, ...] = ()
    """What happens once it has been read."""
    goto: Jump = None
    """The label of the page to go on from. The next page if not given."""
    end: Boolean = False
    """Whether the dialogue ends here."""


class Dialogue(Model):
    """Talks when used. The pages show in order, passing over those whose condition is false."""

    speaker: Label | None = None
    """The name shown above the words."""
    portrait: Icon | None = None
    """A picture of the speaker."""
    pages: tuple[Page, ...] = ()
    """What is said."""

    def portrait_on(self, page: Page) -> Icon | None:
        return page.portrait or (self.portrait if page.speaker in (None, self.speaker) else None)

    def after(self, index: int, choice: Choice | None) -> int | None:
        """The index to look for the next page from, or None at the end."""
        page = self.pages[index]
        decider = choice if choice and (choice.end or choice.goto) else page
        if decider.end:
            return None
        if decider.goto is None:
            return index + 1
        return next((at for at, other in enumerate(self.pages) if other.label == decider.goto), None)
