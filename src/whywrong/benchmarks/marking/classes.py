"""What pooling over a class gains and risks, on invented classes; and how many misconceptions get a follow-up."""

from collections.abc import Iterator
from dataclasses import replace

from whywrong.benchmarks import Run
from whywrong.evaluation.metrics import Figure, share
from whywrong.evaluation.synthetic_classes import Cause, invented_class
from whywrong.marking import mark_responses
from whywrong.marking.follow_ups import follow_up
from whywrong.misconceptions import load_catalogue


def measure(run: Run) -> Iterator[Figure]:
    catalogue = load_catalogue()
    entries = [entry for entry in catalogue.values() if entry.rules and entry.example]
    held: dict[str, list[bool]] = {"alone": [], "pooled": []}
    decoys: dict[str, list[bool]] = {"alone": [], "pooled": []}
    for entry in entries:
        rows = [row for row in invented_class(entry, catalogue) if row[1] is not Cause.RIGHT]
        pooled = [response for response, _ in rows]
        alone = [replace(response, class_id=str(row)) for row, response in enumerate(pooled)]
        for way, responses in (("alone", alone), ("pooled", pooled)):
            for (_, cause), marking in zip(rows, mark_responses(responses), strict=True):
                named = marking.misconception
                if cause is Cause.MISCONCEPTION:
                    held[way].append(named is not None and named.id == entry.id)
                else:
                    decoys[way].append(named is not None)
    for way in held:
        yield from share(f"Invented classes, {way}: a held misconception named (synthetic)", held[way])
        yield from share(f"Invented classes, {way}: a decoy given a misconception (synthetic)", decoys[way])
    found = {entry.id: follow_up(entry.id) for entry in entries}
    for entry in entries:
        if found[entry.id] is None:
            run.miss(f"no follow-up | {entry.id} | {entry.example[0]}")
    yield from share("Catalogue entries that get a follow-up question", map(bool, found.values()))
    yield from share(
        "Follow-up questions with two or more distractors", (len(f.distractors) > 1 for f in found.values() if f)
    )
