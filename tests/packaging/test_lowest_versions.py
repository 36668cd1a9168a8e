import pytest


@pytest.fixture
def lowest_pins(script):
    return script("lowest_versions").lowest_pins


def pyproject(*requirements):
    return f"[project]\ndependencies = {list(requirements)}\noptional-dependencies = {{ship = ['freezer>=6.10']}}"


def test_each_dependency_is_pinned_to_its_floor(lowest_pins):
    given = pyproject("a>=1.2", "Qt-Base!=6.12.0,>=6.10.3", "c[x] >= 3, <4; os_name == 'nt'")
    assert lowest_pins(given) == ["a==1.2", "Qt-Base==6.10.3", "c[x]==3; os_name == 'nt'", "freezer==6.10"]


def test_a_dependency_with_no_floor_is_refused_and_doorsmith_has_none(lowest_pins, packaging_folder):
    with pytest.raises(ValueError, match="'a<2' declares no lowest version"):
        lowest_pins(pyproject("a<2"))
    assert any(
        pin.startswith("pydantic==")
        for pin in lowest_pins((packaging_folder.parent / "pyproject.toml").read_text("utf-8"))
    )
