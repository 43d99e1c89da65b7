#!/usr/bin/env python3
"""Makes a database of invented results, to try figures and tables on. Nothing in it was measured."""

import argparse
import itertools
import json
import math
import random
import sqlite3
import uuid
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from pathlib import Path

SCHEMA = Path(__file__).resolve().parents[1] / "harness/store/schema"
APPLICATION_ID = 0x636C7377
TIME, BYTES, FLOPS, ITEMS, LATENCY = range(5)
Values = dict[str, int]


@dataclass
class Device:
    name: str
    kind: str
    gb_per_s: float
    gflop_per_s: float
    scale: int  # its automatic sizes are 2**scale times the smallest device's


@dataclass
class Benchmark:
    suite: str
    name: str
    headline: int
    bytes_each: float
    flops_each: float
    powers: tuple[int, ...] = (22,)  # of n; the last is featured
    axes: dict[str, tuple[int, ...]] = field(default_factory=lambda: {"VEC": (1, 4, 16)})
    local_sizes: tuple[str, ...] = ("auto", "64", "256")
    roof: str = "peak/fp32"


def devices(count: int) -> list[Device]:
    first = [
        Device("pthread-znver3-AMD Fake CPU 7700 8-Core Processor", "cpu", 42, 410, 2),
        Device("NVIDIA Fake GPU 200", "gpu", 4300, 61000, 6),
        Device("Fake Board T6", "gpu", 4.1, 33, 0),
    ]
    others = [
        Device(f"Fake Device {i + 1}", "gpu", 9 * 1.7**i / 4, 60 * 1.9**i / 6, i % 4 * 2)
        for i in range(3, count)
    ]
    return (first + others)[:count]


def benchmarks(count: int) -> list[Benchmark]:
    curve = tuple(range(10, 23, 2))
    unrolls = {"UNROLL": (1, 2, 4, 8), "VEC": (1, 4)}
    pixels = {"PIXELS": (1, 2, 4, 8, 16, 32, 64), "STRIDED": (0, 1), "UNROLLED": (0, 1)}
    first = [
        Benchmark("stream", "copy", BYTES, 8, 0, curve, unrolls, ("auto", "32", "64", "256", "1024")),
        Benchmark("stream", "triad", BYTES, 12, 2, curve, unrolls),
        Benchmark("peak", "fp32", FLOPS, 0, 4096),
        Benchmark("peak", "fp64", FLOPS, 0, 4096, roof="peak/fp64"),
        Benchmark(
            "unroll", "filter", ITEMS, 8, 18, axes=pixels, local_sizes=("auto", "8x8", "16x16", "64x4")
        ),
        Benchmark("linalg", "sgemm", FLOPS, 12, 1400),
        Benchmark("memory", "latency", LATENCY, 64, 0, curve),
        Benchmark("memory", "launch", TIME, 4, 0, (0,)),
    ]
    others = [
        Benchmark(f"suite{i // 5}", f"kernel{i}", (BYTES, FLOPS)[i % 2], 8, 1.12**i) for i in range(8, count)
    ]
    return (first + others)[:count]


def configurations(benchmark: Benchmark) -> Iterator[tuple[Values, str]]:
    for values in itertools.product(*benchmark.axes.values()):
        for local_size in benchmark.local_sizes:
            yield dict(zip(benchmark.axes, values, strict=True)), local_size


def time_ns(device: Device, benchmark: Benchmark, n: int, config: Values, local_size: str) -> float:
    cached = 1 + 3 / (1 + (n * benchmark.bytes_each / 2 ** (19 + device.scale)) ** 2)
    flop_rate = device.gflop_per_s / (2 if benchmark.roof == "peak/fp64" else 1)
    least_ns = max(n * benchmark.bytes_each / device.gb_per_s / cached, n * benchmark.flops_each / flop_rate)
    width = math.prod(int(side) for side in local_size.split("x")) if local_size != "auto" else 100
    loss = 0.03 * math.log2(width / 2 ** (5 + device.scale / 2)) ** 2
    loss += sum(0.05 * (math.log2(value + 1) - 3 + device.scale / 3) ** 2 for value in config.values())
    handicap = 1 if benchmark.suite in ("stream", "peak") else 1.3 + len(benchmark.name) % 3
    return 3000 + least_ns * (1 + loss) * handicap


def status_of(device: Device, benchmark: Benchmark, config: Values, local_size: str) -> str:
    if device.scale == 0 and (benchmark.name == "fp64" or local_size == "1024"):
        return "skipped"
    return "wrong" if config.get("UNROLL") == 8 and local_size == "32" else "ok"


