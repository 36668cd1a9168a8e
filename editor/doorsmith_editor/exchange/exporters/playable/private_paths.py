"""Keeping the build machine's folder names out of a frozen program."""

import os
import sys
import sysconfig
from pathlib import Path

_INSTALL_RECORDS = ("direct_url.json", "RECORD", "INSTALLER", "REQUESTED", "uv_cache.json")
_HOOK = "def pre_find_module_path(api):\n    api.search_dirs = [{folder!r}]\n"


def sysconfig_options(work: Path) -> list[str]:
    """PyInstaller options that freeze Python's build settings with no home folder in them."""
    sysconfig.get_config_vars()  # imports the module that holds them, on the systems that have one
    modules = {name: module for name, module in sys.modules.items() if name.startswith("_sysconfigdata")}
    (hooks := work / "hooks" / "pre_find_module_path").mkdir(parents=True)
    (copies := work / "sysconfig").mkdir()
    for name, module in modules.items():
        settings = repr(module.build_time_vars).replace(f"{Path.home()}/", "~/")
        (copies / f"{name}.py").write_text(f"build_time_vars = {settings}\n", "utf-8")
        (hooks / f"hook-{name}.py").write_text(_HOOK.format(folder=str(copies)), "utf-8")
    return [f"--additional-hooks-dir={hooks.parent}"]


def remove_private_paths(program: Path) -> None:
    """Remove or mask the build machine's paths in a frozen program's folder."""
    # PyInstaller copies a package's whole metadata, where pip notes the folder that it was installed from.
    for name in _INSTALL_RECORDS:
        for file in list(program.rglob(f"*.dist-info/{name}")):
            file.unlink(missing_ok=True)
    # A Python that was compiled in a home folder, as by pyenv, names it in its libraries. Elsewhere those are signed.
    if sys.platform == "linux" and Path(sys.base_prefix).is_relative_to(Path.home()):
        prefix = os.fsencode(sys.base_prefix)
        length = len(os.fsencode(Path.home()))
        masked = b"/".ljust(length, b"_") + prefix[length:]  # of the same length, so that no offset moves
        for library in program.rglob("*.so*"):
            if library.is_file() and not library.is_symlink() and prefix in (data := library.read_bytes()):
                library.write_bytes(data.replace(prefix, masked))
