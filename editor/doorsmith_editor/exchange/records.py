"""What a project remembers of an import, so that the file can be imported again."""

import hashlib

from pydantic import Field

from doorsmith.model.base import FileModel
from doorsmith.model.json_reader import read_model
from doorsmith.model.project import ProjectSource
from doorsmith_editor.exchange.imported import Movement, Options, Role
from doorsmith_editor.project.naming import slug


class Record(FileModel):
    """A file in imports/."""

    source: str
    """The imported file's name, without its folder."""
    roles: dict[str, Role] = Field(default_factory=dict)
    choices: dict[str, bool] = Field(default_factory=dict)
    movement: Movement | None = None
    ids: dict[str, str] = Field(default_factory=dict)
    """What each of the source's ids became."""
    files: dict[str, str] = Field(default_factory=dict)
    """The text of each file as the import made it: the base that later edits and the next import are merged on."""

    @property
    def options(self) -> Options:
        return Options(self.roles, self.choices, self.movement)

    def encode(self) -> bytes:
        return f"{self.model_dump_json(indent=1, exclude_defaults=True)}\n".encode()


def record_path(file_name: str) -> str:
    # Names that differ only in letters that a slug drops must not share a record.
    return f"imports/{slug(file_name, 'map')}_{hashlib.sha256(file_name.encode(errors='replace')).hexdigest()[:6]}.json"


def last_import(project: ProjectSource, file_name: str) -> Record | None:
    """None too if all the scenes that it made have been deleted. Raises `InputError` if the record is damaged."""
    path = record_path(file_name)
    if project.files.stamp(path) is None or not (data := project.files.read(path)):
        return None
    record = read_model(Record, data, path)
    ids = {value for key, value in record.ids.items() if key.startswith("scene:")}
    return record if ids & project.scenes_by_id().keys() else None
