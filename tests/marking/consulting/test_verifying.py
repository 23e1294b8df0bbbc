import pytest

from whywrong.marking.consulting.verifying import Claim, Evidence, objection_to

LINES = ["So x = 45, since 7 × 8 = 54", "12"]


@pytest.mark.parametrize(
    ("line", "quote", "reason", "claims", "objection"),
    [
        (1, "x=45", "", [], None),
        (1, "Since 7 * 8 = 54.", "", [], None),
        (2, "12", "", [], None),
        (1, "x = 4", "", [], "quote"),
        (1, "=", "", [], "quote"),
        (1, "", "", [], "quote"),
        (2, "x = 45", "", [], "quote"),
        (0, "12", "", [], "quote"),
        (3, "12", "", [], "quote"),
        (2, "12", "", [("7*8", "54", False), ("3(x+4)", "3x+12", True)], None),
        (2, "12", "", [("7*8", "54", True)], "is false"),
        (2, "12", "", [("1/2", "0.5", False)], "is false"),
        (2, "12", "", [("the long side", "5", True)], "can't be checked"),
        (2, "12", "They wrote 7 × 8 = 54, but 7 × 8 = 56.", [], None),
        (2, "12", "They wrote 7 × 8 = 54, but 7 × 8 = 58.", [], "7 × 8 = 58"),
    ],
)
def test_evidence_stands_only_if_it_checks_out(line, quote, reason, claims, objection):
    found = objection_to(Evidence(line, quote, reason, tuple(Claim(*claim) for claim in claims)), LINES)
    assert found is None if objection is None else objection in found.detail
