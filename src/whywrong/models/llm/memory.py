"""Replies kept on disk, each traceable to the students whose work it is about."""

from whywrong.models.cache import cache_folder, content_key, purge, recall, remember

_REPLIES = "replies"
_STUDENTS = "students"
"""An empty entry for each student and reply. Students who wrote the same share one reply."""


def recall_reply(key: str) -> bytes | None:
    return recall(_REPLIES, key)


def remember_reply(key: str, reply: bytes) -> None:
    remember(_REPLIES, key, reply)


def note_student(key: str, student: str) -> None:
    link = f"{_tag(student)}-{key}"
    if recall(_STUDENTS, link) is None:
        remember(_STUDENTS, link, b"")


def forget_student(student: str) -> int:
    """Delete every reply about a student's work, and say how many went."""
    links = f"{_tag(student)}-*"
    keys = [link.stem.partition("-")[2] for link in (cache_folder() / _STUDENTS).glob(links)]
    count = sum(purge(_REPLIES, key) for key in keys)
    purge(_STUDENTS, links)
    return count


def _tag(student: str) -> str:
    return content_key(" ".join(student.casefold().split()))[:24]
