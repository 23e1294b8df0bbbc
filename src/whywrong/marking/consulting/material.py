"""What a model is shown of a response: a JSON document, out of which no student's text can break."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

from whywrong.grading import without_marks
from whywrong.models.llm import Prompt, anonymiser
from whywrong.records import Marking, Response, Source, Status, Verdict


@dataclass(frozen=True, slots=True)
class Material:
    """One response, as a model may see it."""

    response: Response
    marking: Marking

    @property
    def lines(self) -> list[str]:
        """The steps, and then the answer if it was given apart, all anonymous. Quotes are checked against these."""
        texts = [step.text for step in self.marking.steps]
        answer = self.response.answer.strip()
        return list(map(anonymiser(self.response), [*texts, answer] if answer else texts))

    def step_at(self, line: int) -> int | None:
        return line if 1 <= line <= len(self.marking.steps) else None

    def prompt(self, task: str, asked: Mapping[str, object], *, with_facts: bool = True) -> Prompt:
        question, anonymous = self.response.question, anonymiser(self.response)
        # No marks are shown, so that changing what an item is worth changes no prompt, and costs no request.
        document = {
            "question": anonymous(without_marks(question.text)),
            "teachers_answer": anonymous(question.key),
            "teachers_solution": anonymous(without_marks(question.solution)),
            "student_lines": dict(enumerate(self.lines, 1)),
            "last_line_is_final_answer": bool(self.response.answer.strip()),
            **(self._facts() if with_facts else {}),
            **asked,
        }
        parts = ("material", "evidence", task) if with_facts else ("material", task)
        return Prompt(instructions(*parts), as_text(document), student=self.response.student or self.response.id)

    def _facts(self) -> dict[str, object]:
        """What exact checks established. An earlier reply from the model is no fact."""
        marking, anonymous = self.marking, anonymiser(self.response)
        facts: dict[str, object] = {
            "proved_lines": {
                number: anonymous(f"{step.status}. {step.reason or ''}".strip())
                for number, step in enumerate(marking.steps, 1)
                if step.status is not Status.UNCHECKED and step.source is Source.RULE
            }
        }
        sound_key = marking.source is Source.RULE and not marking.key_doubt
        if sound_key and marking.verdict in (Verdict.CORRECT, Verdict.INCORRECT):
            facts["proved_final_answer"] = anonymous(f"{marking.verdict}. {marking.reason or ''}".strip())
        return facts


def as_text(document: Mapping[str, object]) -> str:
    return json.dumps({name: value for name, value in document.items() if value}, ensure_ascii=False, indent=1)


@cache
def instructions(*names: str) -> str:
    return "\n".join((files(__package__) / "prompts" / f"{name}.md").read_text("utf-8") for name in names)
