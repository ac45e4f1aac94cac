-- The current format. Columns marked "The index" are derived: only store/index.py writes them.

CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL) STRICT;

CREATE TABLE saved_keys (
    person TEXT NOT NULL,
    provider TEXT NOT NULL,
    sealed BLOB NOT NULL,
    PRIMARY KEY (person, provider)
) STRICT;

-- What people said of a key's plan, and what its provider showed. A key is known by its digest alone.
CREATE TABLE key_plans (
    id INTEGER PRIMARY KEY,
    digest TEXT NOT NULL,
    word TEXT NOT NULL CHECK (word IN ('paid', 'unpaid', 'shown_unpaid', 'agreed', 'withdrawn')),
    person TEXT NOT NULL,
    name TEXT NOT NULL,
    at TEXT NOT NULL
) STRICT;
CREATE INDEX key_plans_by_key ON key_plans (digest);

-- Hashes of whole confidential texts, and prints of their wording. Both outlive a deletion, so it still cannot leave.
CREATE TABLE secrets (print TEXT PRIMARY KEY) STRICT, WITHOUT ROWID;
CREATE TABLE secret_prints (
    head INTEGER NOT NULL,
    length INTEGER NOT NULL,
    digest INTEGER NOT NULL,
    PRIMARY KEY (head, length, digest)
) STRICT, WITHOUT ROWID;

-- A source's long values stand apart, so that listing sources never reads them.
CREATE TABLE sources (
    hash TEXT PRIMARY KEY,
    created_at TEXT NOT NULL,
    used_at TEXT NOT NULL,
    characters INTEGER NOT NULL,
    opening TEXT NOT NULL,
    wording TEXT NOT NULL
) STRICT;
CREATE INDEX sources_by_wording ON sources (wording);
CREATE INDEX sources_by_use ON sources (used_at);

CREATE TABLE source_texts (
    hash TEXT PRIMARY KEY REFERENCES sources ON DELETE CASCADE,
    layout TEXT NOT NULL,
    text TEXT NOT NULL
) STRICT;

CREATE TABLE source_pdfs (hash TEXT PRIMARY KEY REFERENCES sources ON DELETE CASCADE, pdf BLOB NOT NULL) STRICT;

-- What came attached to an e-mail, so that a later mark on it reaches them.
CREATE TABLE source_attachments (
    hash TEXT NOT NULL REFERENCES sources ON DELETE CASCADE,
    attachment TEXT NOT NULL,
    PRIMARY KEY (hash, attachment)
) STRICT, WITHOUT ROWID;

-- Hashes of a source's file names, addresses and bytes, by which another reading of the same file is known.
CREATE TABLE source_origins (
    hash TEXT NOT NULL REFERENCES sources ON DELETE CASCADE,
    sign TEXT NOT NULL,
    PRIMARY KEY (hash, sign)
) STRICT, WITHOUT ROWID;
CREATE INDEX source_origins_by_sign ON source_origins (sign);

-- The part of the dataset that a source belongs to, from its first export on.
CREATE TABLE source_splits (hash TEXT PRIMARY KEY REFERENCES sources ON DELETE CASCADE, split TEXT NOT NULL) STRICT;

-- Who brought a source, in order, and what they said about it. `private_to` is set for confidential work.
CREATE TABLE source_uses (
    id INTEGER PRIMARY KEY,
    hash TEXT NOT NULL REFERENCES sources ON DELETE CASCADE,
    person TEXT NOT NULL,
    private_to TEXT,
    description TEXT,
    described INTEGER NOT NULL DEFAULT 0,  -- highest for the latest description of the source
    mask_terms TEXT NOT NULL
) STRICT;
CREATE INDEX source_uses_by_source ON source_uses (hash);

-- The sources of a version or a case, in order. Many share one set.
CREATE TABLE source_sets (id INTEGER PRIMARY KEY, hashes TEXT NOT NULL UNIQUE, wordings TEXT NOT NULL) STRICT;
CREATE TABLE set_members (
    hash TEXT NOT NULL REFERENCES sources,
    source_set INTEGER NOT NULL REFERENCES source_sets ON DELETE CASCADE,
    PRIMARY KEY (hash, source_set)
) STRICT, WITHOUT ROWID;
CREATE INDEX set_members_by_set ON set_members (source_set);
CREATE VIEW secret_sets AS
    SELECT source_set FROM set_members JOIN sources USING (hash) JOIN secrets ON print = wording;

