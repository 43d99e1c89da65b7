"""What clsweep aims for beside its peers, and the two tables that say how a trial went."""

from typing import Any, NamedTuple


class Target(NamedTuple):
    work: str
    factor: float  # how many times better clsweep is to be: faster in a rate, shorter in a time
    against: (
        str | float
    )  # a fixed figure, or the best of "WORK:TOOL|...": no WORK is this one, no TOOL is any


ANY_CLBLAST = ":CLBlast|:CLBlast tuned"  # tuning that made it slower is not held against it
ANY_READ = "read:|dot:|sum:"
ANY_STREAM = "copy:|scale:|add:|triad:"
WINNERS = [Target("reference winner", 1, ":Kernel Tuner"), Target("512-program winner", 1, ":Kernel Tuner")]
TARGETS = {
    "cpu": [
        Target("fp32", 2, ":clpeak"),
        Target("triad", 1, ":BabelStream"),
        Target("dot", 10, ":BabelStream"),
        Target("whole run (s)", 1, 60),
        Target("sgemm", 5, ":CLBlast"),
        Target("sgemm", 2, ANY_CLBLAST),
        Target("sgemm", 0.7, "fp32:"),
        Target("gemv", 2, ANY_CLBLAST),
        Target("transpose", 2, ANY_CLBLAST),
        Target("sum", 10, ANY_CLBLAST),
        Target("scan", 0.6, "copy:"),
        Target("reference sweep (s)", 4, ":Kernel Tuner checked"),
        Target("reference sweep (s)", 2, ":Kernel Tuner"),
        Target("512-program sweep (s)", 2, ":Kernel Tuner"),
        *WINNERS,
    ],
    "gpu": [
        Target("fp32", 1, ":clpeak"),
        Target("fp32", 0.98, "limit:GFLOP/s"),
        Target("triad", 1.2, ":BabelStream"),
        Target("triad", 0.9, "limit:GB/s"),
        Target("dot", 0.95, ANY_READ),
        Target("tensor_fp16", 1, 640_000),
        Target("whole run (s)", 2, ":clpeak"),
        Target("five runs (%)", 1, 1),
        Target("sgemm", 2, ":CLBlast"),
        Target("sgemm", 1, ANY_CLBLAST),
        Target("sgemm", 0.9, ":PyTorch"),
        Target("gemv", 0.85, ANY_STREAM),
        Target("transpose", 0.85, ANY_STREAM),
        Target("sum", 0.95, ANY_READ),
        Target("scan", 1, ":PyTorch"),
        Target("reference sweep (s)", 20, ":Kernel Tuner checked"),
        Target("reference sweep (s)", 2, ":Kernel Tuner"),
        Target("512-program sweep (s)", 6, ":Kernel Tuner"),
        *WINNERS,
    ],
}
Figures = dict[str, dict[str, float | None]]


def number(figure: float | None) -> str:
    return "" if figure is None else f"{figure:,.0f}" if figure >= 1000 else f"{figure:.4g}"


def markdown(rows: list[list[str]]) -> str:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    rows = [rows[0], ["-" * width for width in widths], *rows[1:]]
    return "\n".join("| " + " | ".join(map(str.ljust, row, widths)) + " |" for row in rows)


def opponent(figures: Figures, target: Target) -> tuple[float | None, str]:
    if not isinstance(target.against, str):
        return target.against, "a fixed figure"
    found = []
    for work, tool in (choice.split(":") for choice in target.against.split("|")):
        for name, figure in figures.get(work or target.work, {}).items():
            if figure is not None and tool in ("", name):
                found.append((figure, f"{name} {work}".strip()))
    return max(found) if found else (None, target.against.replace(":", " ").replace("|", ",").strip())


def judge(saved: dict[str, Any], target: Target) -> list[str]:
    ours = saved["figures"].get(target.work, {}).get("clsweep")
    theirs, name = opponent(saved["figures"], target)
    row = [target.work, number(ours), name, number(theirs), f"{target.factor:g}x"]
    if ours is None or theirs is None:
        return [*row, "", "not measured"]
    less_is_better = target.work.endswith(("(s)", "(%)"))
    ratio = theirs / max(ours, 1e-9) if less_is_better else ours / theirs
    verdict = "tie" if saved["ties"].get(target.work) else "met" if ratio >= target.factor else "MISSED"
    return [*row, f"{ratio:.3f}x", verdict]


def report(saved: dict[str, Any], kind: str) -> str:
    figures: Figures = {work: row for work, row in saved["figures"].items() if work != "limit"}
    tools = list(dict.fromkeys(["clsweep", *(tool for row in figures.values() for tool in row)]))
    measured = [
        [work, str(saved["sizes"].get(work) or ""), *(number(row.get(tool)) for tool in tools)]
        for work, row in figures.items()
        if any(figure is not None for figure in row.values())
    ]
    heads = ["work", "clsweep", "against", "figure", "target", "ratio", "verdict"]
    parts = [
        f"{saved['about']}. Rates are in GB/s, or 10^9 operations a second.",
        markdown([["work", "n", *tools], *measured]),
        markdown([heads, *(judge(saved, target) for target in TARGETS[kind])]),
        "\n".join(f"- {note}" for note in saved["notes"].values()),
    ]
    return "\n\n".join(parts).rstrip() + "\n"
