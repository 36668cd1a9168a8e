import json
import re
from importlib import import_module
from pathlib import Path

import pytest

from doorsmith_editor.cli.main import main
from doorsmith_editor.project.storage.new_project import create_project
from doorsmith_editor.reference import generated_files

ROOT = Path(__file__).resolve().parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def test_the_schemas_and_the_format_tables_follow_the_models():
    assert [path.name for path, data in generated_files(ROOT / "docs").items() if path.read_bytes() != data] == []


def test_every_link_leads_somewhere():
    for page in PAGES:
        for file, anchor in re.findall(r"\]\(([^)#:]*)#?([^):]*)\)", page.read_text("utf-8")):
            target = page.parent / file if file else page
            assert target.exists(), f"{page.name}: {file}"
            if anchor:
                headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE)
                anchors = [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]
                assert anchor in anchors, f"{page.name}: {anchor}"


@pytest.mark.parametrize("page", ["scripting.md", "runtime.md", "helpers.md"])
def test_the_examples_run(page, tmp_path, monkeypatch):
    """A block under a file's name is written into a blank project. The others run there."""
    create_project(tmp_path / "game")
    monkeypatch.chdir(tmp_path / "game")
    text, ran = (ROOT / "docs" / page).read_text("utf-8"), 0
    for name, code in re.findall(r"(?:^`(\S+)`:\n\n)?^```(?:python|json)\n(.*?)^```", text, re.MULTILINE | re.DOTALL):
        if name == "game.json":
            Path(name).write_text(json.dumps(json.loads(Path(name).read_text()) | json.loads(code)))
        elif name:
            Path(name).parent.mkdir(exist_ok=True)
            Path(name).write_text(code)
        else:
            exec(compile(code, page, "exec"), {"__name__": __name__})
            ran += 1
    assert ran
    assert main(["check", "."]) == 0


@pytest.mark.parametrize("package", ["doorsmith", "doorsmith.testing", "doorsmith.helpers", "doorsmith.assets"])
def test_every_export_is_documented(package):
    manual = "".join(page.read_text("utf-8") for page in PAGES)
    assert [name for name in import_module(package).__all__ if not re.search(rf"\b{name}\b", manual)] == []


def test_the_packages_export_just_what_the_reference_calls_public():
    rows = re.findall(
        r"^\| `(doorsmith[.\w]*)` \| (.*) \|$", (ROOT / "docs/runtime.md").read_text("utf-8"), re.MULTILINE
    )
    assert len(rows) == 6
    for package, names in rows:
        assert sorted(import_module(package).__all__) == sorted(re.findall(r"`(\w+)`", names))
