"""Running a rater, which scores a tutor's reply. Its libraries are imported on need."""

from whywrong.tutoring.rater.replies import CRITERIA, Rater, Rating, Reply, Role, Said

__all__ = ["CRITERIA", "Rater", "Rating", "Reply", "Role", "Said"]
