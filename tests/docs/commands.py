"""Writes docs/commands.md from the program's own help: python tests/docs/commands.py"""

from pathlib import Path

import typer.main

from whywrong.cli import app

PAGE = Path(__file__).parents[2] / "docs" / "commands.md"
OPENING = """# Commands

This page is what `--help` prints. `python tests/docs/commands.py` writes it, so change the help and not the page.
"""


def sections(command, name, parent=None):
    context = command.context_class(command, parent, name, terminal_width=116, max_content_width=116)
    yield f"## {context.command_path}\n\n```text\n{command.get_help(context)}\n```\n"
    for child_name, child in getattr(command, "commands", {}).items():
        yield from sections(child, child_name, context)


def reference():
    return "\n".join([OPENING, *sections(typer.main.get_command(app), "whywrong")])


if __name__ == "__main__":
    PAGE.write_text(reference(), encoding="utf-8", newline="\n")
