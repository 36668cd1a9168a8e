"""Which fields of the game the Game tab edits. The tab is built from this, and navigation reads it too."""

GENERAL_FIELDS = ("name", "language", "player", "goal", "seed", "tile_size")
SECTIONS = (
    ("scenes", "Scenes", "map-outline", "Only these are played and exported. The game starts in the first."),
    ("items", "Items", "bag-personal-outline", "What the player can hold. Declare one to give it a title and an icon."),
    (
        "slots",
        "Slots",
        "bow-arrow",
        "Each is an input action that uses one equipped item. The HUD shows what is in it.",
    ),
    (
        "latches",
        "Latches",
        "toggle-switch-outline",
        "Facts that are on or off. The game remembers them in every scene.",
    ),
    ("variables", "Variables", "variable", "Numbers, switches and texts that the game remembers."),
    ("rules", "Rules", "lightning-bolt-outline", "These hold in every scene."),
    (
        "timelines",
        "Timelines",
        "movie-open-outline",
        "Cutscenes for any scene. They go on through doors. A rule's action starts one.",
    ),
    ("routines", "Routines", "function", "Shared lists of actions. The action Call a routine runs one from anywhere."),
    ("hud", "HUD", "heart-half-full", "What is drawn over the scene."),
    ("screens", "Screens", "card-text-outline", "Which screens the game has, and how fast dialogue is typed."),
    ("display", "Display", "monitor", "The game's picture."),
    ("camera", "Camera", "video-outline", "How the view follows the player. Camera zones are drawn on the canvas."),
    ("transition", "Transition", "transition", "What a change of scene looks like."),
    (
        "keys",
        "Keys",
        "keyboard-outline",
        "Click Add a key, then press it. Click a key to remove it. Keys go by place, named as on a US keyboard.",
    ),
    (
        "buttons",
        "Gamepad",
        "gamepad-variant-outline",
        "Buttons go by place, and are named as on an Xbox pad. The left stick always moves.",
    ),
    (
        "actions",
        "Actions",
        "gesture-tap-button",
        "More things for the player to press. A rule hears one as action.pressed; held('name') tells if it is down.",
    ),
    ("music", "Music", "music-note", "The first track whose condition holds plays, in place of the scene's music."),
    ("respawn", "Respawn", "flag-outline", "What follows the player's death."),
    ("budget", "Budget", "gauge", "Limits to design within. Going over one is an error, listed under Problems."),
    (
        "include",
        "Include",
        "export",
        "What to export even though the game and its scripts do not use it.",
    ),
)
"""For each section after General: its field, title, icon and description."""
GAME_FIELDS = (*GENERAL_FIELDS, "skin", *(section[0] for section in SECTIONS))
