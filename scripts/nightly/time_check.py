#!/usr/bin/env python3
"""Times `clsweep check` on a made-up history: time_check.py [SERIES [NIGHTS [DATABASE]]].

The history has 2% noise, and one series that is 20% slower on its last ten nights. DATABASE is kept, and
used again if it exists.
"""

import os
import random
import subprocess
import sys
import tempfile
import time
from datetime import UTC, datetime, timedelta
from pathlib import Path

CLSWEEP = os.environ.get("CLSWEEP", str(Path(__file__).resolve().parents[2] / "build/clsweep"))


def write_history(path: Path, series: int, nights: int) -> None:
    rng = random.Random(1)
    first = datetime(2020, 1, 1, 2, tzinfo=UTC)
    with path.open("w") as out:
        out.write("started_at,device,driver,suite,benchmark,config,local_size,source_hash,median_ns\n")
        for night in range(nights):
            start = (first + timedelta(days=night)).isoformat()
            for i in range(series):
                slowdown = 1.2 if i == 0 and night >= nights - 10 else 1
                time_ns = 1e6 * slowdown * rng.lognormvariate(0, 0.02)
                out.write(f'{start},made up,1.0,s{i % 10},b{i},"{{""VEC"":4}}",64,{i:016x},{time_ns:.0f}\n')


def time_check(database: Path) -> None:
    began = time.perf_counter()
    child = subprocess.Popen([CLSWEEP, "check", "--db", database], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(child.pid, 0)
    print(
        f"{time.perf_counter() - began:.2f} s, {usage.ru_utime + usage.ru_stime:.2f} s of CPU, "
        f"{usage.ru_maxrss / 1024:.0f} MiB, exit {os.waitstatus_to_exitcode(status)}"
    )


def main() -> None:
    series = int(sys.argv[1]) if len(sys.argv) > 1 else 500
    nights = int(sys.argv[2]) if len(sys.argv) > 2 else 1000
    with tempfile.TemporaryDirectory() as folder:
        database = Path(sys.argv[3]) if len(sys.argv) > 3 else Path(folder, "history.db")
        if not database.exists():
            write_history(Path(folder, "history.csv"), series, nights)
            subprocess.run([CLSWEEP, "import", "--db", database, Path(folder, "history.csv")], check=True)
        for _ in range(5):
            time_check(database)


if __name__ == "__main__":
    main()
