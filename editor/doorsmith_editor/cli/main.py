"""Reading the command line. Each command imports what it needs only when it runs, so that all start quickly."""

import argparse
import atexit
import gc
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path

from doorsmith.core.console import run_command
from doorsmith.core.gc_pause import gc_paused
from doorsmith_editor.solver.budget import SECONDS

_PROJECT_HELP = "the project's folder"


def main(arguments: Sequence[str] | None = None) -> int:
    """Run a command, and return the exit status: 0 for success, 1 for bad input or a failed tour, 2 for wrong usage."""
    words = list(sys.argv[1:] if arguments is None else arguments)
    status = run_command(lambda: _run(_parse(words), arguments is None))
    if arguments is None and words[:1] == ["import"]:
        atexit.register(os._exit, status)  # all is written and flushed, and Python would be slow to free its modules
    return status


def _run(options: argparse.Namespace, owns_process: bool) -> int:
    # Nothing here multiplies matrices, so NumPy need not start a thread for each core.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "__all__")  # or it looks through every installed package
    module, function = options.handler.split(":")
    if owns_process and module == "importing":
        gc.disable()  # it pauses the collector throughout, which would then run only as the process ends
    with gc_paused():
        handler = getattr(import_module(f"doorsmith_editor.cli.{module}"), function)
        if owns_process:
            gc.freeze()  # modules last as long as the process, so no collection need search them
    atexit.unregister(gc.freeze)
    atexit.register(gc.freeze)  # or Python would search all that is left for cycles, only to exit
    status: int = handler(options)
    return status


class _Version(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, *_: object, **__: object) -> None:
        from importlib.metadata import version

        print(f"doorsmith {version('doorsmith')}")
        parser.exit()


