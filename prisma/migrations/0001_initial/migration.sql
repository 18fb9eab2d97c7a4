-- CreateTable
CREATE TABLE "deployment" (
    "id" INTEGER NOT NULL,
    "prefix" TEXT NOT NULL,
    "reconciled_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "deployment_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "sweep" (
    "id" TEXT NOT NULL,
    "number" SERIAL NOT NULL,
    "name" TEXT,
    "study" TEXT NOT NULL,
    "spec" TEXT NOT NULL,
    "description" TEXT NOT NULL,
    "notes" TEXT[],
    "closing_notes" TEXT[],
    "fingerprint" TEXT NOT NULL,
    "state" TEXT NOT NULL,
    "idempotency_key" TEXT,
    "planned" BIGINT NOT NULL DEFAULT 0,
    "total" BIGINT NOT NULL DEFAULT 0,
    "computed" BIGINT NOT NULL DEFAULT 0,
    "reused" BIGINT NOT NULL DEFAULT 0,
    "failed_cells" INTEGER NOT NULL DEFAULT 0,
    "cpu_seconds" DOUBLE PRECISION NOT NULL DEFAULT 0,
    "submitted_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "started_at" TIMESTAMPTZ(3),
    "finished_at" TIMESTAMPTZ(3),

    CONSTRAINT "sweep_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "series" (
    "id" BIGSERIAL NOT NULL,
    "key" BYTEA NOT NULL,

    CONSTRAINT "series_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "chunk" (
    "series_id" BIGINT NOT NULL,
    "first" INTEGER NOT NULL,
    "count" INTEGER NOT NULL,
    "estimates" BYTEA NOT NULL,
    "outcomes" BYTEA NOT NULL,

    CONSTRAINT "chunk_pkey" PRIMARY KEY ("series_id","first","count")
);

-- CreateTable
CREATE TABLE "result_row" (
    "sweep" INTEGER NOT NULL,
    "ordinal" INTEGER NOT NULL,
    "series_id" BIGINT,
    "columns" JSONB NOT NULL,

    CONSTRAINT "result_row_pkey" PRIMARY KEY ("sweep","ordinal")
);

-- CreateTable
CREATE TABLE "result_bounds" (
    "sweep" INTEGER NOT NULL,
    "name" TEXT NOT NULL,
    "block" INTEGER NOT NULL,
    "low" DOUBLE PRECISION NOT NULL,
    "high" DOUBLE PRECISION NOT NULL,
    "texts" INTEGER NOT NULL,

    CONSTRAINT "result_bounds_pkey" PRIMARY KEY ("sweep","name","block")
);

-- CreateTable
CREATE TABLE "optimum_row" (
    "sweep" INTEGER NOT NULL,
    "ordinal" INTEGER NOT NULL,
    "columns" JSONB NOT NULL,

    CONSTRAINT "optimum_row_pkey" PRIMARY KEY ("sweep","ordinal")
);

-- CreateTable
CREATE TABLE "profile_row" (
    "sweep" INTEGER NOT NULL,
    "ordinal" INTEGER NOT NULL,
    "result" INTEGER NOT NULL,

    CONSTRAINT "profile_row_pkey" PRIMARY KEY ("sweep","ordinal")
);

-- CreateTable
CREATE TABLE "task" (
    "id" UUID NOT NULL,
    "sweep_id" TEXT NOT NULL,
    "work" TEXT NOT NULL,
    "rank" DOUBLE PRECISION NOT NULL,
    "state" TEXT NOT NULL,
    "urgent" BOOLEAN NOT NULL,
    "parent_id" UUID,
    "waits_for" INTEGER NOT NULL,
    "starts" INTEGER NOT NULL DEFAULT 0,

    CONSTRAINT "task_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "failure" (
    "sweep_id" TEXT NOT NULL,
    "cell" INTEGER NOT NULL,
    "replication" INTEGER,
    "message" TEXT NOT NULL,
    "parameters" TEXT NOT NULL,

    CONSTRAINT "failure_pkey" PRIMARY KEY ("sweep_id","cell")
);

-- CreateTable
CREATE TABLE "worker" (
    "id" TEXT NOT NULL,
    "host" TEXT NOT NULL,
    "pid" INTEGER NOT NULL,
    "version" TEXT NOT NULL,
    "threads" INTEGER NOT NULL,
    "busy" INTEGER NOT NULL,
    "studies" TEXT[],
    "fingerprints" TEXT[],
    "started_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "seen_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "worker_pkey" PRIMARY KEY ("id")
);

-- CreateIndex
CREATE UNIQUE INDEX "sweep_number_key" ON "sweep"("number");

-- CreateIndex
CREATE UNIQUE INDEX "sweep_idempotency_key_key" ON "sweep"("idempotency_key");

-- CreateIndex
CREATE INDEX "sweep_name_idx" ON "sweep"("name");

-- CreateIndex
CREATE INDEX "sweep_state_idx" ON "sweep"("state");

-- CreateIndex
CREATE UNIQUE INDEX "series_key_key" ON "series"("key");

-- CreateIndex
CREATE INDEX "result_row_series_id_idx" ON "result_row"("series_id");

-- CreateIndex
CREATE INDEX "task_sweep_id_state_rank_idx" ON "task"("sweep_id", "state", "rank");

-- AddForeignKey
ALTER TABLE "result_row" ADD CONSTRAINT "result_row_series_id_fkey" FOREIGN KEY ("series_id") REFERENCES "series"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "task" ADD CONSTRAINT "task_sweep_id_fkey" FOREIGN KEY ("sweep_id") REFERENCES "sweep"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "failure" ADD CONSTRAINT "failure_sweep_id_fkey" FOREIGN KEY ("sweep_id") REFERENCES "sweep"("id") ON DELETE CASCADE ON UPDATE CASCADE;
-- Random doubles do not compress, and uncompressed values can be read in part.
ALTER TABLE "chunk" ALTER COLUMN "estimates" SET STORAGE EXTERNAL;

-- The views of docs/queries.md. Their names and columns are public; hstar itself reads none of them.
CREATE VIEW "sweeps" AS
SELECT id, name, study, state, spec::json AS spec, fingerprint, cpu_seconds, submitted_at, started_at, finished_at
FROM sweep WHERE state <> 'deleting';

-- Not public: what the three tables of summaries share.
CREATE VIEW "typed_row" AS
SELECT r.kind, s.id AS sweep, s.name, r.ordinal,
    r.columns->>'study' AS study,
    (r.columns->>'seed')::bigint AS seed,
    r.columns->>'estimator' AS estimator,
    r.columns->>'target' AS target,
    r.columns->>'status' AS status,
    r.columns->>'note' AS note,
    (r.columns->>'replications')::int AS replications,
    (r.columns->>'undefined')::int AS undefined,
    (r.columns->>'diverged')::int AS diverged,
    (r.columns->>'unstable')::int AS unstable,
    r.columns->>'stopped' AS stopped,
    (r.columns->>'truth')::float8 AS truth,
    (r.columns->>'mean')::float8 AS mean,
    (r.columns->>'bias')::float8 AS bias,
    (r.columns->>'biasSe')::float8 AS bias_se,
    (r.columns->>'variance')::float8 AS variance,
    (r.columns->>'mse')::float8 AS mse,
    (r.columns->>'mseSe')::float8 AS mse_se,
    (r.columns->>'medianAbsError')::float8 AS median_abs_error,
    (r.columns->>'medianAbsErrorSe')::float8 AS median_abs_error_se,
    (r.columns->>'mseRatio')::float8 AS mse_ratio,
    (r.columns->>'mseRatioSe')::float8 AS mse_ratio_se,
    (r.columns->>'theoryMse')::float8 AS theory_mse,
    r.columns - '{study,seed,estimator,target,status,note,replications,undefined,diverged,unstable,stopped,truth,mean,
        bias,biasSe,variance,mse,mseSe,medianAbsError,medianAbsErrorSe,mseRatio,mseRatioSe,theoryMse}'::text[] AS other
