import io

from PIL import Image


def picture(imported):
    return Image.open(io.BytesIO(imported.assets[imported.tilesets[0].model.image])).convert("RGBA")


def test_an_external_tileset_finds_its_image_from_its_own_folder(tiled):
    tiled.image("art/big.png", (35, 52))
    head = '<tileset name="Big" tilewidth="16" tileheight="24" margin="1" spacing="2">'
    tiled.write("sets/big.tsx", head + r'<tileoffset x="-4" y="2"/><image source="..\art\big.png"/></tileset>')
    imported = tiled.run(
        tiled.layer("1,9,12,0,0,0"), tiled.tileset() + r'<tileset firstgid="9" source="sets\big.tsx"/>'
    )
    big = imported.tilesets[1].model
    assert imported.scenes[0].grids["ground"].rows() == ["land: 0,0 big: 0,0 1,1"]
    assert (big.rect(1, 1), big.offset) == ((19, 27, 16, 24), (-4, 2))
    assert imported.assets[big.image] == (tiled.maps / "art/big.png").read_bytes()


def test_a_colour_key_is_baked_in(tiled):
    sheet = Image.new("RGB", (8, 8), (255, 0, 255))
    sheet.putpixel((1, 0), (254, 0, 255))
    sheet.save(tiled.maps / "key.bmp")
    baked = picture(tiled.run("", tiled.tileset().replace('"sheet.png"', '"key.bmp" trans="ff00ff"')))
    assert (baked.getpixel((0, 0))[3], baked.getpixel((1, 0))) == (0, (254, 0, 255, 255))


def test_a_collection_with_gaps_and_sub_rectangles_is_packed_in_one_sheet(tiled):
    tiled.image("red.png", (5, 20), (255, 0, 0))
    halves = Image.new("RGB", (20, 10), (0, 255, 0))
    halves.paste((0, 0, 255), (12, 2, 20, 10))
    halves.save(tiled.maps / "halves.png")
    tileset = """<tileset firstgid="1" name="Things">
        <tile id="0" x="12" y="2" width="8" height="6"><image source="halves.png"/></tile>
        <tile id="7"><image source="red.png"/></tile></tileset>"""
    imported = tiled.run(tiled.layer("1,8,0,0,0,0"), tileset)
    grid = imported.scenes[0].grids["ground"]
    rects = [imported.tilesets[0].model.rect(*grid.tile(int(code))[1:3]) for code in grid.cells[0, :2]]
    colours = [picture(imported).crop((x, y, x + width, y + height)).getcolors() for x, y, width, height in rects]
    assert colours == [[(8 * 6, (0, 0, 255, 255))], [(5 * 20, (255, 0, 0, 255))]]
    assert len(imported.assets) == 1


def test_animations_and_collision_shapes(tiled):
    tiles = """<tile id="1">
        <animation><frame tileid="1" duration="50"/><frame tileid="6" duration="70"/></animation></tile>
        <tile id="2"><objectgroup><object x="0" y="4" width="8" height="4"/></objectgroup></tile>
        <tile id="3"><objectgroup><object x="1" y="1"><point/></object></objectgroup></tile>"""
    imported = tiled.run(tiled.layer("2,3,4,1,1,1"), tiled.tileset(tiles))
    project = tiled.save(imported)
    tilesets = project.tilesets_by_id()
    assert [(frame.tile, frame.ms) for frame in tilesets["land"].info(1, 0).frames] == [((1, 0), 50), ((2, 1), 70)]
    assert [shape.points for shape in tilesets["land"].info(2, 0).shapes] == [((0, 4), (8, 4), (8, 8), (0, 8))]
    assert tilesets["land"].info(3, 0) is None


def test_a_second_map_reuses_the_tileset_and_gets_a_numbered_name(tiled):
    tiled.save(tiled.run(tiled.layer(), name="Old Wood.tmx"))
    again = tiled.run(tiled.layer(), name="Old Wood.tmx")
    scene = again.scenes[0]
    assert (scene.model.name, scene.model.id, scene.path) == ("Old Wood 2", "old_wood_2", "scenes/old_wood_2.json")
    assert (again.tilesets, again.assets, scene.grids["ground"].tilesets) == ([], {}, ["land"])


def test_a_different_tileset_of_the_same_name_is_kept_apart(tiled):
    tiled.save(tiled.run())
    recut = tiled.run("", tiled.tileset(attributes='spacing="1"'))
    assert (recut.tilesets[0].model.id, recut.assets) == ("land_2", {})
    tiled.image("sheet.png", (32, 16), (1, 2, 3))
    assert list(tiled.run().assets) == ["assets/sheet_2.png"]
