// Prints the SQL that takes the migrations to schema.prisma, and exits 2 if there is any: the next migration, or drift.
// `prisma migrate` needs a native engine that is downloaded at install, so this drives the WebAssembly one.
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { PGlite } from "@electric-sql/pglite";
import { PrismaPg } from "@prisma/adapter-pg";
import { bindMigrationAwareSqlAdapterFactory, ColumnTypeEnum } from "@prisma/driver-adapter-utils";
import * as engine from "@prisma/schema-engine-wasm/schema_engine_bg";
import pg from "pg";

const prisma = new URL("../../../prisma/", import.meta.url);

async function loadEngine() {
  globalThis.PRISMA_WASM_PANIC_REGISTRY = { set_message: console.error };
  const file = new URL("schema_engine_bg.wasm", import.meta.resolve("@prisma/schema-engine-wasm/schema_engine_bg"));
  const { instance } = await WebAssembly.instantiate(readFileSync(file), { "./schema_engine_bg.js": engine });
  engine.__wbg_set_wasm(instance.exports);
  instance.exports.__wbindgen_start();
}

async function migratedDatabase() {
  const archive = new Blob([readFileSync(new URL("../generated/database.tar.gz", import.meta.url))], {
    type: "application/x-gzip",
  });
  const database = await PGlite.create({ loadDataDir: archive });
  for (const name of readdirSync(new URL("migrations", prisma)).sort()) {
    const file = new URL(`migrations/${name}/migration.sql`, prisma);
    if (existsSync(file)) await database.exec(readFileSync(file, "utf8"));
  }
  return database;
}

// The adapter cannot decode the catalogue types "char" and name, so they are shown to it as text,
// and the engine is then told which columns were "char".
const CHAR = 18;
const AS_TEXT = { [CHAR]: 25, 19: 25, 1002: 1009, 1003: 1009 };

function adapterOver(database) {
  const charColumns = new Set();
  const pool = new pg.Pool();
  pool.query = async ({ text, values }) => {
    const { rows, fields } = await database.query(text, values, { rowMode: "array" });
    for (const field of fields) if (field.dataTypeID === CHAR) charColumns.add(field.name);
    const names = (value, i) =>
      fields[i].dataTypeID === 1003 && typeof value === "string" ? value.slice(1, -1).split(",") : value;
    return {
      rows: rows.map((row) => row.map(names)),
      fields: fields.map((field) => ({ ...field, dataTypeID: AS_TEXT[field.dataTypeID] ?? field.dataTypeID })),
    };
  };
  const factory = new PrismaPg(pool);
  const connect = factory.connect.bind(factory);
  factory.connect = async () => {
    const adapter = await connect();
    const queryRaw = adapter.queryRaw.bind(adapter);
    adapter.queryRaw = async (query) => {
      const result = await queryRaw(query);
      const typeOf = (type, i) => (charColumns.has(result.columnNames[i]) ? ColumnTypeEnum.Character : type);
      return { ...result, columnTypes: result.columnTypes.map(typeOf) };
    };
    return adapter;
  };
  return bindMigrationAwareSqlAdapterFactory(factory);
}

const [database] = await Promise.all([migratedDatabase(), loadEngine()]);
const content = readFileSync(new URL("schema.prisma", prisma), "utf8");
const files = [{ path: "schema.prisma", content }];
const differ = await engine.SchemaEngine.new(
  { datamodels: [["schema.prisma", content]] },
  () => {},
  adapterOver(database),
);
const { stdout, exitCode } = await differ.diff({
  from: { tag: "schemaDatasource", files, configDir: "." },
  to: { tag: "schemaDatamodel", files },
  script: true,
  exitCode: true,
  filters: { externalTables: [], externalEnums: [] },
});
await database.close();
process.stdout.write(stdout ?? "");
process.exitCode = exitCode;