FROM sweep s JOIN (
    SELECT 'results' AS kind, sweep, ordinal, columns FROM result_row
    UNION ALL SELECT 'optimum', sweep, ordinal, columns FROM optimum_row
    UNION ALL SELECT 'profile', p.sweep, p.ordinal, r.columns
        FROM profile_row p JOIN result_row r ON r.sweep = p.sweep AND r.ordinal = p.result
) r ON r.sweep = s.number
WHERE s.state <> 'deleting';

CREATE VIEW "results" AS
SELECT sweep, name, ordinal, study, seed, estimator, target, status, note, replications, undefined, diverged, unstable,
    stopped, truth, mean, bias, bias_se, variance, mse, mse_se,
    median_abs_error, median_abs_error_se, mse_ratio, mse_ratio_se, theory_mse, other
FROM typed_row WHERE kind = 'results';

CREATE VIEW "optimum" AS
SELECT sweep, name, ordinal, study, seed, estimator, target, status, note, replications, undefined, diverged, unstable,
    stopped, truth, mean, bias, bias_se, variance, mse, mse_se,
    median_abs_error, median_abs_error_se, mse_ratio, mse_ratio_se, theory_mse,
    (other->>'bracketLow')::float8 AS bracket_low,
    (other->>'bracketHigh')::float8 AS bracket_high,
    translate(other->>'ties', '[]', '{}')::float8[] AS ties,
    (other->>'pBest')::float8 AS p_best,
    other->>'edge' AS edge,
    (other->>'theoryOptimum')::float8 AS theory_optimum,
    (other->>'theoryOptimumMse')::float8 AS theory_optimum_mse,
    other->>'theoryEdge' AS theory_edge,
    (other->>'slope')::float8 AS slope,
    (other->>'slopeLow')::float8 AS slope_low,
    (other->>'slopeHigh')::float8 AS slope_high,
    (other->>'theorySlope')::float8 AS theory_slope,
    other - '{bracketLow,bracketHigh,ties,pBest,edge,theoryOptimum,theoryOptimumMse,theoryEdge,
        slope,slopeLow,slopeHigh,theorySlope}'::text[] AS other
