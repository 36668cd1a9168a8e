"""What the player holds, on every system."""

PLAYER = "player"
"""The program's name, until an export names it after the game."""

PACKAGES = ("doorsmith", "numpy", "miniaudio", "platformdirs", "pydantic", "pydantic_core", "sdl2", "typing_extensions")
QT_MODULES = ("QtCore", "QtGui", "QtWidgets")
QT_IMAGE_PLUGINS = ("qgif", "qjpeg", "qwebp")
"""Qt reads the other formats that a project may use, PNG and BMP, by itself."""

LEFT_OUT = (
    # Tools for making programs, and a second window system.
    *("tkinter", "_tkinter", "turtle", "turtledemo", "idlelib", "lib2to3", "ensurepip", "venv", "distutils"),
    *("pydoc_data", "antigravity", "this", "numpy.f2py", "numpy.distutils", "numpy._pyinstaller"),
    # These link to libraries whose licences would bind the whole game.
    *("readline", "_gdbm", "_dbm"),
    # Libraries offer hooks into these, which PyInstaller would follow wherever they are installed.
    *("pytest", "_pytest", "hypothesis", "mypy", "rich", "pygments", "setuptools", "pkg_resources", "PyInstaller"),
    *("matplotlib", "scipy", "IPython", "yaml", "psutil"),
)

LEFT_OUT_OF_PLAYER = (
    *LEFT_OUT,
    # Only the compiler uses Pillow, and only gamepads use SDL.
    *("PIL", "sdl2.ext", "sdl2.examples", "sdl2.sdlgfx", "sdl2.sdlimage", "sdl2.sdlmixer", "sdl2.sdlttf"),
    # The tests of Python and of NumPy.
    *("test", "_testcapi", "_testinternalcapi", "_ctypes_test", "numpy._core._simd"),
)


def is_left_out(module: str) -> bool:
    """Whether the player lacks this module, although it belongs to Python or to one of the player's packages."""
    return any(f"{module}.".startswith(f"{each}.") for each in LEFT_OUT_OF_PLAYER)
