"""What a question asks for, read by a small grammar, and the key that follows from it."""

from whywrong.questions.agreement import gives_key
from whywrong.questions.keys import written
from whywrong.questions.reading import read_task
from whywrong.questions.tasks import Goal, Task

__all__ = ["Goal", "Task", "gives_key", "read_task", "written"]
