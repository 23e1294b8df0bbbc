-- From `sightings` and `causes` to `doubts`, `shared` and `recurrences`.
-- A second attempt is not a second student, and a row with no name is taken to be a student of its own.
-- Evidence that moves the odds by less than 1.2 times is not worth saying.

-- The wrong answers that three or more students gave, each in its shortest spelling.
CREATE TABLE answers AS
SELECT question, value,
       count(DISTINCT coalesce(student, row)) AS students,
       count(DISTINCT CASE WHEN faultless THEN coalesce(student, row) END) AS faultless,
       substr(min(printf('%09d', length(spelling)) || spelling), 10) AS spelling
FROM sightings WHERE value IS NOT NULL
GROUP BY question, value HAVING students >= 3;

CREATE TABLE questions (question PRIMARY KEY, key, answering, on_the_key, erring) WITHOUT ROWID;
INSERT INTO questions
SELECT question, max(key),
       count(DISTINCT CASE WHEN verdict != 'blank' THEN coalesce(student, row) END),
       count(DISTINCT CASE WHEN verdict = 'correct' THEN coalesce(student, row) END),
       count(DISTINCT CASE WHEN value IS NOT NULL THEN coalesce(student, row) END)
FROM sightings WHERE question IN (SELECT question FROM answers)
GROUP BY question;

-- Keys in doubt: by our own result, or else by the class's commonest wrong answer, which is `value`.
CREATE TABLE doubts (question PRIMARY KEY, reason NOT NULL, value) WITHOUT ROWID;
INSERT INTO doubts
SELECT question, min(own_doubt), NULL FROM sightings WHERE own_doubt IS NOT NULL GROUP BY question;
INSERT OR IGNORE INTO doubts
SELECT question, class_doubt(key, spelling, students, faultless, answering, on_the_key), value
FROM (SELECT *, row_number() OVER (PARTITION BY question ORDER BY students DESC, spelling) AS place FROM answers)
JOIN questions USING (question)
WHERE place = 1 AND key IS NOT NULL;

-- Answers that more students share than slips would account for.
CREATE TABLE shared (question, value, factor, others, PRIMARY KEY (question, value)) WITHOUT ROWID;
INSERT INTO shared
SELECT question, value, against_a_slip(students - 1, erring - students) AS factor, students - 1
FROM answers JOIN questions USING (question) WHERE factor >= 1.2;

CREATE TABLE errors AS
SELECT row, student, asked FROM sightings
WHERE asked IS NOT NULL AND question NOT IN (SELECT question FROM doubts);
CREATE INDEX errors_by_student ON errors (student, asked);

-- A misconception could show on a question if anyone in the class shows it there.
CREATE TABLE could_show (asked, id, PRIMARY KEY (asked, id)) WITHOUT ROWID;
INSERT INTO could_show SELECT asked, id FROM errors CROSS JOIN causes USING (row) GROUP BY asked, id;

CREATE TABLE fits AS
SELECT student, id, asked, weight_of(max(confidence)) AS weight
FROM errors CROSS JOIN causes USING (row) WHERE student IS NOT NULL
GROUP BY student, id, asked;

-- The misconceptions that fit a student's work on several questions.
CREATE TABLE habits (student, id, questions, weight, PRIMARY KEY (student, id)) WITHOUT ROWID;
INSERT INTO habits SELECT student, id, count(*), sum(weight) FROM fits GROUP BY student, id HAVING count(*) > 1;

-- Each other question that the student got wrong, and where it could have shown, counts against it.
CREATE TABLE held (student, id, others, weight, PRIMARY KEY (student, id)) WITHOUT ROWID;
INSERT INTO held
SELECT student, id, questions - 1, weight + (count(*) - questions) * weight_of(0.0)
FROM (SELECT DISTINCT student, asked FROM errors WHERE student IS NOT NULL)
CROSS JOIN could_show USING (asked) CROSS JOIN habits USING (student, id)
GROUP BY student, id;

-- A question's own evidence is already in its confidence.
CREATE TABLE recurrences AS
SELECT row, id, lift(held.weight - fits.weight) AS factor, others
FROM fits CROSS JOIN held USING (student, id) CROSS JOIN errors USING (student, asked)
WHERE factor >= 1.2;
CREATE INDEX recurrences_by_row ON recurrences (row);
