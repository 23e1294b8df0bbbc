-- Ids are never used again, so that an old tab or a running job cannot reach a new row by a deleted one's id.

CREATE TABLE classes (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL UNIQUE COLLATE NOCASE
);

CREATE TABLE students (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    class_id INTEGER NOT NULL REFERENCES classes ON DELETE CASCADE,
    name TEXT NOT NULL,
    section TEXT NOT NULL,           -- the file's own class column, when they were last seen
    identity TEXT NOT NULL           -- JSON: their ids on each platform
);
CREATE INDEX students_by_class ON students (class_id);

CREATE TABLE assignments (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    class_id INTEGER NOT NULL REFERENCES classes ON DELETE CASCADE,
    title TEXT NOT NULL,
    day TEXT NOT NULL,               -- ISO date, which orders the term
    receipts TEXT NOT NULL,          -- JSON
    digest TEXT NOT NULL,            -- of its files, to notice a second import of them
    revision INTEGER NOT NULL DEFAULT 0  -- goes up with every change; a form says which one it saw
);
CREATE INDEX assignments_by_class ON assignments (class_id);

-- Who is in an assignment's file, with the ids that it gave them.
CREATE TABLE seats (
    assignment_id INTEGER NOT NULL REFERENCES assignments ON DELETE CASCADE,
    student_id INTEGER NOT NULL REFERENCES students ON DELETE CASCADE,
    identity TEXT NOT NULL,          -- JSON
    PRIMARY KEY (assignment_id, student_id)
);
CREATE INDEX seats_by_student ON seats (student_id);

-- Files that have been sent, and are not yet responses. They go when the import is done.
CREATE TABLE drafts (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    made TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%SZ')),
    options TEXT NOT NULL DEFAULT '{}',  -- JSON: how to read them
    assignment_id INTEGER REFERENCES assignments ON DELETE CASCADE  -- set while its scans wait to be read
);

CREATE TABLE uploads (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    draft_id INTEGER NOT NULL REFERENCES drafts ON DELETE CASCADE,
    name TEXT NOT NULL,
    data BLOB NOT NULL
);