CREATE TABLE checks (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    owner TEXT NOT NULL,
    name TEXT,  -- how a command or a program finds it again
    private_to TEXT,  -- who made it confidential; set once
    marked INTEGER NOT NULL DEFAULT 0,  -- by a mark, and not only by holding others' confidential wording
    UNIQUE (owner, name)
) STRICT;

-- Append-only, like the log: the latest row of each field holds.
CREATE TABLE check_details (
    id INTEGER PRIMARY KEY,
    check_id INTEGER NOT NULL REFERENCES checks ON DELETE CASCADE,
    person TEXT NOT NULL,
    name TEXT NOT NULL,
    at TEXT NOT NULL,
    private INTEGER NOT NULL,
    field TEXT NOT NULL CHECK (field IN ('title', 'writer', 'checker', 'due')),
    value TEXT NOT NULL,
    assignee TEXT  -- the id of the person that 'checker' names
) STRICT;
CREATE INDEX check_details_by_check ON check_details (check_id, field);
CREATE INDEX check_details_by_assignee ON check_details (assignee) WHERE assignee IS NOT NULL;

CREATE TABLE versions (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    check_id INTEGER NOT NULL REFERENCES checks,
    number INTEGER NOT NULL,
    created_at TEXT NOT NULL,
    person TEXT NOT NULL,
    name TEXT NOT NULL,
    source_set INTEGER NOT NULL REFERENCES source_sets,
    private INTEGER NOT NULL,
    text_hash TEXT NOT NULL,  -- of the draft or the list
    state TEXT NOT NULL DEFAULT 'running',
    progress TEXT,
    -- The index: NULL where everyone may see it.
    viewers TEXT DEFAULT '[]',
    -- Long values go last, so that reading the others skips them.
    title TEXT NOT NULL,
    options TEXT NOT NULL,
    checkers TEXT NOT NULL,
    economy INTEGER NOT NULL,
    setup TEXT NOT NULL,
    notes TEXT NOT NULL,
    draft_unread_pages TEXT NOT NULL,
    citations TEXT NOT NULL DEFAULT '[]',
    draft_text TEXT,
    UNIQUE (check_id, number)
) STRICT;
CREATE INDEX versions_by_text ON versions (text_hash);
CREATE INDEX versions_by_sources ON versions (source_set);
CREATE INDEX versions_running ON versions (id) WHERE state = 'running';
CREATE INDEX versions_confidential ON versions (id) WHERE viewers IS NOT NULL;

-- The index: worked out when a list asks for it, and dropped by whatever may change it.
CREATE TABLE summaries (
    version_id INTEGER PRIMARY KEY REFERENCES versions ON DELETE CASCADE,
    stage TEXT NOT NULL,
    summary TEXT NOT NULL
) STRICT;
CREATE TRIGGER source_read_anew AFTER UPDATE OF layout ON source_texts BEGIN
    DELETE FROM summaries WHERE version_id IN (
        SELECT versions.id FROM set_members JOIN versions USING (source_set) WHERE hash = new.hash);
END;


-- The writer's own file. NULL where the version came from a file of another kind.
CREATE TABLE word_files (version_id INTEGER PRIMARY KEY REFERENCES versions ON DELETE CASCADE, file BLOB) STRICT;

CREATE TABLE cases (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    key TEXT NOT NULL UNIQUE,
    words TEXT NOT NULL,
    claim TEXT NOT NULL,
    context TEXT NOT NULL,
    source_set INTEGER NOT NULL REFERENCES source_sets,
    private_to TEXT,
    created_by TEXT NOT NULL,
    example INTEGER NOT NULL,
    spot_check INTEGER NOT NULL,
    cut INTEGER NOT NULL DEFAULT 0,  -- imported on an excerpt of its sources
    -- The index
    queue TEXT,
    urgency INTEGER NOT NULL DEFAULT 0,
    reasons TEXT NOT NULL DEFAULT '',
    viewers TEXT DEFAULT '[]',  -- NULL where everyone may see it
    not_for TEXT,  -- who is not asked for the second opinion that it waits for
    people TEXT NOT NULL DEFAULT '[]',  -- who checked or decided it
    label TEXT,
    decided_by TEXT,
    decided TEXT,  -- when it was labelled, and by which step
    labellers TEXT,  -- the names of all who gave that label
    language TEXT,
    error_kind TEXT,
    precedence INTEGER NOT NULL DEFAULT 0,  -- among the cases that a claim has been in the same words
    repeats INTEGER NOT NULL DEFAULT 0,  -- another of those stands for it, in the dataset and in Quality
    scorecard TEXT,
    calls TEXT,  -- on particular people
    stamp INTEGER NOT NULL DEFAULT 0  -- new whenever its state may have changed
) STRICT;
CREATE INDEX cases_by_words ON cases (words, source_set);
CREATE INDEX cases_by_sources ON cases (source_set);
-- It holds what the filters read, so that a search does not visit each row.
CREATE INDEX cases_in_order ON cases (queue, urgency, id, viewers, not_for, people, reasons, claim);
CREATE INDEX cases_personal ON cases (queue, viewers, not_for) WHERE viewers IS NOT NULL OR not_for IS NOT NULL;
CREATE INDEX cases_labelled ON cases (decided, label, decided_by, viewers, example, language, error_kind, labellers)
    WHERE label IS NOT NULL AND NOT repeats;
