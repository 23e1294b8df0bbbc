import json
from pathlib import Path

from whywrong import load_catalogue

PAGE = Path(__file__).parents[2] / "docs" / "catalogue.md"


def test_the_docs_page_is_current(whywrong):
    written = whywrong("catalogue", "--format", "markdown").stdout
    assert PAGE.read_text("utf-8") == written, "Run: whywrong catalogue --format markdown > docs/catalogue.md"


def test_it_lists_every_entry(whywrong):
    listed = whywrong("catalogue").stdout.split()
    assert set(load_catalogue()) <= set(listed)


def test_a_search_finds_other_forms_of_its_words(whywrong):
    found = whywrong("catalogue", "adding", "tops", "--topic", "FRACTION", "--format", "jsonl").stdout
    ids = [json.loads(line)["id"] for line in found.splitlines()]
    assert "fraction-add-across" in ids and "fraction-divide-inverts-first" not in ids


def test_an_id_shows_its_entry_in_full(whywrong):
    entry = load_catalogue()["fraction-add-across"]
    shown = " ".join(whywrong("catalogue", entry.id).stdout.split())
    assert all(text in shown for text in (entry.name, entry.reteach, *entry.rules, *entry.hints, *entry.example))


def test_a_search_that_finds_nothing_says_so(whywrong):
    result = whywrong("catalogue", "zebra")
    assert result.returncode == 1 and "no misconception fits" in result.stderr


def test_the_users_entries_are_listed_without_their_markup(whywrong, tmp_path):
    (tmp_path / "own.csv").write_text("id,name\nM1,Takes |x| for <b>x\x1b[2J\n", "utf-8")
    page = whywrong("catalogue", "--catalogue", "own.csv", "--own", "--format", "markdown").stdout
    assert r"| M1 | Takes \|x\| for \<b>x \[2J |" in page and "## Fractions" not in page


def test_mark_answers_in_the_users_ids(whywrong, tmp_path):
    (tmp_path / "own.csv").write_text("id,name\nM1,Adds numerators and denominators\nM2,Misreads a scale\n", "utf-8")
    (tmp_path / "class.csv").write_text("question,answer\nWork out 2/3 + 1/5,3/8\n", "utf-8")
    result = whywrong("mark", "class.csv", "--catalogue", "own.csv", "--embedder", "none", "--format", "jsonl")
    marking = json.loads(result.stdout)
    assert [one["id"] for one in marking["candidates"]] == ["M1", "M2"] and marking["diagnosis"]["id"] == "M1"
