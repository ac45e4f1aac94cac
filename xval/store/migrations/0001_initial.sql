CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL) STRICT;

CREATE TABLE saved_keys (
    person TEXT NOT NULL,
    provider TEXT NOT NULL,
    sealed BLOB NOT NULL,
    PRIMARY KEY (person, provider)
) STRICT;

-- A source's long values stand apart, so that listing sources never reads them.
CREATE TABLE sources (
    hash TEXT PRIMARY KEY,
    created_at TEXT NOT NULL,
    used_at TEXT NOT NULL,
    characters INTEGER NOT NULL,
    confidential INTEGER NOT NULL,
    opening TEXT NOT NULL,
    description TEXT NOT NULL,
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

CREATE TABLE source_owners (
    hash TEXT NOT NULL REFERENCES sources ON DELETE CASCADE,
    person TEXT NOT NULL,
    PRIMARY KEY (hash, person)
) STRICT, WITHOUT ROWID;

CREATE TABLE drafts (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    owner TEXT NOT NULL,
    name TEXT,  -- how a command or a program finds the draft again
    UNIQUE (owner, name)
) STRICT;

CREATE TABLE runs (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    created_at TEXT NOT NULL,
    owner TEXT NOT NULL,
    title TEXT NOT NULL,
    fingerprint TEXT NOT NULL,  -- of the whole input, so that the same command resumes the run
    options TEXT NOT NULL,
    state TEXT NOT NULL DEFAULT 'running',
    progress TEXT NOT NULL DEFAULT '',
    notes TEXT NOT NULL DEFAULT '[]',
    confidential INTEGER NOT NULL,
    source_hashes TEXT NOT NULL,
    unread_vouched_by TEXT NOT NULL DEFAULT '',
    draft_id INTEGER REFERENCES drafts,
    version INTEGER,
    draft_hash TEXT,
    superseded INTEGER NOT NULL DEFAULT 0,
    extracted INTEGER NOT NULL DEFAULT 0,
    draft_unread_pages TEXT NOT NULL DEFAULT '[]',
    draft_text TEXT,
    UNIQUE (draft_id, version)
) STRICT;
CREATE INDEX runs_by_fingerprint ON runs (fingerprint);
CREATE INDEX runs_by_draft_text ON runs (draft_hash);
CREATE INDEX runs_running ON runs (id) WHERE state = 'running';

CREATE TABLE run_sources (
    hash TEXT NOT NULL REFERENCES sources,
    run_id INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
    PRIMARY KEY (hash, run_id)
) STRICT, WITHOUT ROWID;
CREATE INDEX run_sources_by_run ON run_sources (run_id);

-- Hashes of a confidential draft's sentences, by which it is known under any name and with any sources.
CREATE TABLE confidential_sentences (
    run_id INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
    wording_key TEXT NOT NULL,
    PRIMARY KEY (run_id, wording_key)
) STRICT, WITHOUT ROWID;
CREATE INDEX confidential_sentences_by_wording ON confidential_sentences (wording_key);

CREATE TABLE cases (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    key TEXT NOT NULL UNIQUE,
    wording_key TEXT NOT NULL,  -- the same for the same words in any context or typography
    claim TEXT NOT NULL,
    context TEXT NOT NULL,
    source_hashes TEXT NOT NULL,
    high_risk INTEGER NOT NULL,
    confidential INTEGER NOT NULL,
    example INTEGER NOT NULL,
    mask_terms TEXT NOT NULL,
    spot_check INTEGER NOT NULL,  -- drawn once; it counts only if the models agree
    retired INTEGER NOT NULL DEFAULT 0,  -- its draft has moved on, and nobody has touched it since
    -- The rest is derived from claims and decisions, so that queues and figures are index reads.
    claim_id INTEGER,
    queue TEXT NOT NULL DEFAULT 'none',
    lane TEXT NOT NULL DEFAULT 'none',
    urgency INTEGER NOT NULL DEFAULT 0,
    reasons TEXT NOT NULL DEFAULT '',
    label TEXT,
    decided_by TEXT,
    scorecard TEXT
) STRICT;
CREATE INDEX cases_by_wording ON cases (wording_key);
-- It holds what the filters read, so that a search does not visit each row.
CREATE INDEX cases_in_order ON cases (lane, urgency, id, queue, confidential, reasons, claim);
CREATE INDEX cases_personal ON cases (lane) WHERE confidential OR queue = 'second_opinion';
CREATE INDEX cases_labelled ON cases (id, label, decided_by, confidential, example) WHERE label IS NOT NULL;
CREATE INDEX cases_by_scorecard ON cases (scorecard) WHERE scorecard IS NOT NULL;

-- The size of each lane, without the cases that only some people are shown.
CREATE TABLE lane_sizes (lane TEXT PRIMARY KEY, cases INTEGER NOT NULL) STRICT;
CREATE TRIGGER lane_changed AFTER UPDATE OF lane, queue, confidential ON cases BEGIN
    UPDATE lane_sizes SET cases = cases - 1
    WHERE lane = old.lane AND NOT (old.confidential OR old.queue = 'second_opinion');
    UPDATE lane_sizes SET cases = cases + 1
    WHERE lane = new.lane AND NOT (new.confidential OR new.queue = 'second_opinion');
END;
CREATE TRIGGER lane_left AFTER DELETE ON cases BEGIN
    UPDATE lane_sizes SET cases = cases - 1
    WHERE lane = old.lane AND NOT (old.confidential OR old.queue = 'second_opinion');
END;
INSERT INTO lane_sizes VALUES ('waiting', 0), ('expert', 0), ('agreed', 0), ('decided', 0);

CREATE TABLE case_sources (
    hash TEXT NOT NULL REFERENCES sources,
    case_id INTEGER NOT NULL REFERENCES cases ON DELETE CASCADE,
    PRIMARY KEY (hash, case_id)
) STRICT, WITHOUT ROWID;
CREATE INDEX case_sources_by_case ON case_sources (case_id);

-- Who may see a confidential case.
CREATE TABLE case_viewers (
    case_id INTEGER NOT NULL REFERENCES cases ON DELETE CASCADE,
    person TEXT NOT NULL,
    PRIMARY KEY (case_id, person)
) STRICT, WITHOUT ROWID;

-- Who checked or decided a case.
CREATE TABLE case_people (
    case_id INTEGER NOT NULL REFERENCES cases ON DELETE CASCADE,
    person TEXT NOT NULL,
    PRIMARY KEY (case_id, person)
) STRICT, WITHOUT ROWID;

CREATE TABLE claims (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    run_id INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
    case_id INTEGER NOT NULL REFERENCES cases ON DELETE CASCADE,
    text TEXT NOT NULL,
    draft_start INTEGER,
    draft_end INTEGER,
    part_of INTEGER,
    previous_id INTEGER,  -- the same claim, or the one it was edited from, in the draft's last version
    added INTEGER NOT NULL DEFAULT 0,  -- by the editor
    must_check INTEGER NOT NULL DEFAULT 0,
    read_whole INTEGER NOT NULL DEFAULT 0,
    open_rounds INTEGER NOT NULL DEFAULT 0,
    status TEXT NOT NULL DEFAULT 'pending',
    trips TEXT NOT NULL DEFAULT '[]',
    scorecard TEXT
) STRICT;
CREATE INDEX claims_by_run ON claims (run_id);
CREATE INDEX claims_by_case ON claims (case_id);
CREATE INDEX claims_by_sentence ON claims (part_of) WHERE part_of IS NOT NULL;
CREATE INDEX claims_by_scorecard ON claims (scorecard) WHERE scorecard IS NOT NULL;

CREATE TABLE reviews (
    claim_id INTEGER NOT NULL REFERENCES claims ON DELETE CASCADE,
    seat INTEGER NOT NULL,  -- 0 for the run's first checker, 1 for its second
    review TEXT NOT NULL,
    PRIMARY KEY (claim_id, seat)
) STRICT;

CREATE TABLE decisions (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    case_id INTEGER NOT NULL REFERENCES cases ON DELETE CASCADE,
    action TEXT NOT NULL,
    verdict TEXT CHECK (verdict IN ('supported', 'contradicted', 'not_enough_information')),
    person TEXT NOT NULL,
    name TEXT NOT NULL,
    at TEXT NOT NULL,
    note TEXT NOT NULL,
    marks TEXT NOT NULL,
    judgements TEXT NOT NULL,
    queued_for TEXT NOT NULL,
    blind INTEGER NOT NULL,
    undoes INTEGER,
    scope TEXT NOT NULL,
    marked_by_person INTEGER NOT NULL,
    imported INTEGER NOT NULL,
    carried_over INTEGER NOT NULL
) STRICT;
CREATE INDEX decisions_by_case ON decisions (case_id, person);
CREATE TRIGGER decisions_never_change BEFORE UPDATE ON decisions BEGIN
    SELECT RAISE(ABORT, 'decisions are append-only');
END;
CREATE TRIGGER decisions_go_only_with_their_case BEFORE DELETE ON decisions
WHEN EXISTS (SELECT 1 FROM cases WHERE id = old.case_id) BEGIN
    SELECT RAISE(ABORT, 'decisions are append-only');
END;

-- Who has been shown which verdicts: a decision is blind only without such a row.
CREATE TABLE cases_seen (
    case_id INTEGER NOT NULL REFERENCES cases ON DELETE CASCADE,
    person TEXT NOT NULL,
    PRIMARY KEY (case_id, person)
) STRICT, WITHOUT ROWID;

CREATE TABLE runs_seen (
    run_id INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
    person TEXT NOT NULL,
    PRIMARY KEY (run_id, person)
) STRICT, WITHOUT ROWID;

CREATE TABLE sign_offs (
    id INTEGER PRIMARY KEY,
    run_id INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
    person TEXT NOT NULL,
    name TEXT NOT NULL,
    at TEXT NOT NULL,
    text_hash TEXT NOT NULL,
    last_decision_id INTEGER NOT NULL,
    last_claim_id INTEGER NOT NULL
) STRICT;
CREATE INDEX sign_offs_by_run ON sign_offs (run_id);

-- Valid answers, as the model gave them. The case is there so that deletion reaches them.
CREATE TABLE answers (
    key TEXT PRIMARY KEY,
    case_id INTEGER NOT NULL REFERENCES cases ON DELETE CASCADE,
    answer TEXT NOT NULL
) STRICT;
CREATE INDEX answers_by_case ON answers (case_id);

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
    progress TEXT NOT NULL DEFAULT ''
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
    stopped TEXT NOT NULL DEFAULT '',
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
