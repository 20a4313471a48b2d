import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from nightdesk.inner.feelings.fading import felt, rekindled, too_weak

unit, valences, days = st.floats(0, 1), st.floats(-1, 1), st.floats(0, 2000)
SLACK = 1e-9


@given(unit, valences, days)
def test_felt_strength_follows_the_formula(intensity, valence, t):
    tau = 4.5 if valence < 0 else 3
    assert felt(intensity, valence, t) == pytest.approx(intensity * (0.3 + 0.7 * math.exp(-t / tau)))


@given(unit, valences, days, days, st.none() | unit)
def test_a_feeling_only_fades_and_never_below_three_tenths(intensity, valence, t, more, level):
    earlier, later = felt(intensity, valence, t, level), felt(intensity, valence, t + more, level)
    assert 0.3 * intensity - SLACK <= later <= earlier + SLACK <= intensity + 2 * SLACK


@given(unit, days)
def test_hurt_lasts_at_least_as_long_as_joy(intensity, t):
    assert felt(intensity, -0.5, t) >= felt(intensity, 0.5, t)


@given(unit, valences, days, unit)
def test_recall_regains_six_tenths_of_the_gap_and_never_more(intensity, valence, t, present):
    before = min(intensity, felt(intensity, valence, t))
    after = rekindled(before, present, intensity)
    assert before <= after <= min(intensity, before + 0.6 * max(0, present - before) + SLACK)
    if before <= present <= intensity:
        assert after - before == pytest.approx(0.6 * (present - before), abs=SLACK)


@given(unit, unit, st.integers(1, 50))
def test_recalling_again_and_again_cannot_pass_the_present_feeling(strength, present, times):
    level = strength
    for _ in range(times):
        level = rekindled(level, present, 1)
    assert level <= max(strength, present) + SLACK


@given(unit, unit, days, days)
def test_what_is_let_go_would_also_go_if_weaker_or_older(intensity, share, age, more):
    assert too_weak(intensity * share, age + more) >= too_weak(intensity, age)


@pytest.mark.parametrize(("age", "needed"), [(1, 0.2), (7, 0.4), (30, 0.6), (182, 0.8)])
def test_each_age_asks_for_its_strength(age, needed):
    assert too_weak(needed - 0.01, age)
    assert not too_weak(needed, age)
    assert not too_weak(needed - 0.01, age - 0.1)


def test_a_clock_set_back_does_not_inflate_a_feeling():
    assert felt(0.5, 1, -10) == 0.5
