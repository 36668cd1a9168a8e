import pytest

from doorsmith.core.pipeline import Pipeline


def double(pending):
    pending.value *= 2


def pipeline_of(*stages):
    pipeline = Pipeline()
    for stage in stages:
        pipeline.add(stage)
    return pipeline


def test_a_stage_may_change_the_pending_thing():
    outcome = pipeline_of(double).run(3)
    assert (outcome.value, outcome.resolved, outcome.cancelled) == (6, False, False)
    with pytest.raises(RuntimeError, match="no stage gave a result"):
        _ = outcome.result


def test_a_stage_may_give_the_result():
    outcome = pipeline_of(double, lambda pending: pending.resolve(pending.value + 1), pytest.fail).run(3)
    assert outcome.resolved and outcome.result == 7
    with pytest.raises(RuntimeError, match="already decided"):
        outcome.cancel()


def test_a_stage_may_cancel():
    assert pipeline_of(lambda pending: pending.cancel(), pytest.fail).run(3).cancelled


def test_stages_can_be_removed_and_added_during_a_run():
    def rearrange(_):
        pipeline.remove(rearrange)
        pipeline.remove(pytest.fail)
        pipeline.add(double)

    pipeline = pipeline_of(rearrange, pytest.fail)
    assert [pipeline.run(1).value, pipeline.run(1).value, len(pipeline)] == [1, 2, 1]


def test_misuse_raises():
    with pytest.raises(TypeError, match="returns nothing"):
        pipeline_of(lambda pending: pending.value * 2).run(1)
    with pytest.raises(ValueError, match="already"):
        pipeline_of(double, double)
    with pytest.raises(ValueError, match="not in"):
        pipeline_of().remove(double)
