"""Runs each page's fenced blocks in order, in a copy of docs/samples.

| block | what happens |
|---|---|
| any, with `title="NAME"` after its language | it is saved as that file |
| `console` | each `$` command must print what is shown, where `...` is anything. A `>` line is typed in |
| `sh`, or no language | each command must succeed |
| `python`, `pycon` | it is run, and a `>>>` session must print what is shown |
| `text`, and any other | nothing |
"""

import ast
import doctest
import json
import re
import shlex
import tomllib
from itertools import takewhile
from pathlib import Path

import pytest
import typer.main
from fastapi.testclient import TestClient
from typer.testing import CliRunner

import whywrong
from whywrong.app.application import create_app
from whywrong.app.desk import Desk
from whywrong.cli import app

ROOT = Path(__file__).parents[2]
PROGRAM = typer.main.get_command(app)
EXTRAS = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["optional-dependencies"]
LOOSELY = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE

NOT_RUN = {
    "a language model": r"--llm|LanguageModel\(",
    "a data set, or a download": r"--data|\bData\(|^whywrong data \w",
    "a long training, or its model": r"^whywrong (rate |train (llm|rater|classifier(?!.*--quick)))|fine_tune\(",
    "a server or a cluster": r"^whywrong serve|--ray",
    "a timing": r"^whywrong bench (speed|app|classes)",
    "the results of such runs": r"^whywrong leaderboard .*logs",
}
"""What an example may need that a test can't give it. Such a command is only parsed, and such Python only imported."""


def can_run(example):
    return not any(re.search(pattern, example) for pattern in NOT_RUN.values())


def command_named(words):
    """The command that follows `whywrong`, and its arguments."""
    command = PROGRAM
    while words and hasattr(command, "commands") and not words[0].startswith("-"):
        assert words[0] in command.commands, f"There is no command {words[0]}"
        command, words = command.commands[words[0]], words[1:]
    return command, words


def options_of(command):
    own = {option for parameter in command.params for option in (*parameter.opts, *parameter.secondary_opts)}
    return own.union(["--help"], *map(options_of, getattr(command, "commands", {}).values()))


def invoke(words, typed):
    if not can_run(" ".join(words)):
        command, arguments = command_named(words[1:])
        command.make_context(command.name, arguments)
        return None
    result = CliRunner().invoke(app, words[1:], input=typed, catch_exceptions=False, prog_name="whywrong")
    assert result.exit_code == 0, result.output
    return result.output


def curl(words):
    """The request goes to the app in this process."""
    (url,) = [word for word in words if word.startswith("http")]
    with TestClient(create_app(Desk(Path("store.db")))) as client:
        reply = client.post(url, json=json.loads(words[words.index("--json") + 1]))
    assert reply.status_code == 200, reply.text
    return reply.text


def output_of(line, typed=""):
    """What a command prints, or None where it is not run."""
    for extras in re.findall(r"pip install .*?\[([\w,]+)\]", line):
        assert set(extras.split(",")) <= set(EXTRAS)
    if not line.startswith(("whywrong ", "curl ")):
        return None
    words = list(takewhile(lambda word: word not in (">", "|"), shlex.split(line, comments=True)))
    return curl(words) if words[0] == "curl" else invoke(words, typed)


def run_console(text):
    for session in re.split(r"(?m)^\$ ", text)[1:]:
        line, *rest = session.splitlines()
        typed = "".join(f"{one[2:]}\n" for one in rest if one.startswith("> "))
        shown = "".join(f"{one}\n" for one in rest if not one.startswith("> "))
        output = output_of(line, typed)
        if shown.strip():
            assert output is not None, f"Output is shown for a command that is not run: {line}"
            agrees = doctest.OutputChecker().check_output(shown, output, LOOSELY)
            assert agrees, f"{line} prints:\n{output}"


def run_python(text, names):
    if text.startswith(">>>"):
        session = doctest.DocTestParser().get_doctest(text, names, "the session", None, 0)
        report = []
        failed, _ = doctest.DocTestRunner(optionflags=LOOSELY).run(session, out=report.append, clear_globs=False)
        assert not failed, "".join(report)
        names.update(session.globs)
        return
    module = ast.parse(text)
    if not can_run(text):
        module.body = [line for line in module.body if isinstance(line, ast.Import | ast.ImportFrom)]
    exec(compile(module, "the example", "exec"), names)


def run(block, names):
    language, _, details = block.info.partition(" ")
    if title := re.search(r'title="(.+)"', details):
        Path(title[1]).write_text(block.content, encoding="utf-8")
    elif language == "console":
        run_console(block.content)
    elif language in ("python", "pycon"):
        run_python(block.content, names)
    elif language in ("", "sh"):
        for line in block.content.replace("\\\n", "").splitlines():
            output_of(line)


@pytest.mark.usefixtures("samples")
def test_the_examples_do_what_the_page_says(page):
    names = {"whywrong": whywrong}
    for block in page.blocks():
        try:
            run(block, names)
        except Exception as error:
            error.add_note(f"In the block at {page.path}:{block.map[0] + 1}")
            raise


def test_commands_in_running_text_exist_with_their_options(page):
    for span in page.spans():
        if span.type == "code_inline" and span.content.startswith("whywrong "):
            command, arguments = command_named(span.content.split()[1:])
            assert {word for word in arguments if word.startswith("--")} <= options_of(command), span.content
