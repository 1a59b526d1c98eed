-- Format 1 of a labelling project. docs/formats.md describes it for users.

CREATE TABLE settings (
    name TEXT PRIMARY KEY,
    value
) WITHOUT ROWID;

CREATE TABLE classes (
    number INTEGER PRIMARY KEY,
    name TEXT NOT NULL UNIQUE,
    description TEXT NOT NULL,
    first_name TEXT NOT NULL  -- It still says what the class means after a renaming.
);

CREATE TABLE aspects (
    number INTEGER PRIMARY KEY,
    name TEXT NOT NULL UNIQUE,
    description TEXT NOT NULL,
    dropped INTEGER NOT NULL  -- Its answers stay, and come back with it.
);

CREATE TABLE sources (
    number INTEGER PRIMARY KEY,
    name TEXT NOT NULL,
    added TEXT NOT NULL,
    columns TEXT NOT NULL,  -- A JSON list of names.
    text_columns TEXT NOT NULL,  -- A JSON list of positions, from 0.
    id_column INTEGER  -- If its reviews kept their own ids.
);

CREATE TABLE reviews (
    number INTEGER PRIMARY KEY,  -- From 0, with no gaps.
    id TEXT NOT NULL UNIQUE,
    source INTEGER NOT NULL REFERENCES sources,
    stratum INTEGER NOT NULL,
    turn REAL,  -- Random reviews are asked in this order. NULL if it has no text.
    asked TEXT CHECK (asked IN ('random', 'picked', 'imported')),
    standing INTEGER REFERENCES history,  -- Its answer or skip, unless that was withdrawn.
    awaits TEXT CHECK (awaits IN ('answer', 'aspects'))  -- The latter if a file gave its label.
);
CREATE INDEX waiting ON reviews (awaits, turn) WHERE awaits IS NOT NULL;
CREATE INDEX settled ON reviews (standing) WHERE standing IS NOT NULL;

CREATE TABLE cells (
    review INTEGER PRIMARY KEY REFERENCES reviews,
    cells TEXT NOT NULL  -- A JSON list, in the order of its source's columns.
);

-- It is only ever added to, and no model's guess is in it.
CREATE TABLE history (
    number INTEGER PRIMARY KEY,
    review INTEGER NOT NULL REFERENCES reviews,
    time TEXT NOT NULL,
    asked TEXT NOT NULL CHECK (asked IN ('random', 'picked', 'imported')),
    from_file INTEGER NOT NULL,  -- Whether it came with an export.
    event TEXT NOT NULL CHECK (event IN ('answered', 'skipped', 'withdrawn')),
    class INTEGER REFERENCES classes,  -- NULL in an answer means that no class fits.
    aspects TEXT  -- A JSON object with each aspect that was on offer, and its answer or null.
);
CREATE INDEX of_review ON history (review);
