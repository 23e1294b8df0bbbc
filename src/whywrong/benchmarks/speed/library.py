"""Each feature as a program calls it. The clock starts once whywrong is imported and the input is in memory."""

from collections.abc import Callable, Iterable
from pathlib import Path

from whywrong import ScanSettings, Tutor, compare, load_catalogue, load_model, mark_responses
from whywrong.benchmarks.speed.timing import Failed, Timed, clocked
from whywrong.benchmarks.speed.work import Work
from whywrong.misconceptions.taxonomy.ranking import DEFAULT_EMBEDDER
from whywrong.reports import Overview, gather
from whywrong.reports.totals import totals
from whywrong.scans import gather_scripts, transcribe
from whywrong.tables import Export, Total, canvas_gradebook, moodle_worksheet, read_pasted, read_responses
from whywrong.transcripts import Script

STUCK = ("I don't know", "just tell me", "I don't know")
"""What a student says after the opening hint, to climb the ladder."""


def comparing(work: Work) -> Timed:
    return clocked(lambda: len([compare(response.question.key, response.answer) for response in work.items]))


def marking(work: Work) -> Timed:
    def mark() -> int:
        # The embedder is named, so that a missing one is said and never quietly left out.
        catalogue = load_catalogue(work.catalogue, embedder=DEFAULT_EMBEDDER) if work.catalogue else None
        model = load_model(work.model) if work.model else None
        return len(list(mark_responses(work.items, catalogue=catalogue, model=model)))

    return clocked(mark)


def transcribing(work: Work) -> Timed:
    def read() -> int:
        return lines_read(transcribe(gather_scripts([work.file]).scripts, ScanSettings(work.model)))

    return clocked(read)


def lines_read(scripts: Iterable[Script]) -> int:
    return sum(len(script.transcript.written) for script in scripts)


def tutoring(work: Work) -> Timed:
    def talk() -> int:
        tutor = Tutor()
        for response in work.items:
            question = response.question
            dialogue = tutor.start(question.text, response.working, key=question.key, solution=question.solution)
            for message in STUCK:
                dialogue = dialogue if dialogue.finished else tutor.reply(dialogue, message)
        return len(work.items)

    return clocked(talk)


def rating(work: Work) -> Timed:
    from whywrong.tutoring.rater.loading import load_rater

    return clocked(lambda: len(load_rater(work.model or "").rate(work.items)))


def importing(work: Work) -> Timed:
    def read() -> int:
        is_pasted = work.file.suffix == ".txt"
        reading = read_pasted(work.file.read_text("utf-8")) if is_pasted else read_responses(work.file)
        return len(reading.responses) + sum(len(evaluation.marks) for evaluation in reading.evaluations)

    return clocked(read)


def report(work: Work) -> Timed:
    from whywrong.reports.class_report import render_report

    return _shown(work, lambda overview: render_report(overview, "Homework"))


def marksheet(work: Work) -> Timed:
    from whywrong.reports.marksheet import render_marksheet

    return _shown(work, render_marksheet)


def slips(work: Work) -> Timed:
    from jinja2 import PackageLoader

    from whywrong.reports.slips import slips_from
    from whywrong.reports.templating import environment

    def render(overview: Overview) -> str:
        template = environment(PackageLoader("whywrong.reports")).get_template("slips.html")
        return template.render(slips=slips_from(overview), title="Homework")

    return _shown(work, render)


def _shown(work: Work, render: Callable[[Overview], object]) -> Timed:
    def show() -> int:
        _, responses, markings = zip(*work.items, strict=True)
        render(overview := gather(responses, markings, load_catalogue()))
        return len(overview.marked)

    return clocked(show)


def to_canvas(work: Work) -> Timed:
    return _sent_back(work, lambda scores, file: canvas_gradebook(scores, "Homework", (file.name, file.read_bytes())))


def to_moodle(work: Work) -> Timed:
    return _sent_back(work, lambda scores, file: moodle_worksheet(scores, file.name, file.read_bytes()))


def _sent_back(work: Work, export: Callable[[list[Total], Path], Export]) -> Timed:
    def send() -> int:
        assert work.gradebook is not None
        scores = totals((student, marking) for student, _, marking in work.items)
        if export(scores, work.gradebook).sent != sum(total.score is not None for total in scores):
            raise Failed("some students were not found in the gradebook")
        return len(work.items)

    return clocked(send)
