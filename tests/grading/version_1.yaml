# Every feature of version 1 of the format. Files like this one must go on grading as they do now.
version: 1
questions:
  "01":
    items:
      - id: expand
        text: Expands the bracket
        points: 0.50
        when: {states: 3x + 12 = 27}
        implied_by: collect
      - id: collect
        text: Collects the numbers on one side
        points: 1/2
        when: {states: 3x = 15}
        implied_by: answer
        follow_through: yes
      - id: answer
        text: Finds x
        points: 2
        when: {answer: correct}
  deductions:
    out_of: 5
    floor: 1
    items:
      - id: bracket
        text: Multiplies only the first term
        points: -3
        group: cause
        when: {misconception: expand-first-term-only}
      - id: slip
        text: Makes a slip
        points: -1
        group: cause
        when: {first_error: slip}
      - id: wrong
        text: The answer is wrong
        points: -2
        unless: {answer: x = 5}
  circle:
    out_of: 4
    start: 1
    ceiling: 4
    items:
      - id: radius
        part: a
        text: Halves the diameter
        points: 1
        when:
          states_any:
            - r = 3
            - r = 30 mm
      - id: area
        part: b
        text: Finds the area
        points: 2
        when: {states: A = 9 pi}
        follow_through: A = pi r^2
        working: [r^2 = 9]
      - id: presented
        part: b
        text: Gives it to one decimal place, with its unit
        points: 1
        needs: [area]
        when: {form: 1 decimal place, units: cm^2}
  ratio:
    items:
      - text: no
        points: 1
        when:
          answer: 3:4
          form: simplest
      - text: Says what is being compared
        points: 2
