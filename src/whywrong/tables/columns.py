"""The headers that people give to the columns of responses and of keys."""

from whywrong.tables.table import Vocabulary


def _headers(listed: str) -> tuple[str, ...]:
    return tuple(listed.split(", "))


_QUESTION_ID = _headers("question id, qid, question number, question no, q no, q number, item id, problem id")
_QUESTION = _headers("question, question text, problem, problem text, prompt, task, exercise, item, q")
_KEY = _headers(
    "key, answer key, correct answer, right answer, expected answer, model answer, expected, mark scheme, answer"
)
_SOLUTION = _headers("solution, worked solution, model solution")
_TOPIC = _headers("topic, skill, strand")

RESPONSE_COLUMNS: Vocabulary = {
    "id": _headers("id, response id, submission id, row id"),
    "student": _headers(
        "student, student name, name, full name, pupil, pupil name, learner, learner name, candidate, your name, "
        "what is your name, names, students"
    ),
    "first_name": _headers("first name, forename, given name"),
    "last_name": _headers("last name, surname, family name"),
    "student_id": _headers("student id, student number, student no, pupil id, candidate number, user id, sid"),
    "email": _headers("email, email address, student email, username"),
    "class_id": _headers("class id, class, class name, your class, group, section, set, form, period, cohort"),
    "timestamp": _headers("timestamp, completion time, start time, submitted, horodateur, zeitstempel, marca temporal"),
    "question_id": _QUESTION_ID,
    "question": _QUESTION,
    "working": _headers(
        "working, workings, working out, work, student working, student work, your working, show your working, "
        "show your work, steps, method, student solution, student explanation, explanation, reasoning, "
        "student response, response"
    ),
    # "answer" comes late here and again under "key": beside "student answer", it is the teacher's.
    "answer": _headers(
        "student answer, students answer, pupil answer, answer, final answer, your answer, given answer, answers, "
        "ans, student response, response"
    ),
    "key": _KEY,
    "solution": _SOLUTION,
    "topic": _TOPIC,
}

KEY_COLUMNS: Vocabulary = {
    "question_id": (*_QUESTION_ID, "id", "number", "no"),
    "question": _QUESTION,
    "key": (*_KEY, "answers", "final answer"),
    "solution": (*_SOLUTION, "working"),
    "topic": _TOPIC,
}

LABEL_COLUMNS = ("id", "student", "student_id", "class_id", "question_id")
