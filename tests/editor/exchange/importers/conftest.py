import pytest
from PIL import Image

from doorsmith.core.files import replace_files
from doorsmith.core.problems import InputError
from doorsmith.model.project.project import read_project
from doorsmith_editor.exchange.importers.convert import import_file
from support.linked_maps import LinkedMaps


class TiledFiles:
    """A folder of Tiled files beside an empty project. Maps are 3 x 2 cells of 8 pixels unless told otherwise."""

    def __init__(self, folder):
        self.maps, self.game = folder / "maps", folder / "game"
        replace_files({self.game / "game.json": b"{}"})
        self.image("sheet.png", (32, 16))

    def image(self, name, size, colour=(0, 128, 0)):
        (self.maps / name).parent.mkdir(parents=True, exist_ok=True)
        Image.new("RGB", size, colour).save(self.maps / name)

    def write(self, name, text):
        replace_files({self.maps / name: text.encode()})
        return self.maps / name

    def tileset(self, inner="", attributes=""):
        head = f'<tileset firstgid="1" name="Land" tilewidth="8" tileheight="8" {attributes}>'
        return f'{head}<image source="sheet.png"/>{inner}</tileset>'

    def layer(self, csv="1,1,1,1,1,1", attributes='name="Ground"'):
        return f'<layer {attributes}><data encoding="csv">{csv}</data></layer>'

    def map(self, body="", tileset=None, name="map.tmx", **attributes):
        """The map's element is on line 1, its tileset on line 2 and its body from line 3."""
        attributes = {"width": 3, "height": 2, "tilewidth": 8, "tileheight": 8} | attributes
        head = " ".join(f'{key}="{value}"' for key, value in attributes.items())
        return self.write(name, f"<map {head}>\n{self.tileset() if tileset is None else tileset}\n{body}\n</map>")

    def load(self, path):
        return import_file(path, read_project(self.game))

    def run(self, *args, **kwargs):
        return self.load(self.map(*args, **kwargs))

    def refusal(self, path):
        with pytest.raises(InputError) as caught:
            self.load(path)
        return str(caught.value)

    def save(self, imported):
        """Write the new files, none of which may exist yet, and read the project back."""
        sources = [*imported.scenes, *imported.archetypes, *imported.tilesets, *imported.terrains]
        files = {source.path: source.encode() for source in sources} | imported.assets
        assert not [path for path in files if (self.game / path).exists()]
        replace_files({self.game / path: data for path, data in files.items()})
        project = read_project(self.game)
        assert not project.unreadable
        return project


@pytest.fixture
def tiled(tmp_path):
    return TiledFiles(tmp_path)


@pytest.fixture
def linked(tmp_path, cli):
    return LinkedMaps(tmp_path, cli)