class Writer:
    def __init__(self, db: sqlite3.Connection) -> None:
        self.db = db
        self.rng = random.Random(1)
        self.workloads: dict[tuple[str, str, int], int] = {}
        self.results = 0

    def insert(self, table: str, **columns: object) -> int:
        sql = f"INSERT INTO {table} ({', '.join(columns)}) VALUES ({', '.join('?' * len(columns))})"
        return self.db.execute(sql, list(columns.values())).lastrowid or 0

    def add_trials(
        self, problem: int, device: Device, benchmark: Benchmark, n: int, only_winner: bool
    ) -> None:
        night = self.rng.gauss(1, 0.01)
        trials = [
            (time_ns(device, benchmark, n, *config) * night, status_of(device, benchmark, *config), *config)
            for config in itertools.islice(configurations(benchmark), 1 if only_winner else None)
        ]
        best = min((trial for trial in trials if trial[1] == "ok"), key=lambda trial: trial[0], default=None)
        for trial in trials:
            median_ns, status, config, local_size = trial
            times = {"median_ns": median_ns, "ci_low_ns": median_ns * 0.985, "ci_high_ns": median_ns * 1.02}
            row = self.insert(
                "trials",
                problem=problem,
                config=json.dumps(config, separators=(",", ":")),
                local_size=local_size,
                status=status,
                message=None if status == "ok" else f"invented: {status}",
                samples=25,
                is_best=trial is best,
                is_baseline=trial is trials[0],
                is_tie=0,
                **(times if status == "ok" else {}),
            )
            if trial is best and not only_winner:
                samples = [round(median_ns * (0.98 + self.rng.expovariate(35))) for _ in range(25)]
                self.insert(
                    "samples", trial=row, worker=1, phase="confirm", batch=1, times_ns=json.dumps(samples)
                )
        self.results += len(trials)

    def add_problems(self, device_row: int, device: Device, benchmark: Benchmark, only_winners: bool) -> None:
        for power in benchmark.powers:
            n = 2 ** (power + (device.scale if power and benchmark.suite != "unroll" else 0))
            key = (benchmark.suite, benchmark.name, n)
            if key not in self.workloads:
                self.workloads[key] = self.insert(
                    "workloads", suite=key[0], benchmark=key[1], size=f'{{"n":{n}}}'
                )
            is_featured = power == benchmark.powers[-1]
            problem = self.insert(
                "problems",
                device=device_row,
                workload=self.workloads[key],
                bytes=n * benchmark.bytes_each or None,
                flops=n * benchmark.flops_each or None,
                items=n,
                item="pixel" if benchmark.headline == ITEMS else "load",
                headline=benchmark.headline,
                roof=benchmark.roof,
                footprint_bytes=n * benchmark.bytes_each,
                cache="exceeds" if is_featured else "fits",
                clock="event",
                strategy="exhaustive",
                is_featured=is_featured,
                is_finished=1,
            )
            self.add_trials(problem, device, benchmark, n, only_winners)

    def add_run(
        self, nights_ago: int, fleet: list[Device], jobs: list[Benchmark], only_winners: bool
    ) -> None:
        run = self.insert(
            "runs",
            uuid=str(uuid.UUID(int=self.rng.getrandbits(128), version=4)),
            state="complete",
            label="invented",
            started_at=f"{datetime(2026, 6, 1, 2) - timedelta(days=nights_ago):%Y-%m-%dT%H:%M:%S}.000Z",
            host="nowhere",
            origin="measured",
            clsweep_version="0.0.0",
            selection='{"effort":"normal"}',
        )
        for index, device in enumerate(fleet):
            facts = {"compute_units": 4 << device.scale, "memory_bytes": 1 << (30 + device.scale)}
            device_row = self.insert(
                "devices",
                run=run,
                device_id=f"fake-{index}",
                hardware_id=f"fake-{index}",
                platform="Fake Platform",
                name=device.name,
                driver="1.0",
                type=device.kind,
                facts=json.dumps(facts),
            )
            self.insert(
                "answers",
                device=device_row,
                suite="stream",
                answer=f"memory gives {device.gb_per_s:.3g} GB/s",
            )
            for job in jobs[: len(jobs) - (index == 3)]:  # the fourth device lacks a benchmark
                self.add_problems(device_row, device, job, only_winners)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("--devices", type=int, default=3)
    parser.add_argument("--benchmarks", type=int, default=8)
    parser.add_argument("--runs", type=int, default=1, help="one a night")
    parser.add_argument("--results", type=int, default=0, help="add nights until there are so many")
    parser.add_argument(
        "--only-winners", action="store_true", help="one result a problem, but in the latest run"
    )
    options = parser.parse_args()
    if options.file.exists():
        parser.error(f"{options.file} exists")
    options.file.parent.mkdir(parents=True, exist_ok=True)
    with closing(sqlite3.connect(options.file)) as db, db:
        for part in sorted(SCHEMA.glob("format-*/*.sql")):
            db.executescript(part.read_text())
        version = len(list(SCHEMA.glob("format-*")))
        db.executescript(f"PRAGMA application_id = {APPLICATION_ID}; PRAGMA user_version = {version}")
        writer = Writer(db)
        for night in itertools.count():
            if night >= options.runs and writer.results >= options.results:
                break
            only_winners = options.only_winners and night > 0
            writer.add_run(night, devices(options.devices), benchmarks(options.benchmarks), only_winners)


if __name__ == "__main__":
    main()
