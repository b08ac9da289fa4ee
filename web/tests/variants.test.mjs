import assert from "node:assert/strict";
import { test } from "node:test";
import { blank, start } from "./probe.mjs";

test("the native tests' shader variants compile, with a clean console", async (context) => {
  const { page, problems } = await blank(context);
  page.setDefaultTimeout(900_000);
  const { text } = await (await start(page, "variants")).take("variants");
  context.diagnostic(text);
  assert.match(text, /^\d{3} built$/);
  assert.deepEqual(problems, []);
});
