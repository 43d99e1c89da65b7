"""`run --shard` and `gather`."""

import json
import sqlite3

import pytest
from sharing import SUITE, configurations, write_suite


def shard(clsweep, number, count, *words, code=0, env=None):
    db = clsweep.folder / f"shard-{number}.db"
    words = (f"--shard={number}/{count}", f"--db={db}", "--effort=quick", "--no-charts", *words)
    clsweep("run", "scale.lua", *words, code=code, env=env)
    return clsweep.query("SELECT * FROM results", db=db)


def gather(clsweep, *numbers, code=0):
    return clsweep("gather", "--no-charts", "--label=final", *(f"shard-{n}.db" for n in numbers), code=code)


@pytest.mark.parametrize("search", [[], ["--strategy=random", "--evaluations=7", "--seed=5"]])
def test_the_shards_together_are_the_whole_run(clsweep, search):
    write_suite(clsweep)
    clsweep("run", "scale.lua", "--effort=quick", "--no-charts", *search)
    shares = [shard(clsweep, n, 3, *search, env={"CLSWEEP_HOST": f"node{n}"}) for n in (1, 2, 3)]
    assert all(shares)
    assert configurations(row for share in shares for row in share) == configurations(clsweep.results())
    assert sum(row["is_baseline"] for share in shares for row in share) == 1


def test_an_adaptive_search_spends_all_its_evaluations_on_its_own_share(clsweep):
    write_suite(clsweep)
    words = ("--set=repeat=" + ",".join(map(str, range(1, 60))), "--evaluations=8")
    first, second = (configurations(shard(clsweep, n, 2, *words)) for n in (1, 2))
    assert len(first) >= 8
    assert len(second) >= 8
    assert not set(first) & set(second)


def test_winners_are_named_only_once_all_shards_are_measured_again_on_one_device(clsweep):
    write_suite(clsweep)
    shares = [shard(clsweep, n, 3, env={"CLSWEEP_HOST": f"node{n}"}) for n in (1, 2, 3)]
    assert "did not finish: 2/3." in gather(clsweep, 1, 3, code=1).stderr
    assert {row["host"] for row in clsweep.results()} == {"node1", "node3"}

    # Shard 2 claims another device, a thousand times as fast.
    for sql in ("UPDATE devices SET name = 'other'", "UPDATE trials SET median_ns = median_ns / 1000"):
        with sqlite3.connect(clsweep.folder / "shard-2.db") as connection:
            connection.execute(sql)
        connection.close()
    assert "different kinds of device" in gather(clsweep, 1, 2, 3).stderr
    finals = clsweep.results("label = 'final'")
    leaders = [row for share in shares for row in share if row["is_best"] or row["is_baseline"]]
    assert set(configurations(leaders)) <= set(configurations(finals))
    assert {row["host"] for row in finals} == {"testhost"}
    assert sum(row["is_best"] for row in finals) == sum(row["is_baseline"] for row in finals) == 1
    assert len(clsweep.results("label != 'final'")) == 12

    clsweep.write("scale.lua", SUITE.replace("2 * v.x[i]", "v.x[i] * 2"))
    assert "has changed since" in gather(clsweep, 1, 2, 3, code=2).stderr


def test_a_wrong_answer_in_a_shard_is_a_finding_of_the_gathered_run(clsweep):
    write_suite(clsweep)
    for number in (1, 2):
        shard(clsweep, number, 2, "--set=FACTOR=2,3", "--set=repeat=1,2", code=None)
    assert "failed in the shards" in gather(clsweep, 1, 2, code=1).stderr
    assert {json.loads(row["config"])["FACTOR"] for row in clsweep.results("is_best")} == {2}


def test_shards_of_different_runs_are_not_gathered(clsweep):
    write_suite(clsweep)
    shard(clsweep, 1, 2, "--set=repeat=1")
    shard(clsweep, 2, 2, "--set=repeat=2")
    assert "one split run at a time" in gather(clsweep, 1, 2, code=2).stderr


@pytest.mark.parametrize("text", ["0/3", "4/3", "1", "1/0", "/2", "1/2x", "-1/2", "1/99999999999999999999"])
def test_a_bad_shard_is_refused(clsweep, text):
    assert "--shard takes I/N" in clsweep("run", "stream", f"--shard={text}", code=2).stderr


@pytest.mark.parametrize("host", ["", "-v", "two words", "a;b", "$HOME"])
def test_a_host_that_is_not_plain_text_is_refused(clsweep, host):
    assert "--on takes" in clsweep("run", f"--on={host}", code=2, env={"PATH": ""}).stderr
