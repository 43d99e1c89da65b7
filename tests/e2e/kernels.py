"""Small suites around one kernel, for the tests of measuring."""

import json

# Each value of BUG is one way of going wrong.
SCALE = """\
__kernel void scale(__global float *y, __global float *x, float a, uint n) {
    size_t i = get_global_id(0);
    float result = a * x[i];
#if BUG == 1
    if (i == n - 1) result += 0.01f;
#elif BUG == 2
    if (i == n / 2 + 3) return;
#elif BUG == 3
    if (i == 0) y[n] = 1;
#elif BUG == 4
    if (i == 7) x[i] = 5;
#elif BUG == 5
    if (i == 0) y[(size_t)n << 32] = 1;
#elif BUG == 6
    while (*(volatile __global float *)x < 100) {}
#elif BUG == 7
    result = no_such_name;
#elif BUG == 8
    if (i == 9) result = NAN;
#elif BUG == 9
    if (i == 0) printf("chatter\\n");
#elif BUG == 10
    if (i == n / 2 + 3) result += 1;
#endif
    y[i] = result;
}
"""

FIELDS = {
    "source": '"scale.cl"',
    "sizes": "{ n = 1024 }",
    "tune": "{ BUG = 0 }",
    "global_size": "function(p) return p.n end",
    "local_size": "{ 64 }",
    "args": """function(p) return { output("y", "float", p.n), input("x", "float", p.n, random(-1, 1)),
        value("a", "float", 2), value("n", "uint", p.n) } end""",
    "expect": "{ y = function(i, v) return v.a * v.x[i] end }",
    "bytes": "function(p) return 8 * p.n end",
}


def many_factors(count):
    """Fields for that many configurations of one program."""
    return {
        "params": "{ factor = { " + ", ".join(map(str, range(1, count + 1))) + " } }",
        "args": FIELDS["args"].replace('"float", 2)', '"float", p.factor)'),
    }


def write_suite(clsweep, name="scale", before="", **fields):
    """A field given as None is left out."""
    clsweep.write("scale.cl", SCALE)
    lines = "".join(f"  {key} = {text},\n" for key, text in (FIELDS | fields).items() if text is not None)
    return clsweep.write("mine.lua", f'{before}benchmark "{name}" {{\n{lines}}}\n').name


def run(clsweep, *words, **options):
    """Returns the process and the latest run's rows, each with its configuration's values as further keys."""
    done = clsweep("run", "--effort", "quick", "--no-charts", *words, **options)
    if not clsweep.db.exists():
        return done, []
    rows = clsweep.results("run_id = (SELECT max(run_id) FROM results)")
    return done, [row | json.loads(row["config"]) for row in rows]


def run_scale(clsweep, *words, code=0, env=None, **fields):
    return run(clsweep, write_suite(clsweep, **fields), *words, code=code, env=env)


def run_code(clsweep, source, fields, *words, before="", code=0):
    """The kernel is named k, and the fields are Lua text."""
    clsweep.write("k.cl", source)
    clsweep.write("k.lua", f'{before}\nbenchmark "k" {{ source = "k.cl",\n{fields} }}\n')
    return run(clsweep, "k.lua", *words, code=code)


def statuses(rows, axis="BUG"):
    return {row[axis]: row["status"] for row in rows}
