"""python fuzz/run.py TARGET FOLDER [libFuzzer options]: fuzz `maths`, `steps` or `rubrics` with atheris.

The corpus grows in FOLDER/corpus. The shortest input for each distinct fault is kept in FOLDER, and the run goes on.
"""

import random
import re
import sys
import time
import traceback
from pathlib import Path

import atheris
from inputs import mutated, seeds

with atheris.instrument_imports(include=["whywrong"]):
    from oracles import TARGETS, surface_faults

    import whywrong.subjects.judging  # noqa: F401  It would otherwise be loaded on need, and not traced.

SLOW = 4
"""CPU seconds. Tracing makes a run two or three times slower."""


def mutate(data, most, seed):
    chance = random.Random(seed)
    if chance.random() < 0.1:
        return atheris.Mutate(data, most)
    return mutated(data.decode(errors="ignore"), chance).encode()[:most]


def keep(folder, fault, data):
    path = folder / re.sub(r"\W+", "-", fault)[:100]
    if not path.exists():
        print("FOUND", path)
    elif path.stat().st_size <= len(data):
        return
    path.write_bytes(data)


def main(name, folder, *options):
    target, folder = TARGETS[name], Path(folder)
    (folder / "corpus").mkdir(parents=True, exist_ok=True)
    for number, seed in enumerate(seeds(name)):
        (folder / "corpus" / f"seed-{number}").write_bytes(seed.encode())
    surface_faults()

    def test(data):
        started = time.process_time()
        try:
            target(data.decode(errors="ignore"))
        except Exception as error:
            place = traceback.extract_tb(error.__traceback__)[-1]
            keep(folder, f"{type(error).__name__} {Path(place.filename).stem} {place.lineno}", data)
        if (seconds := time.process_time() - started) > SLOW:
            keep(folder, f"slow {seconds:.0f} s {len(data)} bytes", data)

    defaults = ["-max_len=400", "-timeout=60", "-rss_limit_mb=1500", f"-artifact_prefix={folder}/"]
    atheris.Setup([sys.argv[0], str(folder / "corpus"), *defaults, *options], test, custom_mutator=mutate)
    atheris.Fuzz()


if __name__ == "__main__":
    main(*sys.argv[1:])
