/** The sources of package.json's `exports`, by their names in dist. */
export const libraryEntries = {
  theory: "apps/cli/src/library/theory.ts",
};
