"""Kernel Tuner's strategies, with their default options, in its simulation mode."""

import contextlib
import copy
import io
import json
import math
import random
import statistics
import sys
import tempfile
import warnings
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import kernel_tuner
import numpy
from kernel_tuner import interface, util
from spaces import Config, Space

# All that need no optional package. The likely leaders come first, since they cut the others short.
STRATEGIES = [
    "dual_annealing",
    "genetic_algorithm",
    "hybrid_vndx",
    "adaptive_tabu_greywolf",
    "pso",
    "diff_evo",
    "greedy_ils",
    "greedy_mls",
    "ordered_greedy_mls",
    "mls",
    "simulated_annealing",
    "firefly_algorithm",
    "basinhopping",
    "minimize",
    "random_sample",
    "bayes_opt",
]
MOST_REPEATS = 20_000  # in a row, after which a strategy counts as stuck


class Over(BaseException):
    """Ends one replay. It is no Exception, so that no strategy catches it."""


@dataclass(eq=False)
class Race:
    """Passed to tune_kernel as a strategy, so that one search space serves all strategies and seeds."""

    space: Space
    goal: float
    seeds: int
    budget: int

    def tune(self, searchspace: Any, runner: Any, options: Any) -> list[Any]:
        self.medians: dict[str, float] = {}
        self.untouched = copy.deepcopy(
            {key: value for key, value in vars(searchspace).items() if "neighbor" in key}
        )
        for name in STRATEGIES:
            leader = min(self.medians.values(), default=math.inf)
            try:
                self.medians[name] = self.median(name, leader, searchspace, runner, options)
            except Exception as error:
                print(f"{self.space.name}: Kernel Tuner's {name} failed: {error!r}", file=sys.stderr)
        return []

    def median(self, name: str, leader: float, *tuner: Any) -> float:
        """Exact where it is at most the leader's, else infinite or at least too large."""
        counts: list[float] = []
        for seed in range(1, self.seeds + 1):
            counts.append(self.replay(name, seed, min(2 * leader, self.budget), *tuner))
            if sum(count > leader or count == math.inf for count in counts) > self.seeds // 2:
                return math.inf
        return statistics.median(counts)

    def replay(self, name: str, seed: int, most: float, searchspace: Any, runner: Any, options: Any) -> float:
        """The distinct allowed configurations that it takes to reach the goal."""
        seen: set[Config] = set()
        reached, repeats = math.inf, 0

        def run(configs: Any, tuning_options: Any) -> Any:
            nonlocal reached, repeats
            repeats += 1
            for config in map(tuple, configs):
                if config in self.space.times and config not in seen:
                    seen.add(config)
                    repeats = 0
                    if self.space.times[config] <= self.goal:
                        reached = len(seen)
                    if reached < math.inf or len(seen) >= most:
                        raise Over
            if repeats > MOST_REPEATS:
                raise Over
            return type(runner).run(runner, configs, tuning_options)

        random.seed(seed)
        numpy.random.seed(seed)
        vars(searchspace).update(copy.deepcopy(self.untouched))  # strategies use up its lists of neighbours
        runner.run = run
        runner.visited_results = set()
        fresh = interface.Options(options, budget=util.TuningBudget(None, options["budget"].max_fevals))
        fresh.__dict__.update(options.__dict__)
        fresh.strategy_options = interface.Options(options.strategy_options)  # strategies write to them
        with contextlib.suppress(Over, util.StopCriterionReached):
            interface.strategy_map[name].tune(searchspace, runner, fresh)
        return reached


def cache_of(space: Space, axes: dict[str, Any]) -> str:
    rows = {}
    for config, time in space.times.items():
        row = dict(zip(axes, config, strict=True), compile_time=0, verification_time=0, benchmark_time=0)
        rows[",".join(map(str, config))] = row | {"time": "RuntimeFailedConfig" if math.isnan(time) else time}
    head = {"device_name": "replay", "kernel_name": "replay", "problem_size": 1, "objective": "time"}
    return json.dumps(head | {"tune_params_keys": list(axes), "tune_params": axes, "cache": rows})


def best_strategy(space: Space, goal: float, seeds: int, budget: int) -> tuple[str, float]:
    """The strategy with the lowest median on this space, and that median."""
    axes = {f"axis{i}": values for i, values in enumerate(space.axes)}
    race = Race(space, goal, seeds, budget)
    with tempfile.TemporaryDirectory() as folder, contextlib.redirect_stdout(io.StringIO()):
        warnings.simplefilter("ignore")
        cache = Path(folder, "cache.json")
        cache.write_text(cache_of(space, axes))
        kernel_tuner.tune_kernel(
            "replay",
            "__kernel void replay() {}",
            1,
            [],
            axes,
            restrictions=lambda **values: tuple(values[name] for name in axes) in space.times,
            lang="OpenCL",
            quiet=True,
            cache=str(cache),
            simulation_mode=True,
            strategy=race,
            strategy_options={
                "max_fevals": budget,
                "searchspace_construction_options": {"framework": "bruteforce"},
            },
        )
    return min(race.medians.items(), key=lambda entry: entry[1])
