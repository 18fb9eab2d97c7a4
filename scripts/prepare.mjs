// npm runs this after `npm install` in a checkout, before `npm pack`, and in its clone for an install from git.
import { lstatSync, mkdirSync, realpathSync, unlinkSync } from "node:fs";
import { join } from "node:path";
import { build } from "./lib/build.mjs";
import { writeDeclarations } from "./lib/declarations.mjs";
import { install } from "./lib/install.mjs";
import { libraryEntries } from "./lib/library.mjs";
import { root } from "./lib/run.mjs";

/**
 * For `npm install -g git+...`, npm runs an inner install in a temporary clone. That one inherits --global, so it
 * links the global folder to the clone, which is deleted before the package is unpacked there.
 */
function undoGlobalLink() {
  const { _PACOTE_NO_PREPARE_, npm_config_global, npm_config_global_prefix, npm_package_name } = process.env;
  if (!_PACOTE_NO_PREPARE_ || npm_config_global !== "true") return;
  const lib = process.platform === "win32" ? "" : "lib";
  const link = join(npm_config_global_prefix, lib, "node_modules", npm_package_name);
  if (lstatSync(link, { throwIfNoEntry: false })?.isSymbolicLink() && realpathSync(link) === realpathSync(root)) {
    unlinkSync(link);
    mkdirSync(link);
  }
}

undoGlobalLink();
install({ testTools: true });
build("bundle");
// Only a package needs these, so `npm start` does not wait for the compiler.
writeDeclarations(Object.values(libraryEntries), join(root, process.env.HSTAR_DIST ?? "dist"));
