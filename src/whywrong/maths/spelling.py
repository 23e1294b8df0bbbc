"""Limits, sums and integrals as people type them, respelled as the LaTeX that the reader knows.

A one-sided limit becomes a limit at a list: the point, then 1 from above or -1 from below.
"""

import re

from whywrong.maths.limits import MAX_TEXT

_MENTIONS = re.compile(r"\b(?:lim|sum|int)|[∑Σ∫]|\]\s*from", re.I)
_TENDS = r"\s*(?:-?->|→|\\to|\\rightarrow|approaches|tends to|goes to)\s*"
_BOUND = r"[-+−]?(?:\\d?frac\{[^{}]{1,20}\}\{[^{}]{1,20}\}|(?:[\w/\\∞]|\.(?=\d)|(?<=[a-z])\(\w{1,9}\)){1,24})"
_SIDE = r"(?P<side>\^?\{[-+]\}|\^\([-+]\)|\^[-+]|[⁺⁻]|[-+](?![\w(])|\$? from (?:the )?(?:right|left|above|below))?"
_APPROACH = rf"\$?(?P<index>[a-zθ]|\\?theta){_TENDS}(?P<point>{_BOUND}){_SIDE}"
_OF = r"[:,]?(?:\s*of\b)?\s*"
_LIM = r"(?:\\|\b)lim(?:it)?(?:\\limits)?"
_SUM = r"(?:(?:\\|\b)sum(?:\\limits)?|[∑Σ])"
_INT = r"(?:(?:\\|\b)int(?:egral)?(?![a-z])(?:\\limits)?|∫)"
_RANGE = rf"(?P<lower>{_BOUND})\s*(?:to\b|\.\.|->|→)\s*(?P<upper>{_BOUND})"
_INDEXED = rf"(?P<index>[a-z])\s*=\s*{_RANGE}"
_BODY = r" of (?P<body>[^=\n]{1,200}?),?"


def _bracketed(inner: str) -> str:
    """The pattern, with or without brackets round it."""
    return rf"\s?_?(?P<open>[({{\[]\s*)?(?:as |from )?{inner}(?(open)\s*[)}}\]])"


_LIMITS = [
    re.compile(pattern, re.I) for pattern in (_LIM + _bracketed(_APPROACH) + _OF, rf"{_LIM}{_BODY} as {_APPROACH}")
]
_SUMS = [
    re.compile(pattern, re.I)
    for pattern in (
        rf"{_SUM}_[({{](?P<index>[a-z])\s*=\s*(?P<lower>{_BOUND})[)}}]\^(?P<open>[({{])?(?P<upper>{_BOUND})"
        rf"(?(open)[)}}]){_OF}",
        _SUM + _bracketed(_INDEXED) + _OF,
        rf"{_SUM}{_BODY} (?:from|for) {_INDEXED}",
    )
]
_INTEGRALS = [
    re.compile(pattern, re.I)
    for pattern in (
        _INT + _bracketed(_RANGE) + _OF,
        rf"{_INT}\[(?P<lower>{_BOUND}), ?(?P<upper>{_BOUND})\]{_OF}",
        rf"{_INT}(?: of)? ?(?P<body>[^=\n∫]{{1,200}}?d[a-z]) from {_RANGE}",
    )
]
_INTEGRAL_WORD = re.compile(r"(?<![\\\w])int(?:egral)?(?:\s+of\b|(?![a-z]))(?=[^=\n]{1,200}?(?<![a-z])d[a-z]\b)", re.I)
_DIFFERENTIAL_ON_TOP = re.compile(
    r"\\d?frac\{(d[a-z])\}(\{(?:[^{}]|\{[^{}]*\}){1,80}\})|(?<![a-z])(d[a-z]) ?/ ?(\w*\((?:[^()]|\([^()]*\)){1,80}\)"
    r"(?:\^\d)?|(?!d)[a-z](?:\^\d)?)"
)
_BARE_UPPER_LIMIT = re.compile(r"((?:∫|\\int)_[^\s^]{1,24}\^)([\w∞\\]{1,12}(?:/\d)?) +")
_BAR = re.compile(rf"\]\s*from {_RANGE}")
_POWER_OF_E = re.compile(r"(?<![A-Za-z\\])([A-Z]?[xyt]{0,2}|[ck])e\^(-?\d{1,9}[a-z]|-?[a-z][xt])(?![a-z^(])")


def with_powers_of_e(text: str) -> str:
    """`xe^3x` as x times e to the 3x, which is what it means in calculus."""
    return _POWER_OF_E.sub(r"\1e^{\2}", text)


def respelled(text: str) -> str:
    """The text with `lim x->0+`, `sum from n=1 to inf of` and `integral from 0 to 1 of` in LaTeX."""
    if not _MENTIONS.search(text):
        return text
    latex = _in_latex(text)
    return latex if len(latex) <= MAX_TEXT else text


def _in_latex(text: str) -> str:
    for patterns, written in ((_LIMITS, _limit), (_SUMS, _sum), (_INTEGRALS, _integral)):
        for pattern in patterns:
            text = pattern.sub(written, text)
    text = _BARE_UPPER_LIMIT.sub(r"\1{\2}", _INTEGRAL_WORD.sub("∫", text))
    if "∫" in text or r"\int" in text:
        text = _DIFFERENTIAL_ON_TOP.sub(lambda m: rf"\frac{{1}}{m[2] or f'{{{m[4]}}}'} {m[1] or m[3]}", text)
    return _BAR.sub(r"]_{\g<lower>}^{\g<upper>}", text)


def _body(match: re.Match[str]) -> str:
    body = match.groupdict().get("body")
    return f"({body.replace('$', '')})" if body else ""


def _limit(match: re.Match[str]) -> str:
    side = match["side"] or ""
    direction = "" if not side else ", 1" if re.search("[+⁺]|right|above", side) else ", -1"
    return rf"\lim_{{{match['index']} \to {match['point']}{direction}}}{_body(match)}"


def _sum(match: re.Match[str]) -> str:
    return rf"\sum_{{{match['index']}={match['lower']}}}^{{{match['upper']}}}{_body(match)}"


def _integral(match: re.Match[str]) -> str:
    return rf"\int_{{{match['lower']}}}^{{{match['upper']}}}{match.groupdict().get('body') or ''}"
