# Invented for this benchmark.
version: 1
questions:
  contains:
    items:
      - id: language
        text: Accepts exactly the language
        points: 3
        when:
          language: "(0|1)*101(0|1)*"
      - id: dfa
        text: Does so deterministically
        points: 1
        when:
          language: {of: "(0|1)*101(0|1)*", as: dfa}
  even:
    items:
      - id: language
        text: Matches exactly the language
        points: 3
        when:
          language: {of: "b*(ab*ab*)*", as: regex}
  penultimate:
    items:
      - id: language
        text: Accepts exactly the language
        points: 3
        when:
          language: {of: "(a|b)*a(a|b)", as: nfa}
  multiple:
    items:
      - id: language
        text: Accepts the binary multiples of 3
        points: 4
        when:
          language: {of: "(0|1(01*0)*1)*", as: dfa}
  odd:
    items:
      - id: language
        text: Accepts exactly the language
        points: 2
        when:
          language: {of: "a*b(a|ba*b)*", as: dfa}
  starts:
    items:
      - id: language
        text: Matches exactly the language
        points: 2
        when:
          language: {of: "10(0|1)*", as: regex}
