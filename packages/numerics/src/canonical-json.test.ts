import { expect, test } from "vitest";
import { canonicalJson } from "./canonical-json.ts";

test("key order and the sign of zero leave no trace", () => {
  expect(canonicalJson({ b: [-0, { y: null, x: true }], 10: "é\n", 9: 1e21, a: undefined })).toBe(
    '{"10":"é\\n","9":1e+21,"b":[0,{"x":true,"y":null}]}',
  );
});

test("keys that mean something to JavaScript stay text", () => {
  const text = '{"__proto__":{"a":1},"constructor":2,"toJSON":3}';
  expect(canonicalJson(JSON.parse(text))).toBe(text);
});

test.each([Number.NaN, Number.POSITIVE_INFINITY, undefined])("%s is not passed off as null", (value) => {
  expect(() => canonicalJson([value])).toThrow("has no JSON form");
});
