"""Gathering every text that a player can see: the game's own, its scripts' and the engine's."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple, get_args
from weakref import WeakKeyDictionary

import doorsmith
from doorsmith.core.incremental import IncrementalTask, run_to_end
from doorsmith.core.problems import InputError
from doorsmith.core.text_template import Note, Plural, escape, message_ids, parse, written_words
from doorsmith.model.components.dialogue import Choice, Page
from doorsmith.model.game.settings import GameModel
from doorsmith.model.io.project_files import ProjectFiles
from doorsmith.model.project.project import ProjectSource
from doorsmith.model.project.sources import Source
from doorsmith.model.scene.scene import SceneModel
from doorsmith.model.schema.base import Model
from doorsmith.model.schema.references import members, reference_fields
from doorsmith_editor.languages.locales import ENGINE_LANGUAGE, base_language
from doorsmith_editor.languages.marked_calls import MarkedCall, marked_calls
from doorsmith_editor.languages.po_file import Key

_CONTEXTS = {
    "Card.heading": "screen",
    "Card.text": "screen",
    "Choice.text": "choice",
    "Door.locked_text": "message",
    "Item.title": "item",
    "Page.text": "dialogue",
    "Prompt.text": "prompt",
    "Readout.text": "hud",
    "SayAction.say": "dialogue",
    "Transition.text": "loading",
    "speaker": "speaker",
}
"""By model and field, or by field. Each is the `kind` that the runtime passes to `words`. Other fields have none."""
_ENGINE_NOTES = {
    "action": "The name of an input action, in Options and on a touch button. Keep it short.",
    "button": "What a gamepad's button is called.",
    "key": "What a key is called, in prompts and in Options.",
    "loading": "Shown between scenes.",
    "menu": "In the title, the pause menu, the saved games or an ending.",
    "message": "A line that shows for a few seconds.",
    "options": "In Options.",
    "page": "On the web page round the game.",
    "prompt": "A verb, shown over a thing that the player can use.",
    "value": "Stands for true or false in another text.",
}
_ITEM_NAMED = "item named"
"""Stands in for the context of an item that a field names, until it is known whether the item is declared."""
_DESIGNER_ONLY = ("editor", "solver")


class TextUse(NamedTuple):
    """One place where a text is written."""

    context: str
    template: str
    file: str = ""
    """Empty for the engine's own."""
    where: str = ""
    subject: str | None = None
    """The entity that it belongs to."""
    note: str = ""

    @property
    def place(self) -> str:
        """As a PO file's reference, which can hold no space."""
        if self.where.startswith("line "):
            return f"{self.file}:{self.where.removeprefix('line ')}".replace(" ", "_")
        return re.sub(r"\s", "_", f"{self.file}#{'/'.join(filter(None, (self.subject, self.where)))}")


@dataclass
class GameText:
    """One text to translate, and everywhere that it is written."""

    key: Key
    plural_source: str = ""
    uses: list[TextUse] = field(default_factory=list)

    @property
    def template(self) -> str:
        """As it is written, with its plural forms if any use has them."""
        templates = [use.template for use in self.uses]
        return next((each for each in templates if message_ids(each)[1]), templates[0])

    def is_needed_in(self, code: str, game_language: str) -> bool:
        """Whether it is written in another language than this one."""
        written_in = {base_language(game_language) if use.file else ENGINE_LANGUAGE for use in self.uses}
        return written_in != {base_language(code)}

    def notes(self) -> list[str]:
        """What a translator should know of it."""
        parts = parse(self.template)
        notes = [part.words for part in parts if isinstance(part, Note)] + [use.note for use in self.uses]
        counts = (part.number for part in parts if isinstance(part, Plural) and part.number)
        notes += [f"The plural goes by {{{count}}}." for count in counts]
        return list(dict.fromkeys(" ".join(note.split()) for note in notes if note))


_model_uses: WeakKeyDictionary[Source[Any], tuple[Model, list[TextUse]]] = WeakKeyDictionary()
_script_calls: WeakKeyDictionary[ProjectFiles, dict[str, tuple[object, list[MarkedCall]]]] = WeakKeyDictionary()


def gather_texts(project: ProjectSource) -> list[GameText]:
    """In the game's order, with the engine's last. Drafts are no part of the game, and neither are notes."""
    return run_to_end(gathering_texts(project))


def gathering_texts(project: ProjectSource) -> IncrementalTask[list[GameText]]:
    """`gather_texts` as an incremental task."""
    game = project.game.model
    uses: list[TextUse] = []
    library = (project.archetypes, project.tilesets, project.terrains)
    sources: list[Source[Any]] = [project.game, *project.registered()]
    for source in [*sources, *(each[path] for each in library for path in sorted(each))]:
        if source not in _model_uses or _model_uses[source][0] is not source.model:
            _model_uses[source] = source.model, list(_uses_in_file(source.path, source.model))
            yield
        uses += _model_uses[source][1]
    # An item with no title goes by its name, and a declared one has its use in game.json.
    uses = [use for use in uses if use.context != _ITEM_NAMED or use.template not in game.items]
    for path, calls in script_calls(project.files).items():
        note = f"In the script {path}."
        uses += [
            TextUse(call.context, call.source, path, f"line {call.line}", note=call.note or note)
            for call in calls
            if call.source
        ]
    yield
    texts: dict[Key, GameText] = {}
    own = (use._replace(context="item") if use.context == _ITEM_NAMED else use for use in uses)
    for use in [*(use for use in own if any(map(str.isalpha, written_words(use.template)))), *engine_uses()]:
        singular, plural = message_ids(use.template)
        text = texts.setdefault((use.context, singular), GameText((use.context, singular)))
        text.plural_source = text.plural_source or plural
        text.uses.append(use)
    return list(texts.values())


