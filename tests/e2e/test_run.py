"""`clsweep run`: what is stored, and that one bad kernel costs one row."""

import json
import statistics

import pytest

from kernels import SCALE, run_code, run_scale, statuses, write_suite


def test_a_sweep_stores_checked_times_with_one_winner_for_each_size(clsweep):
    done, rows = run_scale(
        clsweep, "--label", "first", sizes="{ n = { 1024, 4096 } }", local_size='{ "auto", 64, 100, 1 << 20 }'
    )
    assert {(row["local_size"], row["status"]) for row in rows} == {
        ("auto", "ok"),
        ("64", "ok"),
        ("100", "skipped"),
        ("1048576", "skipped"),
    }
    assert sorted(row["size"] for row in rows if row["is_best"]) == ['{"n":1024}', '{"n":4096}']
    assert {row["local_size"] for row in rows if row["is_baseline"]} == {"auto"}
    for row in rows:
        assert (row["run_state"], row["label"], row["host"]) == ("complete", "first", "testhost")
        assert (row["origin"], row["clock"], row["build_options"]) == ("measured", "event", "-DBUG=0")
        assert row["driver"] and row["source_hash"] and row["clsweep_version"]
        if row["status"] == "ok":
            assert 0 < row["ci_low_ns"] <= row["median_ns"] <= row["ci_high_ns"]
            assert row["gb_per_s"] == pytest.approx(8 * int(row["global_size"]) / row["median_ns"])
        else:
            assert row["median_ns"] is None and "local size" in row["message"]
    assert clsweep("show").stdout == done.stdout
    assert "\033" not in done.stdout + done.stderr


def test_the_winner_reports_its_fresh_samples_only(clsweep):
    _, (winner,) = run_scale(clsweep)
    sets = clsweep.query("SELECT phase, times_ns FROM samples")
    fresh = [ns for row in sets if row["phase"] == "confirm" for ns in json.loads(row["times_ns"])]
    assert any(row["phase"] == "search" for row in sets)
    assert winner["samples"] == len(fresh) >= 6
    assert winner["median_ns"] == pytest.approx(statistics.median(fresh))


def test_time_follows_the_work(clsweep):
    source = """__kernel void k(__global uint *y, uint count) {
        uint x = 1; for (uint i = 0; i < count; i++) x = (x ^ x >> 7) * 31 + i; y[0] = x; }"""
    fields = """params = { count = { 200, 20000000 } }, contrast = "count", global_size = 1,
        verify = function() return true end,
        args = function(p) return { output("y", "uint", 1), value("count", "uint", p.count) } end"""
    _, rows = run_code(clsweep, source, fields)
    assert [row["count"] for row in rows if row["is_best"]] == [200]
    assert len({row["build_options"] for row in rows}) == 1


def test_each_kind_of_wrong_output_is_caught_and_spoils_no_other_row(clsweep):
    done, rows = run_scale(clsweep, tune="{ BUG = { 1, 2, 3, 4, 8, 0, 9 } }", code=1)
    wrong = dict.fromkeys([1, 2, 3, 4, 8], "wrong")
    assert statuses(rows) == wrong | {0: "ok", 9: "ok"}
    messages = statuses([row | {"status": row["message"]} for row in rows])
    assert "y[1023]" in messages[1] and "expected" in messages[1] and "1 of 1024 differ" in messages[1]
    assert "y[515]" in messages[2] and "never written" in messages[2]
    assert "0 bytes past the end of 'y'" in messages[3]
    assert "changed its input 'x'" in messages[4]
    assert "y[9]: got nan" in messages[8]
    assert all(row["median_ns"] is None and not row["is_best"] for row in rows if row["status"] == "wrong")
    assert "chatter" not in done.stdout + done.stderr


def test_a_crash_and_an_endless_kernel_cost_one_row_each(clsweep):
    _, rows = run_scale(clsweep, "--timeout", "1.5", tune="{ BUG = { 0, 5, 6, 9 } }", code=1)
    assert statuses(rows) == {0: "ok", 5: "crashed", 6: "timeout", 9: "ok"}
    assert rows[0]["run_state"] == "complete" and sum(row["is_best"] for row in rows) == 1


def test_a_timeout_is_a_finding_only_where_it_leaves_no_winner(clsweep):
    _, rows = run_scale(clsweep, "--timeout", "0.1", tune="{ BUG = 6 }", code=1)
    assert statuses(rows) == {6: "timeout"}


