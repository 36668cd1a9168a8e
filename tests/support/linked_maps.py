"""Folders of small Tiled maps that link to each other. Maps are 12 x 8 cells of 16 pixels unless told otherwise."""

from xml.sax.saxutils import quoteattr

from PIL import Image

from doorsmith.banks.open_game import open_game
from doorsmith.model.project.project import read_project
from doorsmith.run import Run
from support.games import walk

_TYPES = {bool: "bool", int: "int", float: "float", str: "string"}


def properties(values):
    def one(name, value):
        if isinstance(value, dict):
            return f'<property name="{name}" type="class">{properties(value)}</property>'
        text = str(value).lower() if isinstance(value, bool) else str(value)
        return f'<property name="{name}" type="{_TYPES[type(value)]}" value={quoteattr(text)}/>'

    return f"<properties>{''.join(one(*each) for each in values.items())}</properties>"


def thing(name, kind, x, y, size=(1, 1), /, **values):
    """An object whose top left is at a cell. With no size, it is a point in the middle of that cell."""
    box = f'x="{x * 16}" y="{y * 16}" width="{size[0] * 16}" height="{size[1] * 16}"' if size else ""
    box = box or f'x="{x * 16 + 8}" y="{y * 16 + 8}"'
    return f'name="{name}" type="{kind}" {box}>{properties(values)}{"" if size else "<point/>"}</object>'


class LinkedMaps:
    def __init__(self, folder, cli):
        self.maps, self.game, self._cli = folder / "maps", folder / "imported", cli
        self.maps.mkdir()
        Image.new("RGB", (32, 16), (0, 128, 0)).save(self.maps / "sheet.png")

    def map(self, name, *things, walls=(), size=(12, 8), layer="Things", **values):
        """`walls` are rows of # and dots."""
        width, height = (len(walls[0]), len(walls)) if walls else size
        layers = {"Ground": ["1"] * width * height, "Collision": [str(2 * (x == "#")) for row in walls for x in row]}
        objects = "".join(f'<object id="{number}" {each}' for number, each in enumerate(things, 1))
        path = self.maps / f"{name}.tmx"
        path.parent.mkdir(exist_ok=True)
        path.write_text(
            f'<map width="{width}" height="{height}" tilewidth="16" tileheight="16">{properties(values)}'
            '<tileset firstgid="1" name="Land" tilewidth="16" tileheight="16">'
            f'<image source="{"../" * name.count("/")}sheet.png"/></tileset>'
            + "".join(
                f'<layer name="{k}"><data encoding="csv">{",".join(v)}</data></layer>' for k, v in layers.items() if v
            )
            + f'<objectgroup name="{layer}">{objects}</objectgroup></map>',
            "utf-8",
        )
        return path

    def bring(self, *arguments, exits_with=0):
        """Run the command, on the whole folder if no path comes first. Gives what it prints."""
        paths = () if arguments and not isinstance(arguments[0], str) else (self.maps,)
        status, out, err = self._cli("import", *paths, *arguments, "-o", self.game)
        assert status == exits_with, out + err
        return out

    @property
    def project(self):
        return read_project(self.game)

    def doors(self, scene):
        entities = self.project.find_scene(scene).model.entities
        return {each.id: each.components.door for each in entities if each.components.door}

    def problems(self):
        return [each["code"] for each in self._cli("check", self.game, "--json")[1]["problems"]]

    def play(self, tour):
        """The scene and the cell that a tour ends in."""
        with Run(open_game(self.game)) as run:
            context = walk(run, tour).context
            return context.scene_id, tuple(map(int, context.player.position))
