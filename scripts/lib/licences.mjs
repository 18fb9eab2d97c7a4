import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { root } from "./run.mjs";

const PACKAGE_FOLDER = /^.*node_modules\/(?:@[^/]+\/)?[^/]+/;
const LICENCE_FILE = /^(licen[cs]e|copying|notice)/i;

/** The licence texts of the packages that the given files (relative to the root) belong to. */
export function thirdPartyLicences(files) {
  const folders = new Set(files.flatMap((file) => file.match(PACKAGE_FOLDER) ?? []));
  const sections = [...folders].sort().map((folder) => describePackage(join(root, folder)));
  return ["hstar bundles the following packages.", ...sections].join(`\n\n${"=".repeat(80)}\n`);
}

function describePackage(folder) {
  const { name, version, license, repository } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
  const texts = readdirSync(folder, { withFileTypes: true })
    .filter((entry) => entry.isFile() && LICENCE_FILE.test(entry.name))
    .map((entry) => readFileSync(join(folder, entry.name), "utf8").trim());
  // This licence asks for its text and the place of the source, and resvg's package has no file for either.
  if (license === "MPL-2.0" && texts.length === 0) {
    const text = readFileSync(join(root, "scripts/licences/MPL-2.0.txt"), "utf8").trim();
    texts.push(`Source: ${repository.url ?? repository}`, text);
  }
  return [`${name} ${version} (${license})`, ...texts].join("\n\n");
}
