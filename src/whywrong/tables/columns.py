"""The headers that people give to the columns of responses and of keys."""

from whywrong.tables.table import Vocabulary


def headers(listed: str) -> tuple[str, ...]:
    """The headers in a list that is written with commas."""
    return tuple(listed.split(", "))


_QUESTION_ID = headers("question id, qid, question number, question no, q no, q number, item id, problem id")
_QUESTION = headers("question, question text, problem, problem text, prompt, task, exercise, item, q")
_KEY = headers(
    "key, answer key, correct answer, right answer, expected answer, model answer, expected, mark scheme, answer"
)
_SOLUTION = headers("solution, worked solution, model solution")
_TOPIC = headers("topic, skill, strand")

# After the English come French, German, Spanish, Italian, Portuguese and Dutch, as platforms translate their headers.
STUDENT_COLUMNS: Vocabulary = {
    "student": headers(
        "student, student name, name, full name, pupil, pupil name, learner, learner name, candidate, your name, "
        "what is your name, names, students, first and last name, name and surname, first name and surname, "
        "nom complet, nom et prénom, nom, vollständiger name, nombre completo, nombre y apellidos, nombre, "
        "nome completo, nome e cognome, nome, volledige naam, naam"
    ),
    "first_name": headers("first name, forename, given name, prénom, vorname, voornaam"),
    "last_name": headers(
        "last name, surname, family name, nom de famille, nachname, apellidos, apellido, cognome, sobrenome, achternaam"
    ),
    "student_id": headers(
        "student id, student number, student no, pupil id, candidate number, user id, sid, id number, "
        "student id number, numéro d'identification, id-nummer, matrikelnummer, número de id"
    ),
    "email": headers(
        "email, email address, student email, adresse e-mail, adresse de messagerie, adresse de courriel, "
        "e-mail-adresse, dirección de correo electrónico, dirección de correo, correo electrónico, indirizzo email, "
        "posta elettronica, endereço de e-mail, e-mailadres"
    ),
    "username": headers(
        "username, nom d'utilisateur, nutzername, anmeldename, nombre de usuario, nome utente, nome de usuário, "
        "gebruikersnaam"
    ),
    "class_id": headers(
        "class id, class, class name, your class, group, section, set, form, period, cohort, class period, "
        "classe, klasse, clase, turma, klas"
    ),
}

GOOGLE_TIMESTAMPS = headers(
    "timestamp, horodateur, horodatage, zeitstempel, marca temporal, informazioni cronologiche, "
    "carimbo de data/hora, tijdstempel"
)

RESPONSE_COLUMNS: Vocabulary = {
    "id": headers("id, response id, submission id, row id"),
    **STUDENT_COLUMNS,
    "timestamp": (*GOOGLE_TIMESTAMPS, "completion time", "start time", "submitted"),
    "question_id": _QUESTION_ID,
    "question": _QUESTION,
    "working": headers(
        "working, workings, working out, work, student working, student work, your working, show your working, "
        "show your work, steps, method, student solution, student explanation, explanation, reasoning, "
        "student response, response"
    ),
    # "answer" comes late here and again under "key": beside "student answer", it is the teacher's.
    "answer": headers(
        "student answer, students answer, pupil answer, answer, final answer, your answer, given answer, answers, "
        "ans, student response, response"
    ),
    "scan": headers("scan, scans, scan file, scan path"),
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

LABEL_COLUMNS = ("id", "student", "student_id", "class_id", "question_id", "canvas_id", "attempt")

QUESTION_COLUMNS = frozenset({"question", "question_id", "key", "solution"})
"""Any of these makes a table long: each row says which question it answers."""
