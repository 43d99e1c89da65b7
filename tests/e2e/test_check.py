"""`clsweep check` and `clsweep accept`, on imported histories."""

import json
from xml.etree import ElementTree

import pytest
from histories import History, gist


@pytest.fixture
def history(clsweep):
    return History(clsweep).nights(20)


def test_too_little_history_is_reported_and_passes(clsweep):
    History(clsweep).nights(4).nights(slow={"b0": 1.2}).store()
    assert "Too little history" in clsweep("check").stdout


def test_a_small_slowdown_is_suspect_and_then_a_regression(history):
    assert history.check(code=0) == []
    for _ in range(2):
        assert gist(history.nights(slow={"b1": 1.1}).check(code=0)) == [("suspect", "b1", 21)]
    (finding,) = history.nights(slow={"b1": 1.1}).check(code=1)
    assert gist([finding]) == [("regression", "b1", 21)]
    assert finding["device"] == "Alpha"
    assert 1.07 < finding["ratio_low"] < 1.1 < finding["ratio_high"] < 1.13
    assert history.check(20, code=0) == []


def test_a_large_slowdown_fails_at_once_and_names_what_changed(history):
    (finding,) = history.nights(slow={"b2": 2}, driver="2.0").check(code=1)
    assert (finding["since_run"], finding["changed"]) == (21, ["driver 1.0 -> 2.0"])
    assert history.nights(driver="2.0").check(code=0) == []


def test_a_regression_never_becomes_the_baseline(clsweep):
    history = History(clsweep).nights(8).nights(200, slow={"b0": 1.12})
    for run in (12, 50, 208):
        assert gist(history.check(run, code=1)) == [("regression", "b0", 9)]


def test_a_series_that_runs_now_and_then_keeps_failing(history):
    for _ in range(4):
        history.nights(6, devices=["Beta"]).nights(slow={"b0": 2})
        assert gist(history.check(code=1)) == [("regression", "b0", 27)]


@pytest.mark.parametrize("flat_nights", [0, 40])
def test_slow_drift_is_caught(clsweep, flat_nights):
    history = History(clsweep).nights(flat_nights)
    for night in range(120):
        history.nights(slow={"b3": 1.001**night})
    (finding,) = history.check(code=1)
    assert (finding["kind"], finding["benchmark"]) == ("regression", "b3")
    assert 1.09 < finding["ratio"] < 1.14


def test_accept_moves_the_baseline_and_keeps_the_reason(history, clsweep):
    history.nights(4, slow={"b0": 1.3, "b1": 1.3}).store()
    clsweep("accept", "b0", code=2)
    clsweep("accept", "nothing", "--reason", "x", code=2)
    clsweep("accept", "s/b0", "--reason", "it's safer")
    assert gist(history.check(code=1)) == [("regression", "b1", 21)]
    clsweep("accept", "b1", "--reason", "likewise")
    assert "it's safer" in clsweep("check").stdout
    assert history.nights(slow={"b0": 1.3, "b1": 1.3}).check(code=0) == []
    assert gist(history.nights(3, slow={"b0": 1.45, "b1": 1.3}).check(code=1)) == [("regression", "b0", 26)]
    assert len(history.check(23, code=1)) == 2


def test_a_lasting_improvement_becomes_the_baseline(history):
    assert gist(history.nights(3, slow={"b0": 0.8}).check(code=0)) == [("improvement", "b0", 21)]
    assert history.nights(15, slow={"b0": 0.8}).check(code=0) == []
    assert gist(history.nights(3).check(code=1)) == [("regression", "b0", 39)]


@pytest.mark.parametrize("slow", [{"b0": 0.85}, {"*": 0.85}])
def test_a_few_fast_nights_do_not_move_the_baseline(history, slow):
    assert history.nights(4, slow=slow).nights(5).check(code=0) == []


def test_a_device_shift_is_one_finding(history, clsweep):
    assert gist(history.nights(slow={"*": 1.3}).check(code=0)) == [("suspect", None, 21)]
    slow = {"*": 1.15, "b0": 1.08}
    assert gist(history.nights(2).nights(3, slow=slow).check(code=1)) == [("device_shift", None, 24)]
    assert gist(history.nights(60, slow=slow).check(code=1)) == [("device_shift", None, 24)]
    clsweep("accept", "all", "--device", "alpha", "--reason", "lower power limit")
    assert history.check(code=0) == history.nights(5, slow=slow).check(code=0) == []


def test_a_device_that_stays_faster_gets_a_new_baseline(history):
    assert gist(history.nights(3, slow={"*": 0.7}).check(code=0)) == [("improvement", None, 21)]
    assert history.nights(20, slow={"*": 0.7}).check(code=0) == []
    assert gist(history.nights(3, slow={"*": 0.7, "b0": 1.1}).check(code=1)) == [("regression", "b0", 44)]


def test_a_slowdown_of_half_the_series_is_not_a_device_shift(history):
    findings = history.nights(3, slow={f"b{i}": 1.15 for i in range(4)}).check(code=1)
    assert sorted(gist(findings)) == [("regression", f"b{i}", 21) for i in range(4)]


def test_the_usual_noise_of_a_series_is_not_a_regression(clsweep):
    history = History(clsweep)
    for night in range(43):
        history.nights(slow={"b0": 1.15 if night % 10 in (0, 1, 2) else 1})
    assert all(f["kind"] == "suspect" for f in history.check(code=0))