def script_calls(files: ProjectFiles) -> dict[str, list[MarkedCall]]:
    """The calls of `tr` in each script."""
    known = _script_calls.setdefault(files, {})
    paths = files.find("scripts", ".py")
    for path in paths:
        stamp = files.stamp(path)
        if path not in known or known[path][0] != stamp:
            known[path] = stamp, []
            with suppress(InputError):
                known[path] = stamp, marked_calls(files.read(path))
    return {path: known[path][1] for path in paths}


@cache
def engine_uses() -> tuple[TextUse, ...]:
    """What the runtime's source marks with `tr`, and the words that models' fields have by default."""
    root = Path(doorsmith.__file__).parent
    files = sorted(root.rglob("*.py"), key=Path.as_posix)
    uses = [
        TextUse(
            call.context, call.source, note=call.note or _ENGINE_NOTES.get(call.context, "One of the engine's own.")
        )
        for file in files
        for call in marked_calls(file.read_bytes(), is_engine=True)
        if call.source
    ]
    for kind in _models_in(GameModel, SceneModel):
        for name, mark in reference_fields(kind).items():
            default = kind.model_fields[name].default
            if mark and mark.kind == "text" and isinstance(default, str) and default:
                context = getattr(default, "context", None) or _context(kind, name)
                note = _ENGINE_NOTES.get(context, f"The usual {name} of a {kind.__name__.lower()}.")
                uses.append(TextUse(context, getattr(default, "source", default), note=note))
    return tuple(sorted(uses, key=lambda use: use.context))


def _uses_in_file(file: str, model: Model) -> Iterator[TextUse]:
    if isinstance(model, GameModel):
        yield TextUse("title", escape(model.name), file, "name", note="The game's name.")
        for name in (name for name, item in model.items.items() if not item.title):
            yield TextUse("item", name, file, f"items.{name}.title", note="An item's name.")
        for name, action in model.input_actions().items():
            if name in model.actions:
                yield TextUse("action", escape(action.title), file, f"actions.{name}", note=_ENGINE_NOTES["action"])
        yield from _Walker(file, "").uses(model, "")
    elif isinstance(model, SceneModel):
        yield TextUse("scene", escape(model.title), file, "name", note="The name of a place.")
        yield from _Walker(file, f"In {model.title}.").uses(model.without("entities"), "")
        for entity in (entity for entity in model.entities if entity.components.model_fields_set):
            yield from _Walker(file, f"In {model.title}.", entity.id).uses(entity.components, "")
    else:
        yield from _Walker(file, f"Of the {type(model).__name__.lower()} {getattr(model, 'id', '')}.").uses(model, "")


class _Walker(NamedTuple):
    """Finds the texts in a model, and tells for each who says it, or what it answers."""

    file: str
    setting: str
    subject: str | None = None
    speaker: str | None = None
    question: str = ""

    def uses(self, model: Model, path: str) -> Iterator[TextUse]:
        inner = self._replace(speaker=getattr(model, "speaker", None) or self.speaker)
        inner = inner._replace(question=model.text) if isinstance(model, Page) else inner
        for name, mark in reference_fields(type(model)).items():
            if name not in model.model_fields_set or name in _DESIGNER_ONLY:
                continue
            for where, value in members(getattr(model, name), f"{path}.{name}".removeprefix(".")):
                if isinstance(value, Model):
                    yield from inner.uses(value, where)
                elif mark and mark.kind == "text" and value and isinstance(value, str):
                    context = _context(type(model), name)
                    note = f"{inner.note(model, name, context)} {self.setting}".strip()
                    yield TextUse(context, value, self.file, where, self.subject, note)
                elif mark and mark.kind == "item" and isinstance(value, str):
                    yield TextUse(_ITEM_NAMED, value, self.file, where, self.subject, "An item's name.")

    def note(self, model: Model, name: str, context: str) -> str:
        if isinstance(model, Choice) and context == "choice":
            return f"The player's answer to “{self.question}”"
        if context == "dialogue":
            return f"Said by {self.speaker}." if self.speaker else "Said by nobody in particular."
        if context == "speaker":
            return "Who is speaking."
        if context in ("item", "prompt"):
            return _ENGINE_NOTES.get(context, "An item's name.")
        kind = re.sub("(?<=.)([A-Z])", r" \1", type(model).__name__).lower()
        return f"The {name.replace('_', ' ')} of {'an' if kind[0] in 'aeiou' else 'a'} {kind}."


def _context(kind: type[Model], name: str) -> str:
    return _CONTEXTS.get(f"{kind.__name__}.{name}") or _CONTEXTS.get(name, "")


def _models_in(*roots: type[Model]) -> Iterable[type[Model]]:
    """The classes of every model that these can hold, at any depth."""
    found = dict.fromkeys(roots)
    pending: list[object] = list(roots)
    while pending:
        each = pending.pop()
        if isinstance(each, type) and issubclass(each, Model):
            nested = [each.model_fields[name].annotation for name, mark in reference_fields(each).items() if not mark]
        else:
            nested = list(get_args(each))
        for part in nested:
            if not (isinstance(part, type) and issubclass(part, Model)):
                pending.append(part)
            elif part not in found:
                found[part] = None
                pending.append(part)
    return found