def test_a_build_error_names_the_line_in_the_kernel_file(clsweep):
    done, rows = run_scale(clsweep, tune="{ BUG = { 7, 0 } }", code=1)
    line = SCALE.splitlines().index("    result = no_such_name;") + 1
    assert statuses(rows) == {7: "build_error", 0: "ok"}
    assert f"scale.cl:{line}:" in done.stdout and "no_such_name" in done.stdout


def test_rusticls_broken_timer_gives_no_number(clsweep):
    env = {"OCL_ICD_VENDORS": "/etc/OpenCL/vendors/rusticl.icd", "RUSTICL_ENABLE": "llvmpipe"}
    if not json.loads(clsweep("devices", "--json", env=env).stdout)[0]["driver"].startswith("22."):
        pytest.skip("only Mesa 22's timer is known to be broken")
    _, rows = run_scale(clsweep, local_size="{ 16, 32 }", env=env, code=3)
    assert [(row["status"], row["median_ns"], row["is_best"]) for row in rows] == [("bad_timer", None, 0)] * 2


def test_set_replaces_sizes_axes_and_local_sizes(clsweep):
    _, rows = run_scale(clsweep, "--set", "n=2^9,1<<8", "--set", "local_size=8,auto", "--set", "BUG=9")
    assert {(row["size"], row["local_size"], row["BUG"]) for row in rows} == {
        (size, local, 9) for size in ('{"n":512}', '{"n":256}') for local in ("8", "auto")
    }
    assert "did you mean 'BUG'" in run_scale(clsweep, "--set", "BUGS=1", code=2)[0].stderr


def test_a_budget_ends_the_search_and_still_names_a_winner(clsweep):
    _, rows = run_scale(clsweep, "--budget", "0.001", "--strategy", "exhaustive", local_size="{ 1, 2, 4, 8 }")
    assert [row["is_best"] for row in rows] == [1]
    assert clsweep.query("SELECT strategy FROM problems") == [{"strategy": "partial"}]


def test_a_space_of_a_billion_is_searched_within_its_constraints(clsweep):
    axes = ", ".join(f"{name} = {{ 0, 1, 2, 3, 4, 5, 6, 7, 8, 9 }}" for name in "abcdefghi")
    where = "function(p) return p.a == 9 and p.b + p.c == 17 end"
    _, rows = run_scale(clsweep, "--evaluations", "12", params=f"{{ {axes} }}", where=where)
    assert 12 <= len(rows) <= 13 and all(row["a"] == 9 and row["b"] + row["c"] == 17 for row in rows)


def test_without_gnuplot_the_run_succeeds_and_says_how_to_draw(clsweep, tmp_path):
    suite = write_suite(clsweep, sizes="{ n = { 1024, 4096 } }")
    (tmp_path / "bin").mkdir()
    (tmp_path / "bin/ld").symlink_to("/usr/bin/ld")
    done = clsweep("run", suite, "--effort", "quick", env={"PATH": str(tmp_path / "bin")})
    assert "gnuplot" in done.stderr and not list(tmp_path.glob("results/*.svg"))
    clsweep("run", suite, "--effort", "quick")
    assert list(tmp_path.glob("results/*.svg")) and list(tmp_path.glob("results/*.png"))


def test_a_set_value_that_where_never_allows_is_named(clsweep):
    fields = {"sizes": "{ n = { 64, 256 } }", "where": "function(p) return p.local_size <= p.n // 2 end"}
    done, rows = run_scale(clsweep, "--set", "local_size=8,64,256,512", **fields)
    assert len(rows) == 3
    assert "--set local_size=256,512 is in no configuration that 'where' allows" in done.stderr
    assert "--set" not in run_scale(clsweep, "--set", "local_size=8,64", **fields)[0].stderr


def test_an_earlier_winner_that_where_forbids_at_a_new_size_is_skipped(clsweep):
    fields = {"local_size": "{ 8, 64 }", "where": "function(p) return p.local_size == p.n // 16 end"}
    run_scale(clsweep, **fields)
    _, rows = run_scale(clsweep, "--from", "1", "--set", "n=128", **fields)
    assert statuses(rows, "local_size") == {"8": "ok", "64": "skipped"}
    assert "'where' forbids it" in clsweep.results("status = 'skipped'")[0]["message"]
