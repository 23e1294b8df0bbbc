"""Questions that ask for a machine or a regular expression."""

import re
from contextlib import suppress

from whywrong.maths.limits import MathsError
from whywrong.subjects import languages
from whywrong.subjects.machines import machine_in, plain
from whywrong.subjects.recognising.problems import Problem
from whywrong.subjects.running import guarded

_WORD = r"(?:the (?:sub)?string )?[\"']?(?P<word>\w+)[\"']?"
_HAVING = r"(?:with|have|has|having|contain(?:s|ing)?)"
_DESCRIPTIONS = {
    rf"end(?:s|ing)? (?:in|with) {_WORD}": "Σ*{word}",
    rf"(?:start|begin)(?:s|n?ing)? with {_WORD}": "{word}Σ*",
    rf"contain(?:s|ing)? {_WORD}(?: as a substring)?": "Σ*{word}Σ*",
    rf"{_HAVING} an even number of (?P<word>\w)'?s": "{rest}*({word}{rest}*{word}{rest}*)*",
    rf"{_HAVING} an odd number of (?P<word>\w)'?s": "{rest}*{word}{rest}*({word}{rest}*{word}{rest}*)*",
}
_CONVERSION = re.compile(r"convert (.*) (?:in)?to an? (?:equivalent )?(dfa|nfa)$", re.I)
_REQUEST = re.compile(
    r"(?:give|construct|design|draw|build|write|find) an? (?P<form>dfa|nfa|regular expression|regex) "
    r"(?:for|that (?:accepts|recogni[sz]es|matches)|accepting|recogni[sz]ing|equivalent to|describing) "
    r"(?:the language |the set |exactly |the |all |of |described by |regular expression |regex |L ?= ?)*"
    r"(?:(?P<binary>binary )?strings (?:over (?:the alphabet )?\{[^{}]*\} )?(?:that |which )?(?P<description>.*)"
    r"|(?:L\((?P<inner>.*)\)|(?P<regex>.*?))(?: over (?:the alphabet )?\{[^{}]*\})?)",
    re.I,
)


def _target_text(request: re.Match[str], alphabet: frozenset[str]) -> str:
    if request["description"] is None:
        return request["inner"] or request["regex"]
    for pattern, regex in _DESCRIPTIONS.items():
        if (match := re.fullmatch(pattern, request["description"])) and set(match["word"]) <= alphabet:
            return regex.format(word=match["word"], rest=f"({'|'.join(sorted(alphabet - {match['word']})) or 'ε'})")
    return ""


def language_problem(text: str, key: str) -> Problem:
    text = plain(text).rstrip(". ")
    request = _REQUEST.fullmatch(_CONVERSION.sub(r"give a \2 for \1", text))
    named = re.search(r"(?:over|alphabet|Σ ?=)[ a-z]*\{([\w, ]+)\}", text)
    alphabet = frozenset(filter(str.isalnum, named[1] if named else "01" * ("binary" in text)))
    wanted = re.search(r"\b(?:an?|to|into|equivalent) (dfa|nfa|reg)", text, re.I)
    form = languages.Form(wanted[1].lower().replace("reg", "regex")) if wanted else languages.Form.ANY
    if re.search(r"minim|fewest|at most \w+ states", text, re.I):
        return Problem()
    for source in (key, _target_text(request, alphabet) if request else ""):
        with suppress(MathsError):
            drawn = machine_in(source.splitlines(), alphabet)
            is_prose = re.search(r"[a-z]{2} [a-z]{2}|^[a-z]{3,}$", source) and not set(source) <= alphabet | {" "}
            if (drawn and not drawn.doubt) or (source and not is_prose and wanted):
                target = drawn.machine if drawn else languages.regexes(source, alphabet)[0]
                return Problem((guarded(languages.language(target, form, alphabet)),))
    return Problem()
