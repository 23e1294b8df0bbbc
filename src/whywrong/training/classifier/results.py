"""What a training run found out."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from whywrong.evaluation.diagnoses import Outcome, by_lookup, diagnosis_figures
from whywrong.evaluation.metrics import Figure, mean, share
from whywrong.training.checking import Finding
from whywrong.training.classifier.course import Course, Row
from whywrong.training.classifier.recipe import Recipe
from whywrong.training.classifier.recurring import Recurring


@dataclass(frozen=True, slots=True)
class Results:
    recipe: Recipe
    rows: Sequence[Row]
    """Every labelled row that was learned from."""
    course: Course
    """Those on questions that recur."""
    findings: Sequence[Finding]
    """Of the check before training."""
    recurring: Recurring
    elsewhere: Sequence[Outcome] = ()
    """Of the ranker, for errors whose own question was left out."""
    tested: Sequence[Outcome] = ()
    """Of the finished model, on the test rows."""

    @property
    def figures(self) -> dict[str, list[Figure]]:
        """Each table of figures, under a title that says what it was measured on."""
        tables = {
            "Test rows": diagnosis_figures(self.tested),
            "Held-out folds": diagnosis_figures(list(self.recurring.held_out.values())),
            "New questions, ranking only": [
                *share("accuracy", (one.is_right for one in self.elsewhere)),
                *mean("MAP@3", (one.precision(3) for one in self.elsewhere)),
                *mean("MAP@25", (one.precision(25) for one in self.elsewhere)),
            ],
        }
        return {title: figures for title, figures in tables.items() if figures}

    @property
    def baseline(self) -> list[Figure]:
        """The commonest labels among the other rows with the same question and answer, with the working unread."""
        course, counts = self.course, defaultdict[tuple[int, str], Counter[str]](Counter)
        keys = {int(row): (int(course.questions[row]), course.cases[row].answer) for row in course.labelled}
        for row, key in keys.items():
            counts[key][str(course.rows[row].label)] += 1
        labels = ((row, outcome.label) for row, outcome in self.recurring.held_out.items())
        return diagnosis_figures([by_lookup(label, [counts[keys[row]] - Counter([label])]) for row, label in labels])
