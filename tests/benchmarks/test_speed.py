import json
from dataclasses import replace
from pathlib import Path

import pytest
from typer.testing import CliRunner

from whywrong.benchmarks import Run, measure
from whywrong.benchmarks.speed import FEATURES, State, Terms, chosen, commands, peers, timings
from whywrong.benchmarks.speed.studies import long
from whywrong.benchmarks.speed.timing import Failed, Timed, afresh, commanded
from whywrong.cli import app
from whywrong.cli.bench_speed import print_matrix
from whywrong.evaluation.datasets import Data
from whywrong.records import InputError


def speed(*options):
    return CliRunner().invoke(app, ["bench", "speed", *map(str, options)])


@pytest.fixture
def only_http(monkeypatch):
    """Gives the rubric a way through HTTP, and stands in for the processes of the others."""

    def use(way):
        monkeypatch.setattr("whywrong.benchmarks.speed.matrix.afresh", lambda call: Timed(0.5, 1))
        monkeypatch.setitem(FEATURES, "rubric", replace(FEATURES["rubric"], command=None, http=way))

    return use


def test_a_feature_is_timed_through_every_interface_and_one_without_its_model_says_why(tmp_path):
    result = speed("--data", tmp_path, "--only", "import_jsonl,rater", "--limit", 20, "--format", "json")
    found = json.loads(result.stdout)
    cells = {(cell["feature"], cell["interface"]): cell for cell in found["cells"] if "invented" in cell["input"]}
    for interface in ("library", "command line", "HTTP"):
        assert cells["import_jsonl", interface]["count"] == 20
    assert (cells["rater", "library"]["state"], cells["rater", "HTTP"]["state"]) == ("not run", "no such interface")
    assert cells["import_jsonl", "library"]["seconds"] < cells["import_jsonl", "command line"]["seconds"]
    assert "--rater" in cells["rater", "library"]["why"] and found["complete"]
    assert "import_jsonl, 20 invented responses: HTTP, rate" in [figure["name"] for figure in found["figures"]]


@pytest.mark.parametrize("name", chosen("import,export,report,compare,steps,rubric,hints"))
def test_the_library_does_every_item_of_an_invented_input(name, tmp_path):
    feature = FEATURES[name]
    work = feature.inputs[1].make(Terms(Data(tmp_path)), 20, tmp_path)
    assert feature.library(work).count == len(work.items) == 20


def test_work_that_was_not_done_has_no_time(only_http, tmp_path):
    only_http(lambda work: Timed(0.001, 0))
    result = speed("--data", tmp_path, "--only", "rubric", "--limit", 1)
    assert "FAILED" in result.stdout and "1 ms" not in result.stdout
    assert "it did 0 of 1 items" in str(result.exception)


def test_the_table_has_a_column_for_each_interface(only_http, tmp_path, capsys):
    only_http(lambda work: Timed(2.0, 1))
    cells = list(timings(["rubric"], Terms(Data(tmp_path), limit=1)))
    print_matrix(cells)
    head, _, first, second, *notes = (" ".join(line.split()) for line in capsys.readouterr().out.splitlines())
    assert head == "feature input library command line HTTP MB"
    assert first == "rubric 1 invented script 500 ms no such interface 2.0 s"
    assert second == "RealMath scripts not run [1] no such interface not run [1]"
    assert notes[-1] == "[1] its data set is not in --data." and cells[-1].state is State.NOT_RUN


def test_the_older_name_of_a_part_still_gives_figures(only_http, tmp_path, monkeypatch):
    only_http(None)
    monkeypatch.setitem(FEATURES, "rubric", replace(FEATURES["rubric"], inputs=FEATURES["rubric"].inputs[:1]))
    assert [(one.value, one.unit) for one in measure("rubric_speed", Run(Data(tmp_path)))] == [(0.5, "s")]


def test_slow_studies_run_only_on_request():
    assert {"long", "report"} <= set(chosen(None)) and not {"scale", "app", "pdf"} & set(chosen(None))
    assert chosen("scale, export_slips") == ["export_slips", "scale"]
    with pytest.raises(InputError, match='"imports" is not a part of speed'):
        chosen("imports")


def test_a_refusal_is_told_from_a_crash(tmp_path):
    with pytest.raises(InputError, match="absent"):
        commanded(["mark", tmp_path / "absent.csv"], lambda: 0)
    with pytest.raises(Failed, match="TypeError"):
        afresh(commands.marking)


def test_sympy_really_reads_what_it_is_timed_on(tmp_path):
    work = FEATURES["compare"].inputs[1].make(Terms(Data(tmp_path)), 15, tmp_path)
    assert {peers.same_in_sympy(*pair) for pair in work.plain} == {True, False}
    assert peers.same_in_sympy("2x + 1 = 7", "x = 3") and not peers.same_in_sympy("(p + 1)^2", "p^2 + 1")


@pytest.mark.parametrize("shape", long._SHAPES)
def test_a_long_working_is_checked_to_its_end(shape):
    assert list(long._times(shape, [4, 8])) == [4, 8]


def test_scale_marks_every_row_of_each_size():
    figures = {one.name: one for one in timings(["scale"], Terms(Data(Path()), limit=3))}
    one, two = (figures[f"scale, 3 distinct workings, jobs: {jobs} (synthetic)"].value for jobs in (1, 2))
    assert figures["scale: two jobs are faster than one by"].value == one / two
    assert (
        figures["scale, 30 distinct workings, jobs: default (synthetic): peak memory, summed over its processes"].value
        > 10
    )
