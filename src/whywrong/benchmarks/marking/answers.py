"""Is an answer equal to its key?"""

from collections.abc import Iterator

from whywrong.benchmarks import Run
from whywrong.benchmarks.peers import math_verify
from whywrong.evaluation.metrics import Figure, share
from whywrong.maths import Equality, compare


def measure(run: Run) -> Iterator[Figure]:
    peer = math_verify()
    for name in ("peers", "pitfalls"):
        pairs = run.data.records(f"answers/{name}.jsonl")
        entrants = {"": [compare(pair["key"], pair["answer"]).verdict is Equality.EQUAL for pair in pairs]}
        for pair, accepted in zip(pairs, entrants[""], strict=True):
            if accepted != pair["equal"]:
                run.miss(f"{pair['key']} | {pair['answer']} | {compare(pair['key'], pair['answer']).reason}")
        if peer:
            entrants[" (Math-Verify)"] = [peer(pair["key"], pair["answer"]) for pair in pairs]
        for entrant, verdicts in entrants.items():
            results = [(accepted, pair["equal"]) for pair, accepted in zip(pairs, verdicts, strict=True)]
            yield from share(f"{name}: right{entrant}", (accepted == equal for accepted, equal in results))
            yield from share(
                f"{name}: wrong answers accepted{entrant}", (accepted for accepted, equal in results if not equal)
            )
