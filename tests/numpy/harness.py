"""Holds the program's ops against NumPy, through `run --save`, and with --export through `check`.

Each file beside this one defines some ops in NumPy and lists their problems:

    @op("sub", "9001", "5x37x83:37x1 f32")
    def sub(x, y):
        return x - y

A problem is "SHAPES [DTYPES [KEY=VALUE...]]", of f16 unless it says otherwise. The function gets the
inputs in their order, floats as f64, and each attribute as a keyword. It returns the main output, or
a dict of all outputs in which the main one is "out".

Usage: FILE.py PROGRAM [--export] [--device NAME] [OP...]
"""
import argparse
import dataclasses
import json
import pathlib
import subprocess
import sys
import tempfile
from typing import Callable

import numpy as np

SMALL_BUDGET = "8KiB"
RELATIVE_ERROR = {"f16": 2e-3, "bf16": 1.6e-2, "f32": 1e-4}


@dataclasses.dataclass
class Op:
    name: str
    problems: tuple
    definition: Callable
    budget: str


OPS = []


def op(name, *problems, budget=SMALL_BUDGET):
    def register(definition):
        OPS.append(Op(name, problems, definition, budget))
        return definition

    return register


def call(program, *arguments):
    done = subprocess.run([program, *map(str, arguments)], capture_output=True, text=True, check=False)
    if done.returncode != 0:
        raise AssertionError(f"{' '.join(map(str, arguments))}\n{done.stderr}")
    return done.stdout


def literal(text):
    """A number, a tuple of whole numbers as in 0:2, or else the text."""
    for convert in (int, float, lambda joined: tuple(map(int, joined.split(":")))):
        try:
            return convert(text)
        except ValueError:
            pass
    return text


class Problem:
    def __init__(self, name, text, device):
        shape, dtype, *self.settings = (text if " " in text else text + " f16").split()
        self.flags = [name, "--shape", shape, "--dtype", dtype, "--device", device]
        for setting in self.settings:
            self.flags += ["--attr", setting]
        self.keywords = {key: literal(value) for key, value in (one.split("=", 1) for one in self.settings)}

    def run(self, program, folder, *more):
        """Returns the inputs and the outputs, as `run` describes them, each with its array."""
        entry = json.loads(call(program, "run", *self.flags, *more, "--save", folder, "--force", "--format", "json"))
        assert entry["verified"] == "full" and not entry["faults"], entry
        for one in entry["arrays"]:
            one["array"] = np.load(folder / one["file"])
        return [[one for one in entry["arrays"] if one["role"] == role] for role in ("input", "output")]


def compare(output, expected):
    got = output["array"]
    expected = np.asarray(expected)
    assert got.size == expected.size and got.squeeze().shape == expected.squeeze().shape, (got.shape, expected.shape)
    expected = expected.reshape(got.shape)
    if output["dtype"] not in RELATIVE_ERROR:
        return np.testing.assert_array_equal(got, expected.astype(got.dtype), output["name"])
    expected = expected.astype(got.dtype).astype(np.float64)
    finite = np.abs(expected[np.isfinite(expected)])
    typical = np.median(finite) if finite.size else 0
    error = RELATIVE_ERROR[output["dtype"]]
    return np.testing.assert_allclose(got, expected, error, error * typical + 1e-7, err_msg=output["name"])


def check_values(program, device, one, folder):
    for problem in (Problem(one.name, text, device) for text in one.problems):
        for more in ([], ["--stack-budget", one.budget]):
            inputs, outputs = problem.run(program, folder, *more)
            arrays = [i["array"].astype(np.float64) if i["dtype"] in RELATIVE_ERROR else i["array"] for i in inputs]
            expected = one.definition(*arrays, **problem.keywords)
            for output in outputs:
                key = output["file"].removesuffix(".npy")
                compare(output, (expected if isinstance(expected, dict) else {"out": expected})[key])


def by_argument(arrays):
    """The members of a list are named LIST_0, LIST_1 and so on."""
    names = {one["name"] for one in arrays}
    arguments = {}
    for one in arrays:
        stem, _, index = one["name"].rpartition("_")
        arguments.setdefault(stem if index.isdigit() and stem + "_0" in names else one["name"], []).append(one)
    return arguments


def check_export(program, device, one, folder):
    """The first problem is tuned and exported. The project must serve it as tuned, and the second."""
    problems = [Problem(one.name, text, device) for text in one.problems[:2]]
    call(program, "tune", *problems[0].flags, "--out", folder / "tuned")
    call(program, "export", folder / "tuned", "--as", "project", "--out", folder / "project")
    best = json.loads((folder / "tuned/report.json").read_text())["results"][0]["best"]
    project = folder / "project" / one.name
    for problem in problems:
        inputs, outputs = problem.run(program, folder)
        flags = [word for setting in problem.settings if not setting.startswith("expr=")
                 for word in ("--attr", setting.replace(":", ","))]
        for name, members in by_argument(inputs).items():
            shapes = ":".join(str(i["shape"] or 1) for i in members)
            flags += ["--shape", f"{name}={shapes}", "--dtype", f"{name}={members[0]['dtype']}"]
        for name, members in by_argument(outputs).items():
            if name != members[0]["name"]:
                flags += ["--shape", f"{name}=" + ":".join(str(o["shape"] or 1) for o in members)]
        for i in inputs:
            flags += ["--input", f"{i['name']}={folder / i['file']}"]
        for output in outputs:
            flags += ["--expect", f"{output['name']}={folder / output['file']}"]
        entry = json.loads(call(program, "check", project, *flags, "--device", device, "--format", "json"))
        assert entry["verified"] == "full" and not entry["faults"], entry
        if problem is problems[0]:
            for key in ("block_dim", "tiling_key", "cycles"):
                assert entry[key] == best[key], (key, entry[key], best[key])


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("program")
    parser.add_argument("names", nargs="*", metavar="op")
    parser.add_argument("--export", action="store_true")
    parser.add_argument("--device", default="ascend910b1")
    asked = parser.parse_intermixed_args()
    check = check_export if asked.export else check_values
    ops = [one for one in OPS if not asked.names or one.name in asked.names]
    assert ops, "no op has such a name"
    failures = 0
    for one in ops:
        with tempfile.TemporaryDirectory() as folder, np.errstate(all="ignore"):
            try:
                check(asked.program, asked.device, one, pathlib.Path(folder))
            except AssertionError as failure:
                failures += 1
                print(f"{one.name}: {failure}")
    print(f"{len(ops) - failures} of {len(ops)} agree")
    sys.exit(failures != 0)
