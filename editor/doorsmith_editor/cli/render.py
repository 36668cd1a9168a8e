"""The `render` command."""

from argparse import Namespace
from pathlib import Path

from PIL import Image, UnidentifiedImageError

from doorsmith.backends.qt.application import application
from doorsmith.core.problems import InputError, Problem, file_error
from doorsmith.model.project.project import ProjectSource, read_project
from doorsmith.model.schema.references import find_references
from doorsmith_editor.ui.rendering.art_cache import ArtCache
from doorsmith_editor.ui.rendering.scene_pictures import SOFTWARE, save_png, scene_picture


def render(options: Namespace) -> int:
    project = read_project(options.project)
    _check_target(project, options.output)
    application(needs_display=False)
    if not options.graph:
        picture = scene_picture(ArtCache(project), project.find_scene(options.scene), options.tiles_only)
    elif project.unreadable:
        raise InputError(*project.read_problems())
    else:
        from doorsmith_editor.ui.graph.graph_picture import graph_picture

        picture = graph_picture(project)
    save_png(picture, options.output)
    print(f"Wrote {options.output}, {picture.width()} x {picture.height()}")
    return 0


def _check_target(project: ProjectSource, path: Path) -> None:
    """Refuse to overwrite anything but a PNG, or one of the project's images that `render` did not write."""

    def bad_target(cause: str) -> InputError:
        return InputError(Problem("bad-target", str(path), "", cause))

    if path.suffix.lower() != ".png":
        raise bad_target("a picture is written as a PNG, so its name must end in .png")
    try:
        if not path.is_file() or not path.stat().st_size:
            return
        with Image.open(path, formats=["PNG"]) as image:
            was_rendered = image.info.get("Software") == SOFTWARE
    except Image.DecompressionBombError:
        return  # larger than any image that a game can use
    except (UnidentifiedImageError, ValueError):
        raise bad_target("this file is not a PNG, so it is not replaced; choose another name") from None
    except OSError as error:
        raise file_error(path, error) from error
    if not was_rendered and _is_art(project, path.resolve()):
        raise bad_target("this is one of the project's images, so it is not replaced; choose another name")


def _is_art(project: ProjectSource, file: Path) -> bool:
    root = project.files.root
    named = (
        each.name for source in project.sources() for each in find_references(source.model) if each.mark.kind == "image"
    )
    return file.is_relative_to((root / "assets").resolve()) or any((root / name).resolve() == file for name in named)
