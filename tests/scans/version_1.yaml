version: 1
scripts:
- student: Sample Pupil
  ids: {name: Sample Pupil, student_id: '007'}
  doubt: Page 3 is missing.
  pages:
  - {path: class.zip, number: 1, member: sample.pdf}
  - {path: class.zip, number: 2, member: sample.pdf, problem: It is too dark to read. Scan it again.}
  lines:
  - text: 1) 3x=15
    readings: [1) 3x=15, 1) 3x=75]
    page: 1
    box: [0.1, 0.2, 0.5, 0.25]
  - {text: '', ink: crossed out, page: 1}
  - text: '[0.50]'
    readings: ['[0.50]']
    doubt: a symbol in it is unclear
    page: 1