FROM typed_row WHERE kind = 'optimum';

CREATE VIEW "profile" AS
SELECT sweep, name, ordinal, study, seed, estimator, target, status, note, replications, undefined, diverged, unstable,
    stopped, truth, mean, bias, bias_se, variance, mse, mse_se,
    median_abs_error, median_abs_error_se, mse_ratio, mse_ratio_se, theory_mse, other
FROM typed_row WHERE kind = 'profile';

-- A double is its significand times a power of two. The power is applied in halves, each a normal number, so no step rounds.
CREATE VIEW "replications" AS
SELECT s.id AS sweep, r.ordinal, replication,
    CASE WHEN outcome = 1 THEN NULL
        WHEN exponent = 2047 AND fraction > 0 THEN 'NaN'::float8
        WHEN exponent = 2047 THEN sign * 'Infinity'::float8
        ELSE sign * (fraction + (least(exponent, 1)::bigint << 52))::float8
            * power(2::float8, shift / 2) * power(2::float8, shift - shift / 2)
    END AS estimate,
    (ARRAY['ok', 'undefined', 'diverged', 'unstable'])[outcome + 1] AS outcome
FROM sweep s JOIN result_row r ON r.sweep = s.number,
    -- Chunks may overlap, so each starts where those before it end. || fetches its bytes once and not for each estimate.
    LATERAL (
        SELECT first, count, estimates || '' AS estimates, outcomes || '' AS outcomes,
            max(first + count) OVER (ORDER BY first, count ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING) AS covered
        FROM chunk WHERE series_id = r.series_id OFFSET 0) c,
    generate_series(greatest(c.first, c.covered), least(c.first + c.count, (r.columns->>'replications')::int) - 1)
        AS replication,
    LATERAL (
        SELECT get_byte(c.outcomes, replication - c.first) AS outcome,
            (SELECT bit_or(get_byte(c.estimates, 8 * (replication - c.first) + i)::bigint << (8 * i))
                FROM generate_series(0, 7) AS i) AS bits OFFSET 0) packed,
    LATERAL (
        SELECT CASE WHEN bits < 0 THEN -1 ELSE 1 END AS sign, (bits >> 52) & 2047 AS exponent,
            bits & ((1::bigint << 52) - 1) AS fraction, greatest((bits >> 52) & 2047, 1) - 1075 AS shift) parts
WHERE s.state <> 'deleting' AND r.columns->>'status' = 'ok';