CREATE TABLE questions (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    assignment_id INTEGER NOT NULL REFERENCES assignments ON DELETE CASCADE,
    name TEXT,
    text TEXT NOT NULL,
    key TEXT NOT NULL,
    solution TEXT NOT NULL,
    topic TEXT NOT NULL,
    rubric TEXT NOT NULL,            -- the text of a rubric file
    concern TEXT NOT NULL,           -- why the file may not hold the question as it was set
    changed INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX questions_by_assignment ON questions (assignment_id);
CREATE INDEX questions_by_text ON questions (text);

-- The misconceptions that would spoil the answer to a question, so that a right answer is evidence against them.
CREATE TABLE chances (
    question_id INTEGER NOT NULL REFERENCES questions ON DELETE CASCADE,
    misconception TEXT NOT NULL,
    PRIMARY KEY (question_id, misconception)
) WITHOUT ROWID;

CREATE TABLE responses (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    assignment_id INTEGER NOT NULL REFERENCES assignments ON DELETE CASCADE,
    question_id INTEGER NOT NULL REFERENCES questions ON DELETE CASCADE,
    student_id INTEGER REFERENCES students ON DELETE CASCADE,
    name TEXT,                       -- the row's id in its file
    student TEXT,                    -- as its file named them, which is how the cache knows them
    section TEXT,
    working TEXT NOT NULL,
    answer TEXT NOT NULL,
    doubt TEXT NOT NULL,
    flattened INTEGER NOT NULL,
    transcript TEXT,                 -- JSON, for a scan
    ours TEXT,                       -- JSON: the marking before any correction; null until it is marked
    stale INTEGER NOT NULL DEFAULT 1,  -- its question or its text has changed since then
    outdated INTEGER NOT NULL DEFAULT 0,  -- our verdict changed with its question, after the teacher gave theirs
    -- The rest follows from `ours` and the corrections, and is kept so that pages need not work it out.
    marking TEXT,                    -- JSON: as corrected
    grouping TEXT,                   -- the same for responses that are reviewed together
    mistake TEXT,                    -- the same for the same mistake on the same question, in any class
    verdict TEXT,
    misconception TEXT,
    needs_review INTEGER NOT NULL DEFAULT 0,
    corrected INTEGER NOT NULL DEFAULT 0,
    changed INTEGER NOT NULL DEFAULT 0  -- the assignment's revision when it last changed
);
CREATE INDEX responses_by_assignment ON responses (assignment_id, needs_review, verdict, student_id);
CREATE INDEX responses_by_question ON responses (question_id, misconception);
CREATE INDEX responses_by_student ON responses (student_id, assignment_id, verdict, misconception);
CREATE INDEX responses_corrected ON responses (mistake) WHERE corrected;

-- Earlier and unfinished attempts, which are shown and never counted.
CREATE TABLE attempts (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    assignment_id INTEGER NOT NULL REFERENCES assignments ON DELETE CASCADE,
    student_id INTEGER REFERENCES students ON DELETE CASCADE,
    question TEXT NOT NULL,
    working TEXT NOT NULL
);
CREATE INDEX attempts_by_student ON attempts (student_id);

-- One student's scanned pages, so that they can be deleted without anyone else's.
CREATE TABLE pages (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    assignment_id INTEGER NOT NULL REFERENCES assignments ON DELETE CASCADE,
    student_id INTEGER REFERENCES students ON DELETE CASCADE,
    image BLOB NOT NULL              -- JPEG, with no EXIF
);
CREATE INDEX pages_by_student ON pages (student_id);

-- One act of the teacher's. Rows are only ever added: an undo is an edit that names the one that it takes back.
CREATE TABLE edits (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    assignment_id INTEGER NOT NULL REFERENCES assignments ON DELETE CASCADE,
    made TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%SZ')),
    act TEXT NOT NULL,               -- corrected, confirmed, remembered, imported or undone
    whole_group INTEGER NOT NULL,
    undoes INTEGER UNIQUE REFERENCES edits ON DELETE CASCADE
);
CREATE INDEX edits_by_assignment ON edits (assignment_id);

CREATE TABLE corrections (
    edit_id INTEGER NOT NULL REFERENCES edits ON DELETE CASCADE,
    response_id INTEGER NOT NULL REFERENCES responses ON DELETE CASCADE,
    correction TEXT NOT NULL,        -- JSON: all that the teacher says of it, in place of any earlier one
    PRIMARY KEY (edit_id, response_id)
);
CREATE INDEX corrections_by_response ON corrections (response_id);

-- Those that the teacher has named.
CREATE TABLE misconceptions (
    id TEXT PRIMARY KEY,
    name TEXT NOT NULL,
    reteach TEXT NOT NULL
);

-- Slow to make, so each is made once.
CREATE TABLE follow_ups (
    assignment_id INTEGER NOT NULL REFERENCES assignments ON DELETE CASCADE,
    misconception TEXT NOT NULL,
    follow_up TEXT NOT NULL,         -- JSON, or empty where there is none
    PRIMARY KEY (assignment_id, misconception)
);

CREATE TABLE jobs (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    kind TEXT NOT NULL,
    assignment_id INTEGER REFERENCES assignments ON DELETE CASCADE,
    consent TEXT,                    -- the language model that the teacher agreed to
    scans TEXT NOT NULL,             -- JSON: who reads pages, and what of them that model may see
    state TEXT NOT NULL DEFAULT 'waiting',  -- waiting, running, done or failed
    starts INTEGER NOT NULL DEFAULT 0,
    outcome TEXT NOT NULL DEFAULT ''  -- for the teacher
);
CREATE INDEX jobs_by_assignment ON jobs (assignment_id);

-- Each press of Learn. Only the one in use has its model.
CREATE TABLE trials (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    made TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%SZ')),
    result TEXT NOT NULL,            -- JSON
    model BLOB                       -- a ZIP of its folder
);

-- For each response, the correction in force: the latest that has not been undone.
CREATE VIEW standing AS
SELECT c.response_id, c.edit_id, c.correction, e.act, e.whole_group
FROM corrections c JOIN edits e ON e.id = c.edit_id
WHERE c.edit_id = (
    SELECT max(later.edit_id) FROM corrections later
    WHERE later.response_id = c.response_id AND NOT EXISTS (SELECT 1 FROM edits WHERE undoes = later.edit_id)
);
