"""Measures Doorsmith beside its peers. docs/performance.md says what it needs, and holds the results."""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from dataclasses import asdict
from importlib import import_module
from pathlib import Path

CASES = {
    "playing": ("play", "door"),
    "tours": ("tour",),
    "crowds": ("tick", "brains", "frame"),
    "editing": ("pan", "stroke", "graph", "pauses", "sample_memory"),
    "files": ("tiled", "start", "export", "growth"),
    "solving": ("metroidvania", "rooms", "reach"),
    "browsers": ("browser",),
}
MODULE_OF = {case: module for module, cases in CASES.items() for case in cases}


def measure(case, scratch):
    """In a process of its own, so that its peak memory is its own."""
    homes = {f"XDG_{kind}_HOME": str(scratch / kind) for kind in ("CONFIG", "DATA", "STATE", "CACHE")}
    paths = os.pathsep.join(filter(None, [str(Path(__file__).parents[1]), os.environ.get("PYTHONPATH")]))
    settings = os.environ | homes | {"QT_QPA_PLATFORM": "offscreen", "SDL_VIDEODRIVER": "dummy", "PYTHONPATH": paths}
    settings.pop("PYTHONDONTWRITEBYTECODE", None)  # an installed program is not compiled anew at each start
    done = subprocess.run([sys.executable, __file__, case, "--inside", scratch], env=settings, capture_output=True)
    if done.returncode:
        sys.exit(f"{case} failed:\n{done.stderr.decode()}")
    return json.loads((scratch / "rows.json").read_text())


def measure_here(case, scratch):
    from benchmarks.measuring import peak_megabytes

    cases = import_module(f"benchmarks.{MODULE_OF[case]}")
    rows = [asdict(row) | {"case": case, "peak_mb": round(peak_megabytes())} for row in getattr(cases, case)(scratch)]
    (scratch / "rows.json").write_text(json.dumps(rows))
    os._exit(0)  # its windows and threads are of no more use


def line(row):
    def times(ratio, digits):
        return f"{1 / ratio:.{digits}f}× as fast" if row["most"] < 1 else f"{ratio:.{digits}f}×"

    def amount(value):
        return f"{value:,.{1 if value < 100 else 0}f} {row['unit']}"

    ratio = row["ours"] / row["theirs"]
    target = times(row["most"], 1).replace(".0×", "×") + (": met" if ratio <= row["most"] else ": **missed**")
    cells = row["work"], amount(row["ours"]), f"{row['beside']}: {amount(row['theirs'])}", times(ratio, 1), target
    return f"| {' | '.join(cells)} | {row['peak_mb']} MB |"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="*", metavar="CASE", help=f"any of {', '.join(MODULE_OF)}; all by default")
    parser.add_argument("--json", type=Path, metavar="FILE", help="also write the rows here")
    parser.add_argument("--inside", type=Path, help=argparse.SUPPRESS)
    options, rows = parser.parse_args(), []
    if unknown := set(options.cases) - MODULE_OF.keys():
        parser.error(f"there is no case {min(unknown)!r}")
    if options.inside:
        measure_here(options.cases[0], options.inside)
    print("| Work | Median | Beside | Ratio | Target | Peak |\n" + "| --- " * 6 + "|")
    for case in options.cases or MODULE_OF:
        with tempfile.TemporaryDirectory() as scratch:
            rows += (found := measure(case, Path(scratch)))
        print(*map(line, found), sep="\n", flush=True)
    if options.json:
        options.json.write_text(json.dumps(rows, indent=1))


if __name__ == "__main__":
    main()
