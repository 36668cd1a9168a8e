"""The commands that need the editor's Qt side."""

from argparse import Namespace

from doorsmith.core.collector import collector_paused
from doorsmith.core.problems import InputError
from doorsmith.model.project import read_project
from doorsmith.qt.application import application


def edit(options: Namespace) -> int:
    with collector_paused():
        from doorsmith_editor.ui.shell.launch import open_editor, run_editor

        window = open_editor(read_project(options.project) if options.project else None)
    return run_editor(window)


def render(options: Namespace) -> int:
    from doorsmith_editor.ui.pictures import save_png, scene_picture
    from doorsmith_editor.ui.studio import Studio

    project = read_project(options.project)
    application(needs_display=False)
    if not options.graph:
        picture = scene_picture(Studio(project), project.find_scene(options.scene), options.tiles_only)
    elif project.unreadable:
        raise InputError(*project.read_problems())
    else:
        from doorsmith_editor.ui.graph.picture import graph_picture

        picture = graph_picture(project)
    save_png(picture, options.output)
    print(f"Wrote {options.output}, {picture.width()} x {picture.height()}")
    return 0
