"""Made-up histories, brought in through `clsweep import`."""

import csv
import json
import random
from datetime import date, timedelta

DEFAULTS = {
    "label": "nightly",
    "device": "Alpha",
    "driver": "1.0",
    "suite": "s",
    "size": "{}",
    "config": "{}",
    "status": "ok",
    "source_hash": "",
    "selection": "",
    "ci_low_ns": "",
    "ci_high_ns": "",
}


class History:
    """Night n, counted from 1, becomes run n. `slow` maps a benchmark, or "*", to a factor on its time."""

    def __init__(self, clsweep, benchmarks=8, noise=0.01):
        self.clsweep, self.noise = clsweep, noise
        self.names = [f"b{i}" for i in range(benchmarks)]
        self.rng = random.Random(7)
        self.night, self.rows = 0, []

    def row(self, benchmark, factor=1.0, **columns):
        start = f"{date(2024, 1, 1) + timedelta(days=self.night)}T02:00:00Z"
        row = DEFAULTS | {"started_at": start, "benchmark": benchmark} | columns
        time_ns = 1e6 * factor * self.rng.lognormvariate(0, self.noise)
        self.rows.append({"median_ns": time_ns if row["status"] == "ok" else ""} | row)

    def nights(self, count=1, slow=None, without=(), devices=("Alpha",), **columns):
        slow = slow or {}
        for _ in range(count):
            self.night += 1
            for device in devices:
                for name in self.names:
                    if name not in without:
                        self.row(name, slow.get(name, 1) * slow.get("*", 1), device=device, **columns)
        return self

    def store(self):
        if self.rows:
            path = self.clsweep.folder / "history.csv"
            with path.open("w", newline="") as out:
                writer = csv.DictWriter(out, ["started_at", "benchmark", "median_ns", *DEFAULTS])
                writer.writeheader()
                writer.writerows(self.rows)
            self.clsweep("import", path)
            self.rows = []
        return self

    def check(self, *words, code):
        """Returns the findings, without the suspects that noise alone produces."""
        self.store()
        findings = json.loads(self.clsweep("check", "--json", *words, code=code).stdout)["findings"]
        return [f for f in findings if f["kind"] != "suspect" or f["ratio"] > 1.07]


def gist(findings):
    """Returns each finding's kind, benchmark and first run."""
    return [(f["kind"], f["benchmark"], f["since_run"]) for f in findings]
