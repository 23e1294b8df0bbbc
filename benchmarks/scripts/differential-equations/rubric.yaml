# Invented for this benchmark.
version: 1
questions:
  ivp:
    items:
      - id: general
        text: Finds the general solution
        points: 2
        when:
          solves: "y'' - y' - 6y = 0"
      - id: particular
        text: Meets the initial conditions
        points: 2
        when:
          solves: {of: "y'' - y' - 6y = 0", conditions: ["y(0) = 3", "y'(0) = -1"]}
  forced:
    items:
      - id: general
        text: Finds the general solution
        points: 4
        when:
          solves: "y'' + 4y = 8x"
  separable:
    items:
      - id: general
        text: Separates and integrates
        points: 2
        when:
          solves: "dy/dx = x/y^2"
      - id: particular
        text: Uses the condition
        points: 1
        when:
          solves: {of: "dy/dx = x/y^2", conditions: ["y(0) = 2"]}
  linear:
    items:
      - id: general
        text: Finds the general solution
        points: 4
        when:
          solves: "x y' + 2y = 4x^2"
  heat:
    items:
      - id: equation
        text: The solution satisfies the equation and the boundary conditions
        points: 2
        when:
          solves: {of: "u_t = 3u_xx", conditions: ["u(0,t) = 0", "u(pi,t) = 0"]}
      - id: initial
        text: It also has the right initial shape
        points: 2
        when:
          solves: {of: "u_t = 3u_xx", conditions: ["u(0,t) = 0", "u(pi,t) = 0", "u(x,0) = 2sin(x) + sin(3x)"]}
  wave:
    items:
      - id: general
        text: Finds the general solution
        points: 3
        when:
          solves: "u_tt = 4u_xx"
  damped:
    items:
      - id: general
        text: Finds the general solution
        points: 2
        when:
          solves: "x'' + 2x' + 5x = 0"
      - id: particular
        text: Meets the conditions
        points: 2
        when:
          solves: {of: "x'' + 2x' + 5x = 0", conditions: ["x(0) = 1", "x'(0) = 3"]}
  exact:
    items:
      - id: general
        text: Finds the general solution
        points: 3
        when:
          solves: "(2xy + 3)dx + (x^2 - 1)dy = 0"
  logistic:
    items:
      - id: particular
        text: Solves the problem
        points: 4
        when:
          solves: {of: "dP/dt = P(1 - P)", conditions: ["P(0) = 1/2"]}
