"""`compare` and `nightly` pass only what they have judged: the outputs as well as the times."""

import json

import pytest
from histories import History, gist
from layer import use_layer

WINDOW = """__kernel void mean(__global const float *in, __global float *out, int n) {
    int i = get_global_id(0);
    float sum = 0;
    for (int j = -20; j <= 20; j++) sum += in[clamp(i + j, 0, n - 1)];
    out[i] = i % 7 ? sum / 41 : -1e9f;
}"""
REORDERED = WINDOW.replace("i + j", "i - j").replace("sum / 41", "sum * (1.0f / 41)")
EDITS = {
    "fewer taps": WINDOW.replace("j <= 20", "j < 20"),
    "one number": WINDOW.replace("sum / 41", "sum / (i == 4001 ? 40 : 41)"),
    "a near constant": WINDOW.replace("sum / 41", "sum * 0.024391f"),
    "two numbers exchanged": WINDOW.replace("out[i] =", "out[i == 8 ? 900 : i == 900 ? 8 : i] ="),
}
FLAGS = ["--global=2^14", "--local=64,128", "--effort=quick", "--quiet"]


def compare(clsweep, second, *words, code):
    clsweep.write("a/mean.cl", WINDOW)
    clsweep.write("b/mean.cl", second)
    return clsweep("compare", "a/mean.cl", "b/mean.cl", *FLAGS, "--rounds=2", *words, code=code).stdout


@pytest.mark.parametrize("edit", EDITS)
def test_two_versions_whose_outputs_differ_fail(clsweep, edit):
    assert "the outputs differ: 'out' differs" in compare(clsweep, EDITS[edit], code=1)


def test_a_difference_can_be_allowed_and_rounding_is_no_difference(clsweep):
    assert "the outputs differ" in compare(clsweep, EDITS["fewer taps"], "--allow-different-outputs", code=0)
    (row,) = json.loads(compare(clsweep, REORDERED, "--json", code=0))["devices"][0]["rows"]
    assert (row["outputs_differ"], row["inputs_differ"]) == (None, None)


def test_both_winners_are_timed_on_both_sides(clsweep):
    source = """__kernel void k(__global int *y) {
        int x = y[0];
        for (int i = 0; i < (WAY == %d ? 1000 : 300000); i++) x = x * x + 3;
        y[0] = x == 12345 ? 1 : -1; }"""
    for way in (1, 2):
        clsweep.write(f"{way}/k.cl", source % way)
    clsweep("compare", "1/k.cl", "2/k.cl", "--global=1", "--local=1", "--set=WAY=1,2", "--rounds=3")
    workers = "SELECT count(DISTINCT worker) AS count FROM samples WHERE phase = 'confirm' GROUP BY trial"
    assert clsweep.query(workers) == [{"count": 3}] * 4


def test_stored_runs_say_that_their_inputs_differ(clsweep):
    clsweep.write("mean.cl", WINDOW)
    for words in ([], ["--arg=in=fill(2)"]):
        clsweep("run", "mean.cl", *FLAGS, "--no-charts", *words)
    report = clsweep("compare", "1", "2").stdout
    assert "the inputs differ: 'in' is float[16384], random(0, 1)" in report and "all 2 in B" in report
    clsweep("compare", "1", "2", "--fail-above=1000", code=1)
    clsweep("compare", "1", "2", "--fail-above=100000", "--allow-different-outputs")


@pytest.mark.parametrize(
    ("factor", "code", "expected"),
    [(17, 1, "FAIL: "), (1.3, 2, "clsweep nightly --label"), (1, 2, "NOT JUDGED"), (0.3, 0, "")],
)
def test_one_process_a_side_passes_only_what_is_beyond_noise(clsweep, factor, code, expected):
    History(clsweep, benchmarks=1).nights(label="a").nights(slow={"*": factor}, label="b").store()
    assert expected in clsweep("compare", "a", "b", "--fail-above=5", code=code).stdout


def nightly(clsweep, source, *words, code):
    clsweep.write("mean.cl", source)
    done = clsweep("nightly", "mean.cl", *FLAGS, "--workers=1", "--no-charts", "--json", *words, code=None)
    kinds = [finding["kind"] for finding in json.loads(done.stdout)["findings"]]
    # These nights are seconds apart, on a machine that other tests keep busy.
    kinds = [kind for kind in kinds if kind not in ("suspect", "regression")]
    assert bool(kinds) == bool(code) and done.returncode >= code
    return kinds


