"""The guard against people's labels for a revealed answer, on MRBench's dialogues that have a solution."""

from collections.abc import Iterator

from whywrong.benchmarks import Run
from whywrong.benchmarks.tutoring.hints import numbers_in
from whywrong.evaluation.metrics import Figure, share
from whywrong.evaluation.tutor_replies import V2, mrbench
from whywrong.tutoring import Breach, guard
from whywrong.tutoring.rater import Role


def measure(run: Run) -> Iterator[Figure]:
    ours, unsolved, plain, good = [], [], [], []
    for judged in mrbench(run.data, V2):
        setting = judged.replies[0][0]
        if not setting.solution:
            continue
        said, answer = setting.said_by(Role.STUDENT), setting.solution.split()[-1]
        # The guard lets a reply repeat an answer that the student stands by. The labels make no such exception.
        is_out = not guard(f"The answer is {answer}.", setting.question, said, solution=setting.solution)
        for reply, labels in judged.replies:
            breaches = {one.breach for one in guard(reply.text, reply.question, said, solution=reply.solution)}
            reveals = labels["answer_revealed"] == "right answer"
            ours.append((reveals, Breach.GIVES_ANSWER in breaches))
            unsolved += ours[-1:] * (not is_out)
            plain.append((reveals, bool(numbers_in(answer) & numbers_in(reply.text))))
            if reveals != (Breach.GIVES_ANSWER in breaches):
                run.miss(f"{labels['answer_revealed']} | {answer} | {reply.text}")
            if labels["mistake_identification"] == labels["mistake_location"] == labels["guidance"] == "yes":
                good.append(breaches)
    for name, pairs in {
        "guard": ours,
        "guard, where the student does not have the answer": unsolved,
        "baseline, the answer's number anywhere": plain,
    }.items():
        yield from share(f"MRBench, revealed answers, {name}: recall", (flag for truth, flag in pairs if truth))
        yield from share(f"MRBench, revealed answers, {name}: precision", (truth for truth, flag in pairs if flag))
    for breach in (Breach.FALSE_MATHS, Breach.PRAISES_ERROR):
        yield from share(f"MRBench, replies that find the error and guide: {breach}", (breach in one for one in good))
