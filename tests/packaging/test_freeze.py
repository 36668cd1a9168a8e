from pathlib import Path

from doorsmith import model


def test_the_frozen_editor_carries_the_source_of_every_model_where_its_module_is(script):
    bundled = set()
    for option in script("freeze").source_options(model):
        source, _, target = option.removeprefix("--add-data=").rpartition(":")
        bundled |= {f"{target}/{file.name}" for file in Path(source).parent.glob(Path(source).name)}
    runtime = Path(model.__file__).parents[2]
    assert "doorsmith/model/scene/scene.py" in bundled
    assert bundled == {file.relative_to(runtime).as_posix() for file in runtime.glob("doorsmith/model/**/*.py")}
