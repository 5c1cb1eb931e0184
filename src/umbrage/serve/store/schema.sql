CREATE TABLE uploads (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL,
    rows INTEGER, -- NULL while the file is being read or deleted
    scanned INTEGER NOT NULL DEFAULT 0,
    flagged INTEGER NOT NULL DEFAULT 0,
    unchecked INTEGER NOT NULL DEFAULT 0,
    notes TEXT NOT NULL DEFAULT '[]', -- JSON
    created_at TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%SZ'))
);

CREATE TABLE comments (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    upload_id INTEGER REFERENCES uploads,
    row INTEGER, -- counted from 1, without the header
    text TEXT NOT NULL,
    context TEXT NOT NULL DEFAULT '{}', -- JSON: the row's other cells
    verdict TEXT, -- JSON; NULL until scanned
    UNIQUE (upload_id, row)
);

-- A comment has a row for each view of the queue that it appears in.
CREATE TABLE queue (
    comment_id INTEGER NOT NULL REFERENCES comments ON DELETE CASCADE,
    view TEXT NOT NULL,
    upload_id INTEGER,
    margin REAL NOT NULL,
    decided INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (comment_id, view)
) WITHOUT ROWID;
CREATE INDEX worst_first ON queue (decided, view, margin DESC, comment_id, upload_id);
CREATE INDEX least_certain_first ON queue (decided, view, abs(margin), comment_id, upload_id);

-- A decision has its own copy of the text, so that it outlives the upload.
CREATE TABLE decisions (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    comment_id INTEGER UNIQUE REFERENCES comments ON DELETE SET NULL,
    text TEXT NOT NULL,
    labels TEXT NOT NULL, -- JSON: true or false for each label that was decided
    origin TEXT NOT NULL,
    row INTEGER,
    decided_at TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%SZ'))
);
