"""The HTTP API for platforms. It marks as `whywrong mark` does, and stores nothing."""

from collections.abc import Sequence
from functools import partial
from typing import Annotated, Self

from fastapi import Query, Response
from fastapi.concurrency import run_in_threadpool
from pydantic import BaseModel, ConfigDict, Field, StringConstraints, model_validator

from whywrong.app.bodies import Text, api_router, text
from whywrong.app.consent import offered_model
from whywrong.app.desk import AtDesk, Desk
from whywrong.app.store.questions import typed_rubrics
from whywrong.grading.entries import MAX_BYTES
from whywrong.marking import mark_responses
from whywrong.maths import Comparison, compare
from whywrong.records import Marking
from whywrong.records import Response as Work
from whywrong.reports import json_line
from whywrong.tables.mapping import response_from

MOST_IN_A_BATCH = 5_000
_QUICK = 500
"""Characters. So little is marked on the event loop, since the passage to a thread would add a sixth to its time."""


class Row(BaseModel):
    """One response, with the columns that `whywrong mark` reads. Give `working`, `answer` or both."""

    model_config = ConfigDict(json_schema_extra={"anyOf": [{"required": ["working"]}, {"required": ["answer"]}]})

    id: Text = Field("", description="Passed through.")
    student: Text = Field("", description="Passed through. In a batch, a student's responses are weighed together.")
    class_id: Text = Field("", description="In a batch, evidence is pooled within a class.")
    question_id: Text = Field("", description="Passed through, and names the question in a rubric.")
    question: Text = Field("", description="The problem as set.", examples=["Solve 3(x+4)=27"])
    key: Text = Field("", description="The right answer. For a calculation, it is worked out.")
    solution: Text = Field("", description="A worked solution. A line that ends in marks, such as [2], is an item.")
    topic: Text = Field("", description="Helps to match a catalogue.")
    working: Text = Field("", description="The student's lines or explanation.", examples=["3x+4=27\nx=23/3"])
    answer: Text = Field("", description="The final answer, where it is given apart.")

    @model_validator(mode="after")
    def _has_work(self) -> Self:
        if not self.model_fields_set & {"working", "answer"}:
            raise ValueError('give "working" or "answer"; an empty one is a blank')
        return self

    def as_response(self) -> Work:
        return response_from({name: cell for name, cell in self if name in self.model_fields_set})


class _Graded(BaseModel):
    rubric: Annotated[str, StringConstraints(max_length=MAX_BYTES), text(MAX_BYTES)] = Field(
        "", description="The text of a rubric file."
    )


class Single(Row, _Graded):
    """One response, and any rubric to grade it by."""


class Batch(_Graded):
    """Responses that are marked together."""

    responses: list[Row] = Field(max_length=MOST_IN_A_BATCH)


class Markings(BaseModel):
    markings: list[Marking] = Field(description="One for each response, in order.")


class Pair(BaseModel):
    """Two pieces of maths, in plain text or LaTeX."""

    key: Text = Field(description="The right answer.", examples=["5/2"])
    answer: Text = Field(description="The student's.", examples=["2 1/2"])


_Top = Annotated[int, Query(ge=1, le=100, description="How many explanations to keep for a response.")]
_Llm = Annotated[bool, Query(description="Send what is left open to the model that the server was started with.")]

router = api_router()


@router.post("/mark", response_model=Marking, operation_id="mark")
async def mark(desk: AtDesk, row: Single, top: _Top = 3, llm: _Llm = False) -> Response:
    """Mark one response."""
    marked = partial(_marked, desk, [row], row.rubric, top, llm)
    is_quick = not llm and sum(len(cell) for _, cell in row) <= _QUICK
    (line,) = marked() if is_quick else await run_in_threadpool(marked)
    return Response(line, media_type="application/json")


@router.post("/mark/batch", response_model=Markings, operation_id="mark_batch")
def mark_batch(desk: AtDesk, batch: Batch, top: _Top = 3, llm: _Llm = False) -> Response:
    """Mark many responses, pooling the evidence within each class."""
    lines = _marked(desk, batch.responses, batch.rubric, top, llm)
    return Response(f'{{"markings": [{",".join(lines)}]}}', media_type="application/json")


@router.post("/compare", operation_id="compare")
def compare_pair(pair: Pair) -> Comparison:
    """Whether an answer has the value of its key."""
    return compare(pair.key, pair.answer)


def _marked(desk: Desk, rows: Sequence[Row], rubric: str, top: int, llm: bool) -> list[str]:
    responses, catalogue = [row.as_response() for row in rows], desk.catalogue()
    rubrics = typed_rubrics(rubric, catalogue) if rubric else None
    if rubrics and len(rows) == 1 and not rows[0].question_id:
        rubrics = rubrics.only()
    elif rubrics and len(rows) > 1:
        rubrics.require(response.question.id for response in responses)
    markings = mark_responses(
        responses,
        top=top,
        catalogue=catalogue,
        rubrics=rubrics,
        model=desk.model(),
        llm=offered_model(desk) if llm else None,
    )
    return list(map(json_line, markings))