def test_a_changed_output_fails_until_it_is_accepted_or_undone(clsweep):
    nightly(clsweep, WINDOW, code=0)
    nightly(clsweep, REORDERED, code=0)
    assert nightly(clsweep, EDITS["one number"], code=1) == ["output_changed"]
    nightly(clsweep, WINDOW, code=0)
    for _ in range(2):
        assert nightly(clsweep, EDITS["fewer taps"], code=1) == ["output_changed"]
    assert 'failure type="output_changed"' in (clsweep.folder / "results/nightly/junit.xml").read_text()
    clsweep("merge", clsweep.db, "--db", "merged.db")
    assert "since run 5" in clsweep("check", "--db", "merged.db", code=1).stdout
    clsweep("accept", "mean", "--reason", "a shorter window")
    nightly(clsweep, EDITS["fewer taps"], code=0)


def test_a_new_driver_may_round_differently_but_not_compute_something_else(clsweep):
    use_layer(clsweep, driver="1")
    nightly(clsweep, WINDOW, code=0)
    use_layer(clsweep, driver="2")
    nightly(clsweep, EDITS["a near constant"], code=0)
    use_layer(clsweep, driver="3")
    assert nightly(clsweep, EDITS["fewer taps"], code=1) == ["output_changed"]


def test_configurations_that_begin_to_disagree_fail_every_night(clsweep):
    nightly(clsweep, WINDOW, code=0)
    for _ in range(2):
        assert nightly(clsweep, WINDOW.replace("/ 41", "/ get_local_size(0)"), code=1) == ["failed"]
    assert "its configurations disagree" in clsweep("check", code=1).stdout


def test_only_a_lacking_feature_excuses_a_night_without_a_time(clsweep):
    for _ in range(2):
        assert nightly(clsweep, WINDOW, "--global=1000", code=1) == ["failed"]
    for label, field, code in (
        ("a", 'requires = "cl_no_such_thing"', 0),
        ("b", 'skip = function(p) return not p.device.has("cl_no_such_thing") end', 0),
        ("c", 'skip = function() return "later" end', 1),
    ):
        clsweep.write("k.lua", f'benchmark "k" {{ code = "", global_size = 1, args = {{}}, {field} }}')
        clsweep("nightly", "k.lua", "--no-charts", "--label", label, code=code)


@pytest.mark.parametrize(
    ("stable", "factor", "slow"), [(1, 3, 1), (1, 2, 2), (2, 3, 1), (2, 3, 38), (3, 1.5, 10)]
)
def test_a_large_step_in_the_first_nights_is_a_regression(clsweep, stable, factor, slow):
    history = History(clsweep).nights(stable).nights(slow, slow={"b0": factor})
    assert gist(history.check(code=1)) == [("regression", "b0", stable + 1)]


@pytest.mark.parametrize(
    ("slowed", "factor", "period"), [("b0", 2, 2), ("b0", 1.2, 3), ("b0", 2, 7), ("*", 1.5, 2)]
)
def test_a_slowdown_that_keeps_coming_back_fails_until_accepted(clsweep, slowed, factor, period):
    def cycles(count):
        for _ in range(count):
            history.nights(slow={slowed: factor}).nights(period - 1)

    history = History(clsweep).nights(30)
    cycles(12)
    assert gist(history.check(code=1)) == [
        ("regression", "b0", 31) if slowed == "b0" else ("device_shift", None, 31)
    ]
    history.nights(slow={slowed: factor}).store()
    clsweep("accept", "all", "--reason", "a backup runs then")
    history.nights(period - 1)
    cycles(12)
    assert history.check(code=0) == []
    assert history.nights(3, slow={"b1": 1.3}).check(code=1)


def test_a_slowdown_that_has_stopped_coming_back_passes(clsweep):
    history = History(clsweep).nights(30)
    for _ in range(6):
        history.nights(slow={"b0": 2}).nights()
    assert history.check(code=1)
    assert history.nights(6).check(code=0) == []
