"""Replies kept on disk."""

from whywrong.models.cache import recall, remember

_REPLIES = "replies"


def recall_reply(key: str) -> bytes | None:
    return recall(_REPLIES, key)


def remember_reply(key: str, reply: bytes) -> None:
    remember(_REPLIES, key, reply)
