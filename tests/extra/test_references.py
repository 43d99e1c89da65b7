"""Checks the built-in reference kernels. At the tests' small sizes the host normally computes the expected
output. Here `expect` is removed, so each reference kernel must agree in every number with configurations that
the other tests show to be right."""

import pytest
from builtin import ROOT, complaints, copy_suite, facts_of, measure

CASES = [
    *(
        (path.stem.removesuffix("_reference"), None, ())
        for path in sorted((ROOT / "kernels").glob("*_reference.cl"))
    ),
    *(("image", name, ("via=image1",)) for name in ("random_1d", "linear_2d")),
    *(("image", name, ("via=image4",)) for name in ("interpolate_1d", "interpolate_2d", "nv12_to_rgb")),
    ("life", "image", ()),
    ("particles", None, ("layout=soa",)),
]


@pytest.mark.parametrize(("suite", "only", "sets"), CASES)
def test_a_reference_kernel_gives_the_whole_answer(clsweep, suite, only, sets):
    overrides = facts_of(suite) | {"fault": [], "by_reference": True}
    overrides["device"] = overrides.get("device", {}) | {"class": "cpu"}
    overrides |= {"only": only} if only else {}
    overrides |= {"no_baseline": True} if only or sets else {}
    words = [word for text in sets for word in ("--set", text)]
    path = copy_suite(clsweep.folder, suite, overrides)
    _, rows = measure(clsweep, path, *words, "--strategy=random", "--evaluations=1", code=None)
    assert complaints(rows) == []
    assert any(row["checked"] == "reference" for row in rows)