def _parse(arguments: list[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="doorsmith",
        usage="doorsmith [PROJECT]\n       doorsmith COMMAND ...",
        description="An editor for 2D games made of places joined by doors. With no command, opens the editor.",
        epilog="Exit status: 0 fine, 1 the input has errors or a tour failed, 2 wrong usage.",
    )
    parser.add_argument("--version", action=_Version, nargs=0, help="show the version and exit")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", prog="doorsmith")

    def command(name: str, handler: str, summary: str) -> argparse.ArgumentParser:
        added = commands.add_parser(name, help=summary, description=f"{summary[0].upper()}{summary[1:]}.")
        added.set_defaults(handler=handler)
        return added

    edit = command("edit", "edit:edit", "open the editor")
    edit.add_argument("project", type=Path, nargs="?", metavar="PROJECT", help=_PROJECT_HELP)

    new = command("new", "projects:new", "make a project")
    new.add_argument("folder", type=Path, metavar="DIR", help="a new or empty folder")
    new.add_argument(
        "--template",
        choices=("blank", "sample", "metroidvania"),
        default="blank",
        help="what it starts with (default: blank)",
    )

    check = command("check", "projects:check", "list a project's problems")
    check.add_argument("project", type=Path, metavar="PROJECT", help=_PROJECT_HELP)
    check.add_argument("--json", action="store_true", help="print one JSON object")

    play = command("play", "play:play", "play a project or an export, in a window or by a tour")
    play.add_argument("game", type=Path, metavar="PROJECT_OR_EXPORT", help="a project's or an export's folder")
    play.add_argument("--scene", help="play only this scene (an id or a name)")
    play.add_argument("--headless", action="store_true", help="run a tour or a recording with no window, at full speed")
    play.add_argument("--tour", type=Path, metavar="FILE", help="the tour to run")
    play.add_argument("--replay", type=Path, metavar="FILE", help="the recording to play again, and compare")
    play.add_argument("--saves", type=Path, metavar="DIR", help="the folder for saved games")
    play.add_argument("--language", metavar="CODE", help="show it in this language, or in the stretched one: pseudo")
    play.add_argument("--json", action="store_true", help="print one JSON object")

    texts = command("texts", "texts:texts", "gather the game's words into PO files, for translators")
    texts.add_argument("project", type=Path, metavar="PROJECT", help=_PROJECT_HELP)
    language = "write or update languages/CODE.po (default: every one that is there)"
    texts.add_argument("--language", action="append", default=[], metavar="CODE", help=language)
    texts.add_argument("--template", action="store_true", help="also write languages/game.pot, for Weblate")

    solve = command("solve", "solve:solve_project", "decide whether the game can be won, and whether it has traps")
    solve.add_argument("project", type=Path, metavar="PROJECT", help=_PROJECT_HELP)
    solve.add_argument("--seconds", type=float, default=SECONDS, help=f"how long it may think (default: {SECONDS:g})")
    solve.add_argument("--run-scripts", action="store_true", help="play its tours with the project's scripts")
    solve.add_argument("--json", action="store_true", help="print one JSON object")

    shuffle = command(
        "shuffle", "shuffle:shuffle_project", "copy a project with its marked items moved, proven winnable"
    )
    shuffle.add_argument("project", type=Path, metavar="PROJECT", help=_PROJECT_HELP)
    shuffle.add_argument("-o", "--output", type=Path, required=True, metavar="DIR", help="a new or empty folder")
    shuffle.add_argument("--seed", type=int, required=True, metavar="N", help="the same one gives the same copy")
    shuffle.add_argument("--seconds", type=float, default=600, help="how long it may think (default: 600)")

    solve.add_argument("--mends", action="store_true", help="with --json, also look for edits that mend the traps")

    commands.add_parser("solver-process").set_defaults(handler="solver_process:run")  # the editor's own, and unlisted

    export = command("export", "export:export", "write a game for browsers or the desktop, banks, JSON or Tiled maps")
    export.add_argument("project", type=Path, metavar="PROJECT", help=_PROJECT_HELP)
    export.add_argument("-o", "--output", type=Path, required=True, metavar="DIR", help="the folder to write to")
    export.add_argument(
        "--format",
        choices=("banks", "json", "tiled", "tiled-json", "game", "web"),
        default="banks",
        help="what to write (default: banks)",
    )
    export.add_argument(
        "--target", choices=("windows", "linux", "macos"), help="the system for --format game (default: this one)"
    )
    export.add_argument("--zip", action="store_true", help="with --format web, also write DIR.zip, for itch.io")
    export.add_argument("--no-solve", action="store_true", help="do not first look for traps, which takes longer")

    import_ = command("import", "importing:import_maps", "make a project from Tiled or LDtk files, or add them to one")
    files = "a .tmx, .tmj or .json map, a .world, a .ldtk, or a folder of them"
    import_.add_argument("files", type=Path, nargs="+", metavar="FILE_OR_FOLDER", help=files)
    target = import_.add_mutually_exclusive_group(required=True)
    target.add_argument("-o", "--output", type=Path, metavar="DIR", help=_PROJECT_HELP)
    target.add_argument("--list", action="store_true", help="only list the types, choices and link rules, as guessed")
    roles = "what a type's objects become: none, door, pickup, player, place, wall, platform, ladder or hazard"
    import_.add_argument("--role", action="append", default=[], metavar="TYPE=ROLE", help=roles)
    meanings = "what a marker tile is: block, shape, one-way, slope-up, slope-down, ladder, hazard, water or none"
    import_.add_argument("--marker", action="append", default=[], metavar="TILE=MEANING", help=meanings)
    import_.add_argument("--yes", action="append", default=[], metavar="CHOICE", help="turn on a choice of --list")
    import_.add_argument("--no", action="append", default=[], metavar="CHOICE", help="turn one off")
    import_.add_argument("--movement", choices=("top-down", "platformer", "grid"), help="how the player moves")
    link = "how links are spelt, as in 'warp: dest_map={map}; dest_x={x}; dest_y={y}; in tiles; on touch'"
    import_.add_argument("--link", action="append", default=[], metavar="RULE", help=link)
    edges = "whether to join maps that touch (default: unless the game's own links join them)"
    import_.add_argument("--edge-doors", action=argparse.BooleanOptionalAction, help=edges)
    import_.add_argument("--start", metavar="MAP", help="the map that the game starts in")
    reimport = import_.add_mutually_exclusive_group()
    reimport.add_argument("--as-new", action="store_true", help="add new scenes, even if the file was imported before")
    reimport.add_argument("--update", metavar="SCENE", help="update the import that made this scene, whatever its file")

    merge = command("merge", "merge:merge", "merge two versions of a project's file, for git; or turn that on")
    merge.add_argument("files", type=Path, nargs="*", metavar="FILE", help="BASE OURS THEIRS [NAME], as git gives them")
    merge.add_argument("--install", action="store_true", help="turn it on for the project in FILE, or in this folder")
    merge.add_argument("--verify", action="store_true", help="look for conflicts between files, in a merge under way")
    merge.add_argument("--marker-size", type=int, metavar="N", help="the length of conflict markers (default: git's)")

    render = command("render", "render:render", "draw a scene or the graph as a PNG")
    render.add_argument("project", type=Path, metavar="PROJECT", help=_PROJECT_HELP)
    subject = render.add_mutually_exclusive_group(required=True)
    subject.add_argument("--scene", help="the scene to draw (an id or a name)")
    subject.add_argument("--graph", action="store_true", help="draw the graph of scenes")
    render.add_argument("--tiles-only", action="store_true", help="the visible tile layers alone, on a clear ground")
    render.add_argument("-o", "--output", type=Path, required=True, metavar="PNG", help="the file to write")

    if not arguments or (len(arguments) == 1 and arguments[0] not in commands.choices and arguments[0][:1] != "-"):
        arguments.insert(0, "edit")
    options = parser.parse_args(arguments)
    if "handler" not in options:
        parser.error("give a project or a command")
    if options.handler == "play:play":
        if options.replay and (options.tour or options.scene or options.saves):
            play.error("a recording has its own scene and saves, so --replay takes no --tour, --scene or --saves")
        if options.headless != bool(options.tour or options.replay) or options.json > options.headless:
            play.error("--headless and --tour go together, as do --headless and --replay; --json needs --headless")
    if options.handler == "export:export" and options.target and options.format != "game":
        export.error("--target needs --format game")
    if options.handler == "export:export" and options.zip and options.format != "web":
        export.error("--zip needs --format web")
    if options.handler == "render:render" and options.graph and options.tiles_only:
        render.error("--tiles-only needs --scene")
    if options.handler == "merge:merge":
        if len(options.files) not in ((0, 1) if options.install else (0,) if options.verify else (3, 4)):
            merge.error("give BASE OURS THEIRS, or --install and perhaps a project, or --verify alone")
        if options.marker_size is not None and options.marker_size < 1:
            merge.error("--marker-size is at least 1")
    return options
