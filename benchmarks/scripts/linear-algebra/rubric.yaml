# Invented for this benchmark.
version: 1
questions:
  rref:
    items:
      - id: operations
        text: Every row operation is carried out correctly
        points: 2
        when:
          row_operations: "[1 2 -1 3; 2 5 1 4; 1 3 2 1]"
      - id: form
        text: Ends in reduced form, following through
        points: 1
        when:
          echelon_form: {of: "[1 2 -1 3; 2 5 1 4; 1 3 2 1]", reduced: yes, follow_through: yes}
      - id: rref
        text: The reduced form is right
        points: 1
        when:
          echelon_form: {of: "[1 2 -1 3; 2 5 1 4; 1 3 2 1]", reduced: yes}
      - id: rank
        text: Gives the rank, following through
        points: 1
        when:
          rank: {of: "[1 2 -1 3; 2 5 1 4; 1 3 2 1]", follow_through: yes}
  null:
    items:
      - id: operations
        text: Row reduces correctly
        points: 1
        when:
          row_operations: "[1 2 0 -1; 2 4 1 1]"
      - id: method
        text: Reads a basis from their own reduced matrix
        points: 2
        when:
          basis: {of: "[1 2 0 -1; 2 4 1 1]", space: "null", follow_through: yes}
      - id: basis
        text: The basis is right
        points: 1
        when:
          basis: {of: "[1 2 0 -1; 2 4 1 1]", space: "null"}
  eigen:
    items:
      - id: values
        text: Finds the eigenvalues
        points: 2
        when:
          eigenvalues: "[2 0 0; 1 3 1; 1 1 3]"
      - id: four
        text: Finds an eigenvector for 4
        points: 1
        when:
          eigenvectors: {of: "[2 0 0; 1 3 1; 1 1 3]", eigenvalue: 4}
      - id: two
        text: Finds two independent eigenvectors for 2
        points: 2
        when:
          eigenvectors: {of: "[2 0 0; 1 3 1; 1 1 3]", eigenvalue: 2}
  inverse:
    items:
      - id: determinant
        text: Finds the determinant
        points: 2
        when:
          determinant: "[1 0 2; 2 -1 3; 4 1 8]"
      - id: inverse
        text: Finds the inverse
        points: 3
        when:
          inverse: "[1 0 2; 2 -1 3; 4 1 8]"
  system:
    items:
      - id: operations
        text: Row reduces correctly
        points: 2
        when:
          row_operations: "[1 2 -1 | 4; 2 5 1 | 9; 1 3 2 | 5]"
      - id: method
        text: Reads the solutions from their own matrix
        points: 1
        when:
          solution_set: {of: "x + 2y - z = 4, 2x + 5y + z = 9, x + 3y + 2z = 5", follow_through: yes}
      - id: solutions
        text: Gives all the solutions
        points: 1
        when:
          solution_set: "x + 2y - z = 4, 2x + 5y + z = 9, x + 3y + 2z = 5"
  spaces:
    items:
      - id: column
        text: Gives a basis of the column space
        points: 2
        when:
          basis: {of: "[1 3 2; 2 6 5; -1 -3 0; 0 0 1]", space: column}
      - id: row
        text: Gives a basis of the row space
        points: 2
        when:
          basis: {of: "[1 3 2; 2 6 5; -1 -3 0; 0 0 1]", space: row}
  complex:
    items:
      - id: values
        text: Finds the eigenvalues
        points: 2
        when:
          eigenvalues: "[1 -2; 1 3]"
      - id: vectors
        text: Finds the eigenvectors
        points: 2
        when:
          eigenvectors: "[1 -2; 1 3]"
  determinant:
    items:
      - id: determinant
        text: Finds the determinant
        points: 3
        when:
          determinant: "[0 2 1 0; 1 1 0 2; 2 2 3 4; 0 0 0 5]"
