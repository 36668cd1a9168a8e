"""A Behaviour runs on one entity. This one is on Biscuit, the frog in the village."""

from doorsmith import Behaviour, Particles, tr


class Pet(Behaviour):
    # An annotated field shows in the inspector, and is saved with the game.
    name: str = "The frog"
    pats: int = 0

    def on_use(self) -> None:
        """Having this hook is what makes the entity usable."""
        self.pats += 1
        self.game.burst(self.entity, Particles(color="#ff8fb0", speed=2))
        self.game.play_sound("assets/sounds/blip.wav")
        if self.pats < 3:
            self.game.say(tr("{name} croaks.", name=self.name))  # tr marks words for translation
        else:
            self.game.say(tr("{name} is your friend for life.", name=self.name))