CREATE INDEX cases_calling ON cases (calls, viewers) WHERE calls IS NOT NULL;
CREATE INDEX cases_by_scorecard ON cases (scorecard, repeats, viewers) WHERE scorecard IS NOT NULL;

-- The index: the size of each queue, without the cases that only some people are shown.
CREATE TABLE queue_sizes (queue TEXT PRIMARY KEY, cases INTEGER NOT NULL) STRICT;
INSERT INTO queue_sizes VALUES ('waiting', 0), ('expert', 0), ('agreed', 0), ('decided', 0);
CREATE TRIGGER queue_changed AFTER UPDATE OF queue, viewers, not_for ON cases BEGIN
    UPDATE queue_sizes SET cases = cases - 1 WHERE queue = old.queue AND coalesce(old.viewers, old.not_for) IS NULL;
    UPDATE queue_sizes SET cases = cases + 1 WHERE queue = new.queue AND coalesce(new.viewers, new.not_for) IS NULL;
END;
CREATE TRIGGER queue_left AFTER DELETE ON cases BEGIN
    UPDATE queue_sizes SET cases = cases - 1 WHERE queue = old.queue AND coalesce(old.viewers, old.not_for) IS NULL;
END;

-- A claim was the `earlier` case before a new version made it this one.
CREATE TABLE successions (
    case_id INTEGER NOT NULL REFERENCES cases ON DELETE CASCADE,
    earlier INTEGER NOT NULL REFERENCES cases ON DELETE CASCADE,
    PRIMARY KEY (case_id, earlier)
) STRICT, WITHOUT ROWID;
CREATE INDEX successions_by_earlier ON successions (earlier);

-- One row for each version that holds the claim. `status`, `trips` and `figures` are what code found in its reviews.
CREATE TABLE claims (
    version_id INTEGER NOT NULL REFERENCES versions ON DELETE CASCADE,
    id INTEGER NOT NULL,
    position INTEGER NOT NULL,
    case_id INTEGER NOT NULL REFERENCES cases,
    part_of INTEGER,
    split INTEGER NOT NULL,
    draft_start INTEGER,
    draft_end INTEGER,
    status TEXT NOT NULL DEFAULT 'pending',
    trips TEXT NOT NULL DEFAULT '[]',
    figures TEXT NOT NULL DEFAULT '[]',
    cites TEXT NOT NULL DEFAULT '[]',
    text TEXT NOT NULL,
    -- The index
    scorecard TEXT,
    UNIQUE (version_id, id)
) STRICT;
CREATE INDEX claims_by_id ON claims (id, version_id);
CREATE INDEX claims_by_case ON claims (case_id, version_id);
CREATE INDEX claims_by_sentence ON claims (version_id, part_of) WHERE part_of IS NOT NULL;
CREATE INDEX claims_by_scorecard ON claims (scorecard) WHERE scorecard IS NOT NULL;

CREATE TABLE reviews (
    version_id INTEGER NOT NULL,
    claim_id INTEGER NOT NULL,
    seat INTEGER NOT NULL,  -- 0 for the version's first checker, 1 for its second
    asked_again INTEGER NOT NULL DEFAULT 0,  -- only its attempts still count
    review TEXT NOT NULL,
    PRIMARY KEY (version_id, claim_id, seat),
    FOREIGN KEY (version_id, claim_id) REFERENCES claims (version_id, id) ON DELETE CASCADE
) STRICT;

