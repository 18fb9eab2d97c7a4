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
