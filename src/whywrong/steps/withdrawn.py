"""Work that the student takes back: struck out, or followed by "oops" and a fresh start."""

import re

_STRUCK = re.compile(r"~~[^~]+~~\W*$|.*[(\[](?:crossed|scribbled) out[)\]]\W*$|\\sout\{[^{}]*\}$")
_TAKES_BACK = re.compile(
    r"\W*(?:(?:oh|ok|no|hmm+|sorry|actually)\W+)*(?:wh?oops|oops|wait|hang on|scratch that|my bad|"
    r"(?:that'?s|that’s|that is|this is) (?:wrong|not right)|(?:i )?(?:made a mistake|messed up|did (?:it|that) wrong)|"
    r"ignore (?:that|this|(?:the )?above)|(?:let me |i'?ll )?(?:start(?:ing)? (?:again|over)|restart|redo))\b",
    re.I,
)


def struck_out(working: str, lines: list[str]) -> set[int]:
    if "~~" not in working and "out" not in working:
        return set()
    return {index for index, line in enumerate(lines) if _STRUCK.match(line.lower())}


def takes_back(line: str) -> bool:
    return bool(_TAKES_BACK.match(line[:80]))
