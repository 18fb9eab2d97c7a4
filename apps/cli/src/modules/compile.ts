import { parse } from "acorn";
import { transform } from "sucrase";

/** The JavaScript of a user's file, on the same lines; null for CommonJS, which is left to Node. */
export function compile(text: string, extension: string): string | null {
  if (extension === ".json") {
    JSON.parse(text);
    return `export default JSON.parse(${JSON.stringify(text)});`;
  }
  const isTyped = extension.endsWith("ts");
  const javascript = isTyped ? transform(text, { transforms: ["typescript"], disableESTransforms: true }).code : text;
  if (extension === ".js" && parsesAsScript(text)) return null;
  // V8 would find the same errors, but Node does not pass on their lines.
  parse(javascript, { ecmaVersion: "latest", sourceType: "module" });
  return javascript;
}

function parsesAsScript(text: string): boolean {
  try {
    parse(text, { ecmaVersion: "latest", allowReturnOutsideFunction: true });
    return true;
  } catch {
    return false;
  }
}
