"""All that is guessed of a game from its levels: its links, its movement, and whether maps that touch are joined."""

from collections import Counter
from collections.abc import Collection, Sequence
from functools import cache, partial

from doorsmith_editor.exchange.importers.assembly.earlier_levels import EarlierLevels
from doorsmith_editor.exchange.importers.assembly.movement import is_side_view
from doorsmith_editor.exchange.importers.common.builder import ImportBuilder
from doorsmith_editor.exchange.importers.common.link_rules import LinkRule
from doorsmith_editor.exchange.importers.common.reader import SourceReader
from doorsmith_editor.exchange.importers.common.source import ImportOptions, Movement, SourceLevel
from doorsmith_editor.exchange.importers.common.walkable import WalkableCells
from doorsmith_editor.exchange.importers.links.finder import FoundLinks, Link, LinkFinder
from doorsmith_editor.exchange.importers.links.neighbours import place_neighbours
from doorsmith_editor.project.links.world_map import scene_rect_at, seams


class GameSurvey:
    """A source's levels, converted once. The import dialog asks it again as the answers change."""

    def __init__(
        self, reader: SourceReader, options: ImportOptions, builder: ImportBuilder, nearby: Collection[str]
    ) -> None:
        """Raises `InputError`."""
        self.offer = reader.offer
        self.levels = reader.levels(builder, options.over(self.offer))
        loose = [level for level in self.levels if not (level.corner or level.exported)]
        place_neighbours(
            loose, lambda level: level.scene.dimensions(builder.project.game.model).pixel_size, builder.note
        )
        self.earlier = EarlierLevels(builder, builder.held_levels(self.levels))
        self._builder = builder
        self._nearby = nearby
        self.walkable = cache(partial(_walkable, builder))

    def finder(self, options: ImportOptions) -> LinkFinder:
        roles = options.over(self.offer).roles
        return LinkFinder(self.levels, self.earlier.levels, self._nearby, self.offer, roles, self.walkable)

    def rules(self, finder: LinkFinder, options: ImportOptions) -> list[LinkRule]:
        """The given rules; then, unless they are all, those of the last import, of other imports, and new guesses."""
        if options.only_given_rules:
            return list(options.link_rules)
        imports = [*([self._builder.past] if self._builder.past else []), *reversed(self._builder.others)]
        # Another import may be of another game, whose coordinates count something else.
        kept = [
            rule.without("unit") if rule.guessed and past is not self._builder.past else rule
            for past in imports
            for rule in past.record.link_rules
        ]
        return finder.complete_rules(options.link_rules, kept)

    def movement(self, options: ImportOptions, found: FoundLinks) -> Movement:
        """That of the imported scenes that these lead to, or else what the format or the levels' look suggests."""
        own = set(self.levels)
        linked = Counter(x.target.scene.model.movement for x in found.links if x.target and x.target not in own)
        linked.update(level.scene.model.movement for level in self.levels if level.exported)
        if linked:
            return linked.most_common(1)[0][0]
        if self.offer.movement != "top-down":
            return self.offer.movement
        doors = {link.obj for link in found.links}
        is_from_the_side = is_side_view(self.levels, doors, options.over(self.offer), self.walkable)
        return "platformer" if is_from_the_side else "top-down"

    def wants_edge_doors(self, links: Sequence[Link]) -> bool:
        """Not if the game's own links join most of the maps that stand in a world."""
        if any(level.exported for level in self.levels):
            return True  # each scene says for itself
        placed = {level for level in self.levels if level.corner}
        joining = (x for x in links if x.level in placed and x.target in placed and x.target is not x.level)
        return 2 * len({end for link in joining for end in (link.level, link.target)}) <= len(placed)

    def touching_levels(self) -> list[tuple[SourceLevel, SourceLevel]]:
        """Each pair that lies side by side in a world."""
        pairs = []
        for world in dict.fromkeys(level.world for level in self.levels):
            own = {level.scene: level for level in self.levels if level.world == world}
            rects = {x: scene_rect_at(self._builder.project, x, own[x].corner or (0, 0)) for x in own if own[x].corner}
            found = ((scene, seam) for scene, rect in rects.items() for seam in seams(rect, rects))
            pairs += [(own[scene], own[seam.other]) for scene, seam in found if seam.side in ("east", "south")]
        return pairs


def _walkable(builder: ImportBuilder, level: SourceLevel) -> WalkableCells:
    return WalkableCells(level.scene, builder.project.game.model, builder.tilesets)
