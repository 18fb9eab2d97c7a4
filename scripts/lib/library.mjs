/** The sources of package.json's `exports`, by their names in dist. */
export const libraryEntries = {
  client: "apps/cli/src/library/client.ts",
  study: "apps/cli/src/library/study.ts",
  theory: "apps/cli/src/library/theory.ts",
};