-- The log. A step on a case outlives the version in which it was taken, so that is no foreign key.
CREATE TABLE steps (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    action TEXT NOT NULL,
    person TEXT NOT NULL,
    name TEXT NOT NULL,
    at TEXT NOT NULL,
    case_id INTEGER REFERENCES cases ON DELETE CASCADE,
    check_id INTEGER,
    version_id INTEGER,
    private INTEGER NOT NULL,
    lifts TEXT NOT NULL,
    gesture TEXT,
    revision INTEGER,
    verdict TEXT CHECK (verdict IN ('supported', 'contradicted', 'not_enough_information')),
    shared_with TEXT NOT NULL,
    how TEXT,
    error_kind TEXT,
    marked_by_person INTEGER NOT NULL,
    queued_for TEXT NOT NULL,
    blind INTEGER NOT NULL,
    imported INTEGER NOT NULL,
    carried_over INTEGER NOT NULL,
    note TEXT NOT NULL,
    correction TEXT NOT NULL,
    marks TEXT NOT NULL,
    disputed TEXT NOT NULL,
    reviews TEXT NOT NULL
) STRICT;
CREATE INDEX steps_by_case ON steps (case_id, verdict);
CREATE INDEX steps_by_check ON steps (check_id, case_id);
CREATE INDEX steps_to_undo ON steps (person) WHERE gesture IS NOT NULL;
CREATE INDEX steps_by_gesture ON steps (gesture) WHERE gesture IS NOT NULL;
CREATE INDEX steps_undone ON steps (json_extract(lifts, '$[0]')) WHERE action = 'undone';
CREATE TRIGGER steps_never_change BEFORE UPDATE ON steps BEGIN
    SELECT RAISE(ABORT, 'the log is append-only');
END;
CREATE TRIGGER steps_go_only_with_their_subject BEFORE DELETE ON steps
WHEN EXISTS (SELECT 1 FROM cases WHERE id = old.case_id)
    OR old.case_id IS NULL AND EXISTS (SELECT 1 FROM versions WHERE id = old.version_id) BEGIN
    SELECT RAISE(ABORT, 'the log is append-only');
END;

-- Who has been shown which verdicts: a decision is blind only without such a row.
CREATE TABLE cases_seen (
    case_id INTEGER NOT NULL REFERENCES cases ON DELETE CASCADE,
    person TEXT NOT NULL,
    PRIMARY KEY (case_id, person)
) STRICT, WITHOUT ROWID;

CREATE TABLE versions_seen (
    version_id INTEGER NOT NULL REFERENCES versions ON DELETE CASCADE,
    person TEXT NOT NULL,
    PRIMARY KEY (version_id, person)
) STRICT, WITHOUT ROWID;

CREATE TABLE steps_read (
    step_id INTEGER NOT NULL REFERENCES steps ON DELETE CASCADE,
    person TEXT NOT NULL,
    PRIMARY KEY (step_id, person)
) STRICT, WITHOUT ROWID;

-- What a browser has entered and not yet run.
CREATE TABLE forms (
    token TEXT PRIMARY KEY,
    owner TEXT NOT NULL,
    saved_at TEXT NOT NULL,
    label TEXT NOT NULL,
    editing INTEGER REFERENCES versions ON DELETE CASCADE
) STRICT;
CREATE TABLE form_parts (
    token TEXT NOT NULL REFERENCES forms ON DELETE CASCADE,
    name TEXT NOT NULL,
    content BLOB NOT NULL,
    PRIMARY KEY (token, name)
) STRICT;

-- Valid answers, as the model gave them. The case is there so that deletion reaches them.
CREATE TABLE answers (
    key TEXT PRIMARY KEY,
    case_id INTEGER NOT NULL REFERENCES cases ON DELETE CASCADE,
    purpose TEXT NOT NULL,  -- of the work that paid for it
    review TEXT NOT NULL
) STRICT;
CREATE INDEX answers_by_case ON answers (case_id);

-- What the checkers are given of the sources for a claim, so that both get the same, also after a pause or an edit.
CREATE TABLE readings (
    claim TEXT NOT NULL,  -- a digest of its words, context and citations
    sources TEXT NOT NULL,  -- a digest of their hashes
    case_id INTEGER NOT NULL REFERENCES cases ON DELETE CASCADE,
    planned_at TEXT NOT NULL,
    reading TEXT NOT NULL,
    UNIQUE (claim, sources)
) STRICT;
CREATE INDEX readings_by_case ON readings (case_id);
CREATE INDEX readings_by_time ON readings (planned_at);

CREATE TABLE batches (
    id TEXT PRIMARY KEY,
    purpose TEXT NOT NULL,
    checker TEXT NOT NULL,
    items TEXT NOT NULL
) STRICT;

