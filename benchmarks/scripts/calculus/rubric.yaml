# Invented for this benchmark.
version: 1
questions:
  limit:
    items:
      - id: limit
        text: Finds the limit
        points: 3
        when:
          limit: "lim x->0 (1 - cos(2x))/x^2"
  infinity:
    items:
      - id: limit
        text: Finds the limit
        points: 3
        when:
          limit: "lim x->inf (sqrt(x^2 + 6x) - x)"
  derivative:
    items:
      - id: first
        text: Finds the first derivative
        points: 2
        when:
          derivative: "x e^(-2x)"
      - id: second
        text: Finds the second derivative
        points: 2
        when:
          derivative: {of: "x e^(-2x)", order: 2}
  parts:
    items:
      - id: antiderivative
        text: Finds an antiderivative
        points: 3
        when:
          antiderivative: "x ln(x)"
      - id: constant
        text: Gives it with an arbitrary constant
        points: 1
        when:
          antiderivative: {of: "x ln(x)", constant: yes}
  improper:
    items:
      - id: value
        text: Finds the value
        points: 3
        when:
          integral: "integral from 1 to inf of 2/x^3 dx"
  converges:
    items:
      - id: conclusion
        text: Reaches the right conclusion
        points: 2
        when:
          convergence: "sum n=1 to inf of n^2/3^n"
  geometric:
    items:
      - id: sum
        text: Finds the sum
        points: 2
        when:
          series: "sum n=1 to inf of 2/5^n"
  taylor:
    items:
      - id: polynomial
        text: Finds the polynomial
        points: 3
        when:
          taylor: {of: "ln(1 + 2x)", degree: 3}
  substitution:
    items:
      - id: value
        text: Finds the value
        points: 3
        when:
          integral: "integral from 0 to 2 of x/(x^2 + 1) dx"
  power:
    items:
      - id: limit
        text: Finds the limit
        points: 3
        when:
          limit: "lim x->0+ x^x"
  partial:
    items:
      - id: by-x
        text: Differentiates by x
        points: 1
        when:
          derivative: {of: "x^2 e^(3y) + y sin(x)", by: x}
      - id: by-y
        text: Differentiates by y
        points: 1
        when:
          derivative: {of: "x^2 e^(3y) + y sin(x)", by: y}
  alternating:
    items:
      - id: conclusion
        text: Classifies the series
        points: 2
        when:
          convergence: "sum n=1 to inf of (-1)^(n+1)/sqrt(n)"
