"""Positions for imported scenes, in the world map and in the graph."""

from collections.abc import Mapping

from doorsmith.model.project.sources import SceneSource
from doorsmith_editor.exchange.importers.common.builder import ImportBuilder
from doorsmith_editor.exchange.importers.common.source import SourceLevel
from doorsmith_editor.project.links.world_map import Corner, scene_rect_at, scene_rects

_GAP_TILES = 8


def world_corners(scenes: Mapping[SourceLevel, SceneSource], builder: ImportBuilder) -> dict[SourceLevel, Corner]:
    """Each level's position in the world map. The first world keeps its coordinates, and later ones go to its right."""
    project = builder.project
    corners = dict[SourceLevel, Corner]()
    right = max((rect.right for rect in scene_rects(project).values()), default=None)
    for world in dict.fromkeys(level.world for level in scenes):
        own = {
            x: scene_rect_at(project, scene, x.corner) for x, scene in scenes.items() if x.corner and x.world == world
        }
        if not own:
            continue
        gap = _GAP_TILES * scenes[next(iter(own))].dimensions(project.game.model).tile_size
        default = 0 if right is None else right + gap - min(rect.left for rect in own.values())
        shift = _remembered(f"world:{world}", default, builder)
        corners |= {level: (rect.left + shift, rect.top) for level, rect in own.items()}
        edge = max(rect.right for rect in own.values()) + shift
        right = edge if right is None else max(right, edge)
    return corners


def graph_nodes(
    scenes: Mapping[SourceLevel, SceneSource], corners: Mapping[SourceLevel, Corner], builder: ImportBuilder
) -> dict[SourceLevel, Corner]:
    """The world's layout, scaled so that a level of the usual size has room for its node."""
    if not corners:
        return {}
    # It brings in the project index and every mechanic, which maps that are in no world can do without.
    from doorsmith_editor.analysis.layout.scene_graph import NODE_SIZE, free_position, manual_position

    pitch = (NODE_SIZE[0] + 100, NODE_SIZE[1] + 70)
    project = builder.project
    own_ids = {scene.model.id for scene in scenes.values()}
    others = [scene for scene in project.scenes.values() if scene.model.id not in own_ids]
    taken = [node for scene in others if (node := manual_position(scene))]
    areas = {level: scene_rect_at(project, scenes[level], corner) for level, corner in corners.items()}
    typical_size = [sorted(area.size[axis] for area in areas.values())[len(areas) // 3] for axis in (0, 1)]
    left, top = min(area.left for area in areas.values()), min(area.top for area in areas.values())
    # Nodes that are laid out automatically take a column each at the most.
    clear = max([(len(others) - len(taken)) * pitch[0], *(x + pitch[0] for x, _ in taken)])
    start = _remembered("graph:left", clear, builder)
    nodes = {}
    for level, area in areas.items():
        x = ((area.left + area.right) / 2 - left) / typical_size[0] * pitch[0]
        y = ((area.top + area.bottom) / 2 - top) / typical_size[1] * pitch[1]
        # A node stays where the first import put it, however the world has grown since.
        wanted = free_position(taken, (start + round(x), round(y)))
        key = f"node:{level.source_id}"
        nodes[level] = _remembered(f"{key}:x", wanted[0], builder), _remembered(f"{key}:y", wanted[1], builder)
        taken.append(nodes[level])
    return nodes


def _remembered(key: str, default: int, builder: ImportBuilder) -> int:
    earlier = builder.earlier_ids.get(key, "")
    return int(builder.remember(key, earlier if earlier.removeprefix("-").isdecimal() else str(default)))
