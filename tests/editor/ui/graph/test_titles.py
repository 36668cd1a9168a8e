"""A graph can be read as it first opens."""

import pytest
from PySide6.QtGui import QFontMetricsF

from doorsmith_editor.project.document.document import Document
from doorsmith_editor.project.storage.new_project import create_project
from doorsmith_editor.ui.graph.node_title import NodeTitle, fit_title


@pytest.mark.parametrize("template", ["sample", "metroidvania"])
def test_a_sample_opens_with_every_title_and_wire_whole(editor, tmp_path, monkeypatch, template):
    drawn = set()
    monkeypatch.setattr(NodeTitle, "draw", lambda title, *_: drawn.add(" ".join(title.lines)))
    editor.window.resize(1280, 720)
    create_project(tmp_path / "game", template)
    editor.app.show_document(Document.open(tmp_path / "game"))
    graph = editor.workspace.tabs.graph
    editor.at(graph)
    assert not any(wire.stubbed for wire in graph.diagram.wires)
    for zoom in (graph.zoom, 0.25, 0.18):
        drawn.clear()
        graph.zoom = zoom
        graph.view_cache.invalidate()
        graph.grab()
        assert drawn == {scene.model.title for scene in editor.project.all_scenes()}


@pytest.mark.parametrize("text", ["", "W" * 80, "many words " * 30])
@pytest.mark.parametrize("zoom", [0.16, 0.5, 2])
def test_any_title_stays_inside_its_node(qapp, text, zoom):
    title = fit_title(text, qapp.font().family(), 186, 150, zoom)
    assert max(map(QFontMetricsF(title.font).horizontalAdvance, title.lines)) * title.squeeze <= 186.01
    assert len(title.lines) * title.font.pixelSize() <= 150
    assert title.lines[-1].endswith("…") == bool(text)