-- One row a request, with no text. Until it is settled, a row holds the most that it can cost.
CREATE TABLE requests (
    id INTEGER PRIMARY KEY,
    at TEXT NOT NULL,
    purpose TEXT NOT NULL,
    model TEXT NOT NULL,
    held_until TEXT,
    input_tokens INTEGER NOT NULL,
    cached_tokens INTEGER NOT NULL,
    output_tokens INTEGER NOT NULL,
    cost REAL
) STRICT;
CREATE INDEX requests_by_purpose ON requests (purpose);
CREATE INDEX requests_held ON requests (held_until) WHERE held_until IS NOT NULL;

CREATE TABLE spending (
    month TEXT NOT NULL,
    model TEXT NOT NULL,
    requests INTEGER NOT NULL DEFAULT 0,
    tokens INTEGER NOT NULL DEFAULT 0,
    unpriced_tokens INTEGER NOT NULL DEFAULT 0,
    cost REAL NOT NULL DEFAULT 0,
    PRIMARY KEY (month, model)
) STRICT;
CREATE TRIGGER request_made AFTER INSERT ON requests BEGIN
    INSERT OR IGNORE INTO spending (month, model) VALUES (substr(new.at, 1, 7), new.model);
    UPDATE spending SET
        requests = requests + 1,
        tokens = tokens + new.input_tokens + new.output_tokens,
        unpriced_tokens = unpriced_tokens + (new.cost IS NULL) * (new.input_tokens + new.output_tokens),
        cost = cost + coalesce(new.cost, 0)
    WHERE month = substr(new.at, 1, 7) AND model = new.model;
END;
CREATE TRIGGER request_settled AFTER UPDATE ON requests BEGIN
    UPDATE spending SET
        tokens = tokens + new.input_tokens + new.output_tokens - old.input_tokens - old.output_tokens,
        unpriced_tokens = unpriced_tokens + (new.cost IS NULL) * (new.input_tokens + new.output_tokens)
            - (old.cost IS NULL) * (old.input_tokens + old.output_tokens),
        cost = cost + coalesce(new.cost, 0) - coalesce(old.cost, 0)
    WHERE month = substr(new.at, 1, 7) AND model = new.model;
END;

CREATE TABLE evaluations (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    created_at TEXT NOT NULL,
    setup TEXT NOT NULL,
    finished INTEGER NOT NULL DEFAULT 0,
    regressed INTEGER NOT NULL DEFAULT 0,
    progress TEXT
) STRICT;

CREATE TABLE evaluated_cases (
    evaluation_id INTEGER NOT NULL REFERENCES evaluations,
    case_id INTEGER NOT NULL REFERENCES cases ON DELETE CASCADE,
    outcome TEXT NOT NULL,
    PRIMARY KEY (evaluation_id, case_id)
) STRICT;
CREATE INDEX evaluated_cases_by_case ON evaluated_cases (case_id);

CREATE TABLE questions (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    created_at TEXT NOT NULL,
    owner TEXT NOT NULL,
    owner_name TEXT NOT NULL,
    question TEXT NOT NULL,
    options TEXT NOT NULL,
    waiting INTEGER NOT NULL DEFAULT 1,  -- it has neither a consensus nor a decision
    tier TEXT,
    stopped TEXT,
    steps TEXT NOT NULL DEFAULT '{}',
    result TEXT
) STRICT;
CREATE INDEX questions_waiting ON questions (waiting);
CREATE INDEX questions_unfinished ON questions (owner) WHERE result IS NULL;

CREATE TABLE question_decisions (
    id INTEGER PRIMARY KEY,
    question_id INTEGER NOT NULL REFERENCES questions ON DELETE CASCADE,
    person TEXT NOT NULL,
    name TEXT NOT NULL,
    at TEXT NOT NULL,
    choice TEXT NOT NULL,
    picked INTEGER,
    answer TEXT NOT NULL,
    note TEXT NOT NULL
) STRICT;
CREATE INDEX question_decisions_by_question ON question_decisions (question_id);
CREATE TRIGGER question_decisions_never_change BEFORE UPDATE ON question_decisions BEGIN
    SELECT RAISE(ABORT, 'decisions are append-only');
END;
CREATE TRIGGER question_decisions_go_only_with_their_question BEFORE DELETE ON question_decisions
WHEN EXISTS (SELECT 1 FROM questions WHERE id = old.question_id) BEGIN
    SELECT RAISE(ABORT, 'decisions are append-only');
END;

-- A row for each deletion whose traces may still be in the file. store/erasing.py clears them.
CREATE TABLE deletions (id INTEGER PRIMARY KEY AUTOINCREMENT) STRICT;
