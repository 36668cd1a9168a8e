"""A WorldSystem lives for the whole game. This one is listed under Systems in the game's settings."""

from doorsmith import Event, WorldSystem


class Explorer(WorldSystem):
    """Names each place as it is found, and counts them."""

    found: int = 0  # annotated, so it is saved

    def on_world_load(self) -> None:
        self.listen("scene.entered", self.arrive)

    def arrive(self, event: Event) -> None:
        if event["first"]:
            self.found += 1
            self.game.variables["places"] = self.found  # the ending shows it as {var('places')}
            self.game.say(self.game.scene.name)
