"""The table of export formats, shared by the command line and the dialog."""

from importlib import import_module
from pathlib import Path
from types import MappingProxyType
from typing import NamedTuple

from doorsmith.model.project.project import ProjectSource
from doorsmith_editor.exchange.exporters.progress import ExportProgress, ExportResult


class ExportFormat(NamedTuple):
    """One entry of the Export dialog and of `--format`."""

    title: str
    about: str
    writer: str
    """Its module and function. It is imported when it is used, so that the editor starts quickly."""

    def export(
        self, project: ProjectSource, folder: Path, progress: ExportProgress, /, **options: object
    ) -> ExportResult:
        """Run the export, with its writer's own options. Raises `InputError`, leaving the last export intact."""
        module, function = self.writer.split(":")
        write = getattr(import_module(f"{__package__}.{module}"), function)
        exported: ExportResult = write(project, folder, progress, **options)
        return exported


FORMATS = MappingProxyType(
    {
        "web": ExportFormat(
            "Browser game", "Plain files for any web site. Players need only a link.", "web.site:export_web"
        ),
        "game": ExportFormat(
            "Playable game", "A folder to give to players. It runs with nothing installed.", "playable.game:export_game"
        ),
        "banks": ExportFormat(
            "Banks", "A manifest, banks and assets, for doorsmith play or a program of your own.", "banks:export_banks"
        ),
        "json": ExportFormat(
            "JSON",
            "For other engines: tiles, collision, entities, links and rules, with a schema.",
            "plain.writer:export_json",
        ),
        "tiled": ExportFormat(
            "Tiled maps", "Maps, tilesets and a world, for Tiled and engines that read it.", "tiled.writer:export_tiled"
        ),
        "tiled-json": ExportFormat(
            "Tiled JSON", "Maps with their tilesets in them, as Phaser loads them.", "tiled.writer:export_tiled_json"
        ),
    }
)
