/** Each entry takes the store from its index to the next format. Released entries never change. */
export const MIGRATIONS: string[] = [
  `
  CREATE TABLE datasets (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL UNIQUE,
    simulated INTEGER NOT NULL
  ) STRICT;

  -- Market data is only ever added to. Each row names the version that brought it, so any version can be read again.
  CREATE TABLE dataset_versions (
    dataset_id INTEGER NOT NULL REFERENCES datasets ON DELETE CASCADE,
    version INTEGER NOT NULL,
    created_at TEXT NOT NULL,
    benchmark TEXT,
    totals TEXT NOT NULL,
    PRIMARY KEY (dataset_id, version)
  ) STRICT;

  CREATE TABLE stocks (
    id INTEGER PRIMARY KEY,
    dataset_id INTEGER NOT NULL REFERENCES datasets ON DELETE CASCADE,
    ticker TEXT NOT NULL,
    UNIQUE (dataset_id, ticker)
  ) STRICT;

  CREATE TABLE stock_facts (
    stock_id INTEGER NOT NULL REFERENCES stocks ON DELETE CASCADE,
    version INTEGER NOT NULL,
    company TEXT,
    sector TEXT,
    exchange TEXT NOT NULL,
    market_value REAL,
    PRIMARY KEY (stock_id, version)
  ) STRICT;

  -- The bars that a version added or restated, as float64 rows: see market/bars.ts.
  CREATE TABLE price_layers (
    stock_id INTEGER NOT NULL REFERENCES stocks ON DELETE CASCADE,
    version INTEGER NOT NULL,
    bars BLOB NOT NULL,
    PRIMARY KEY (stock_id, version)
  ) STRICT;

  CREATE TABLE news (
    id INTEGER PRIMARY KEY,
    dataset_id INTEGER NOT NULL REFERENCES datasets ON DELETE CASCADE,
    stock_id INTEGER NOT NULL REFERENCES stocks ON DELETE CASCADE,
    version INTEGER NOT NULL,
    published_at INTEGER NOT NULL,
    time_known INTEGER NOT NULL,
    headline TEXT NOT NULL,
    -- Of the headline, so that a repeat is found without comparing it with all that share its moment.
    digest INTEGER NOT NULL
  ) STRICT;
  CREATE INDEX news_by_stock ON news (stock_id, published_at, digest, version);
  CREATE INDEX news_by_time ON news (dataset_id, published_at, digest, version);

  CREATE TABLE scorers (
    id INTEGER PRIMARY KEY,
    key TEXT NOT NULL UNIQUE,
    facts TEXT NOT NULL,
    weights BLOB
  ) STRICT;

  CREATE TABLE scorer_totals (
    dataset_id INTEGER NOT NULL REFERENCES datasets ON DELETE CASCADE,
    scorer_id INTEGER NOT NULL REFERENCES scorers,
    scored INTEGER NOT NULL,
    revision INTEGER NOT NULL,
    PRIMARY KEY (dataset_id, scorer_id)
  ) STRICT;

  CREATE TABLE score_cache (
    scorer_id INTEGER NOT NULL REFERENCES scorers,
    text_digest BLOB NOT NULL,
    features BLOB NOT NULL,
    PRIMARY KEY (scorer_id, text_digest)
  ) STRICT;

  -- float32 vectors of the scorer's width. A new revision supersedes an old one without removing it.
  CREATE TABLE news_features (
    revision INTEGER PRIMARY KEY AUTOINCREMENT,
    news_id INTEGER NOT NULL REFERENCES news ON DELETE CASCADE,
    scorer_id INTEGER NOT NULL REFERENCES scorers,
    features BLOB NOT NULL
  ) STRICT;
  CREATE INDEX features_by_item ON news_features (news_id, scorer_id);

  CREATE TABLE true_edges (
    dataset_id INTEGER NOT NULL REFERENCES datasets ON DELETE CASCADE,
    source TEXT NOT NULL,
    target TEXT NOT NULL,
    lag INTEGER NOT NULL
  ) STRICT;

  CREATE TABLE prior_versions (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    dataset_id INTEGER NOT NULL REFERENCES datasets ON DELETE CASCADE,
    name TEXT NOT NULL,
    version INTEGER NOT NULL,
    created_at TEXT NOT NULL,
    change TEXT NOT NULL,
    count INTEGER NOT NULL,
    -- Gzipped JSON: every edit is a version, and a rule can make thousands of statements.
    statements BLOB NOT NULL,
    UNIQUE (dataset_id, name, version)
  ) STRICT;

  CREATE TABLE jobs (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    kind TEXT NOT NULL,
    subject TEXT NOT NULL,
    input TEXT NOT NULL,
    status TEXT NOT NULL,
    owner TEXT NOT NULL,
    created_at TEXT NOT NULL,
    notes TEXT NOT NULL DEFAULT '[]',
    failure TEXT
  ) STRICT;

  CREATE TABLE runs (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL UNIQUE,
    created_at TEXT NOT NULL,
    job_id INTEGER REFERENCES jobs,
    dataset_id INTEGER NOT NULL REFERENCES datasets,
    data_version INTEGER NOT NULL,
    scorer_id INTEGER REFERENCES scorers,
    score_revision INTEGER NOT NULL,
    prior_version_id INTEGER REFERENCES prior_versions,
    parent_id INTEGER REFERENCES runs ON DELETE SET NULL,
    preset TEXT NOT NULL,
    settings TEXT NOT NULL,
    seed INTEGER NOT NULL,
    engine TEXT NOT NULL,
    split TEXT NOT NULL,
    warnings TEXT NOT NULL,
    trained INTEGER NOT NULL DEFAULT 0,
    median_step_ms REAL,
    training_seconds REAL
  ) STRICT;

  -- One trained model of a run. Its arrays are files: see store/run-files.ts.
  CREATE TABLE members (
    run_id INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
    member INTEGER NOT NULL,
    plan TEXT NOT NULL,
    best_epoch INTEGER,
    PRIMARY KEY (run_id, member)
  ) STRICT;

  CREATE TABLE epochs (
    run_id INTEGER NOT NULL,
    member INTEGER NOT NULL,
    epoch INTEGER NOT NULL,
    figures TEXT NOT NULL,
    PRIMARY KEY (run_id, member, epoch),
    FOREIGN KEY (run_id, member) REFERENCES members ON DELETE CASCADE
  ) STRICT;
  `,
  `
  ALTER TABLE stock_facts ADD COLUMN alias_of TEXT;
  ALTER TABLE runs ADD COLUMN stocks TEXT NOT NULL DEFAULT 'null';

  -- What the user decided about a finding of the health check: see market/health.ts.
  CREATE TABLE verdicts (
    stock_id INTEGER NOT NULL REFERENCES stocks ON DELETE CASCADE,
    version INTEGER NOT NULL,
    fault TEXT NOT NULL,
    day INTEGER NOT NULL,
    action TEXT NOT NULL,
    PRIMARY KEY (stock_id, version, fault, day)
  ) STRICT;

  CREATE TABLE import_answers (
    dataset_id INTEGER NOT NULL REFERENCES datasets ON DELETE CASCADE,
    signature TEXT NOT NULL,
    answers TEXT NOT NULL,
    PRIMARY KEY (dataset_id, signature)
  ) STRICT;
  `,
  `
  ALTER TABLE runs ADD COLUMN walk TEXT NOT NULL DEFAULT 'null';
  ALTER TABLE runs ADD COLUMN skill TEXT;

  CREATE TABLE test_looks (
    dataset_id INTEGER NOT NULL REFERENCES datasets ON DELETE CASCADE,
    model TEXT NOT NULL,
    portfolio TEXT NOT NULL,
    first TEXT NOT NULL,
    last TEXT NOT NULL,
    PRIMARY KEY (dataset_id, model, portfolio, first, last)
  ) STRICT;

  CREATE TABLE journal (
    id INTEGER PRIMARY KEY,
    dataset_id INTEGER NOT NULL REFERENCES datasets ON DELETE CASCADE,
    run_id INTEGER NOT NULL,
    run TEXT NOT NULL,
    made_at TEXT NOT NULL,
    last_day INTEGER NOT NULL,
    tickers TEXT NOT NULL,
    probability BLOB NOT NULL
  ) STRICT;
  CREATE INDEX journal_by_run ON journal (run_id, last_day);
  `,
  `
  UPDATE runs SET settings = json_patch(settings, '{"architecture": "causal", "volatilityScaling": false, "newsWeighting": "equal",
    "ownPrices": false, "graph": "learned", "linkAbsence": true, "edgeContext": "lag", "calibration": "slope"}');
  ALTER TABLE runs ADD COLUMN note TEXT NOT NULL DEFAULT '';

  CREATE TABLE experiments (id INTEGER PRIMARY KEY, name TEXT NOT NULL UNIQUE, plan TEXT NOT NULL) STRICT;
  CREATE TABLE cell_results (key TEXT PRIMARY KEY, result TEXT NOT NULL) STRICT;
  `,
  `
  -- Data sets. The new columns are null in rows of earlier formats.
  ALTER TABLE dataset_versions ADD COLUMN change TEXT;
  ALTER TABLE dataset_versions ADD COLUMN closing_times TEXT;
  ALTER TABLE dataset_versions ADD COLUMN undo_record TEXT;
  -- The later version from which this one's rows no longer count: see store/undo.ts.
  ALTER TABLE dataset_versions ADD COLUMN undone_in INTEGER;
  -- A null kind is read off the ticker.
  ALTER TABLE stock_facts ADD COLUMN kind TEXT;
  ALTER TABLE stock_facts ADD COLUMN delisted_on TEXT;
  -- For an adjusted split.
  ALTER TABLE verdicts ADD COLUMN divisor REAL;

  -- What a version's files said of a stock besides its bars, as JSON: see store/price-sources.ts.
  CREATE TABLE price_sources (
    stock_id INTEGER NOT NULL REFERENCES stocks ON DELETE CASCADE,
    version INTEGER NOT NULL,
    source TEXT NOT NULL,
    PRIMARY KEY (stock_id, version)
  ) STRICT;

  -- Scorers. The recipe is the ScorerSpec that opens one again.
  ALTER TABLE scorers ADD COLUMN recipe TEXT;
  -- Higher for the scorer that was put to work later.
  ALTER TABLE scorers ADD COLUMN last_use INTEGER;
  -- Earlier formats kept a recipe in a job's input. A job that finished names its scorer's label in its notes, and one that
  -- was paused names nothing. Either tells only if no other scorer of the data set fits.
  WITH matches AS (
    SELECT jobs.id AS job_id, min(scorers.id) AS scorer_id, input -> 'scorer' AS recipe, status = 'succeeded' AS finished
    FROM jobs JOIN datasets ON datasets.name = subject
    JOIN scorer_totals ON dataset_id = datasets.id JOIN scorers ON scorers.id = scorer_id
    WHERE jobs.kind = 'score' AND status != 'failed' AND input ->> '$.scorer.kind' = facts ->> 'kind'
      AND (status != 'succeeded' OR instr(notes ->> 0, (facts ->> 'label') || ' scored ') = 1)
    GROUP BY jobs.id HAVING count(*) = 1
  )
  UPDATE scorers SET
    recipe = (SELECT recipe FROM matches WHERE scorer_id = scorers.id ORDER BY finished DESC, job_id DESC),
    last_use = (SELECT max(job_id) FROM matches WHERE scorer_id = scorers.id);
  UPDATE scorers SET recipe = '{"kind":"words"}' WHERE facts ->> 'kind' = 'words';

  -- Runs. Those of earlier formats go on reading prices as they were trained to, and so do their retrainings: see
  -- market/first-rules.ts. They also let a belief override a ban, which their retrainings do not: see features/priors/priors.ts.
  ALTER TABLE runs ADD COLUMN price_rules TEXT NOT NULL DEFAULT 'first';
  ALTER TABLE runs ADD COLUMN bans_win INTEGER NOT NULL DEFAULT 1;
  UPDATE runs SET bans_win = 0;
  -- The first formats kept no fit, which takes the engine to work out: see features/runs/run-fit.ts.
  -- Their runs had no verdict on their skill, and could not walk forward.
  ALTER TABLE runs ADD COLUMN awaits_fit INTEGER NOT NULL DEFAULT 0;
  UPDATE runs SET awaits_fit = 1 WHERE trained AND skill IS NULL AND walk = 'null';
  -- Decoys are no longer trained models, so every member is a seed.
  DELETE FROM members WHERE plan ->> 'role' = 'decoy';
  ALTER TABLE members DROP COLUMN plan;

  -- The journal. The session that a forecast was made for is null in entries of earlier formats.
  ALTER TABLE journal ADD COLUMN day INTEGER;
  `
]