def test_another_label_never_enters_the_baseline(history):
    history.nights(30, slow={"*": 0.5}, label="afternoon")
    assert history.nights().check("nightly", code=0) == []


def test_a_missing_benchmark_fails_until_it_is_accepted(history, clsweep):
    assert gist(history.nights(40, without=["b5"]).check(code=1)) == [("missing", "b5", 21)]
    clsweep("accept", "b5", "--reason", "retired")
    assert history.nights(without=["b5"]).check(code=0) == []
    history.nights(without=["b5"]).row("b5", status="wrong")
    assert [f["kind"] for f in history.check(code=1)] == ["failed"]


def test_a_missing_device_is_one_finding(clsweep):
    history = History(clsweep).nights(2, devices=("Alpha", "Beta")).nights(2)
    (finding,) = history.check(code=1)
    assert (finding["kind"], finding["device"], finding["since_run"]) == ("missing", "Beta", 3)
    clsweep("accept", "all", "--device", "Beta", "--reason", "sold")
    assert history.nights().check(code=0) == []


def test_devices_that_take_turns_are_not_missing(clsweep):
    history = History(clsweep)
    for _ in range(3):
        history.nights().nights(devices=["Beta"])
    assert history.check(code=0) == []


@pytest.mark.parametrize(
    ("selection", "missing"),
    [
        ({"targets": ["s/b0"], "device": "alpha"}, []),
        ({"targets": ["s/b0", "s/b1"], "device": "alpha"}, ["b1"]),
        ({"targets": ["s"], "device": "alpha"}, ["b1"]),
        ({"targets": ["s/b0"], "device": "all"}, [None]),
        ({"targets": [], "device": "alpha"}, ["b1", "other"]),
    ],
)
def test_a_run_is_judged_on_what_it_selected(clsweep, selection, missing):
    everything = json.dumps({"targets": [], "device": "all"})
    history = History(clsweep, benchmarks=2).nights(devices=("Alpha", "Beta"), selection=everything)
    history.row("other", suite="t", selection=everything)
    history.nights(without=["b1"], selection=json.dumps(selection))
    assert [f["benchmark"] for f in history.check(code=1 if missing else 0)] == missing


@pytest.mark.parametrize("status", ["wrong", "skipped", "bad_timer"])
def test_a_benchmark_that_gives_no_time_keeps_failing(history, status):
    for _ in range(2):
        history.nights(without=["b0"]).row("b0", status=status)
        history.row("never", status="skipped")
        assert gist(history.check(code=1)) == [("failed", "b0", 21)]


def test_a_losing_configuration_is_reported_only_when_it_first_fails(history):
    history.nights().row("b0", config='{"V":2}', status="wrong")
    assert [f["config"] for f in history.check(code=1)] == [{"V": 2}]
    history.nights(3).row("b0", config='{"V":2}', status="wrong")
    assert history.check(code=0) == []


@pytest.mark.parametrize(("other", "subjects"), [(1, ["pinned"]), (2, ["pinned", "best"])])
def test_the_old_winner_and_the_best_are_separate_findings(history, clsweep, other, subjects):
    def night():
        history.nights(slow={"b0": 3}).row("b0", other, config='{"V":2}')
        return history

    for _ in range(3):
        assert [f["subject"] for f in night().check(code=1)] == subjects
    clsweep("accept", "b0", "--reason", "retuned")
    assert night().check(code=0) == []


def test_a_pinned_configuration_that_fails_keeps_failing(history):
    for _ in range(2):
        history.nights(without=["b0"]).row("b0", status="wrong")
        history.row("b0", config='{"V":2}')
        assert gist(history.check(code=1)) == [("failed", "b0", 21)]


def test_names_stay_text_in_every_format(clsweep):
    name = "a|b <i> & \"c\" 'd'"
    history = History(clsweep, benchmarks=2)
    history.names.append(name)
    assert history.nights(10).nights(slow={name: 2}, without=["b0"]).check(code=1)[1]["benchmark"] == name
    assert r"a\|b \<i\> \&" in clsweep("check", "--format", "markdown", code=1).stdout
    clsweep("check", "--format", "junit", "-o", "out/junit.xml", code=1)
    (suite,) = ElementTree.parse(clsweep.folder / "out/junit.xml").getroot()
    assert (suite.get("tests"), suite.get("failures")) == ("3", "2")
    assert {case.get("name"): [part.get("type") for part in case] for case in suite} == {
        "s/b0": ["missing"],
        "s/b1": [],
        f"s/{name}": ["regression"],
    }


def test_the_history_chart_marks_where_a_slowdown_began(history, clsweep):
    history.nights(5, slow={"b1": 1.2}).check(code=1)
    for benchmark, marks in (("b1", 1), ("b0", 0)):
        clsweep("plot", "history", "--benchmark", benchmark, "-o", f"{benchmark}.png")
        assert (clsweep.folder / f"{benchmark}.dat").read_text().count("slower") == marks


def test_a_run_whose_rows_are_not_stored_together_is_read_in_full(history):
    history.nights(slow={"b0": 2, "b7": 3}, without=["b3"]).row("b3", status="wrong")
    history.rows.sort(key=lambda row: row["benchmark"])
    assert gist(history.check(code=1)) == [
        ("failed", "b3", 21),
        ("regression", "b7", 21),
        ("regression", "b0", 21),
    ]
