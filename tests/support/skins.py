"""Skins and bitmap fonts for tests' games."""

import re
import struct

from doorsmith_editor.project.edits.skin_edits import ready_skins

BMFONT = """info face="Two words" size=8
common lineHeight=10 base=8 scaleW=16 scaleH=8 pages=1 packed=0
page id=0 file="tiny é.png"
chars count=2
char id=65 x=0 y=0 width=6 height=8 xoffset=0 yoffset=1 xadvance=7 page=0 chnl=15
char id=1071 x=8 y=0 width=5 height=7 xoffset=-1 yoffset=2 xadvance=6 page=0 chnl=15
kernings count=1
kerning first=65 second=1071 amount=-2
"""


def add_bmfont(game, text=BMFONT):
    """It has the letters A and Я. Gives its path."""
    game.image("assets/tiny é.png", (16, 8), "white")
    game.write("assets/tiny.fnt", text.encode())
    return "assets/tiny.fnt"


def add_skin(game, name="hearth", **changes):
    ready = ready_skins()[name]
    for path, data in ready.files().items():
        game.write(path, data)
    game.set(skin=ready.skin.stored() | changes)
    return game


def xml_bmfont():
    lines = (re.sub(r'=([^"\s]+)', r'="\1"', line) for line in BMFONT.splitlines())
    return "\n".join(['<?xml version="1.0"?>', "<font>", *(f"<{line} />" for line in lines), "</font>"]).encode()


def binary_bmfont():
    letters = [(65, 0, 0, 6, 8, 0, 1, 7, 0, 15), (1071, 8, 0, 5, 7, -1, 2, 6, 0, 15)]
    blocks = {
        2: struct.pack("<5H5B", 10, 8, 16, 8, 1, 0, 0, 0, 0, 0),
        3: "tiny é.png\0".encode(),
        4: b"".join(struct.pack("<I4H3h2B", *each) for each in letters),
        5: struct.pack("<IIh", 65, 1071, -2),
    }
    return b"BMF\3" + b"".join(struct.pack("<BI", kind, len(block)) + block for kind, block in blocks.items())
