// The browser draws what the native library draws, from the same scenes.cpp, within WebGPU's default limits.
// Both sides' pictures stay in build/web/pictures.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { PNG } from "pngjs";
import { built, root } from "./browser.mjs";
import { blank, start } from "./probe.mjs";

const folder = join(built, "pictures");
mkdirSync(folder, { recursive: true });

/**
 * The mean difference of their colour channels, out of 255.
 * @param {ArrayLike<number>} one
 * @param {ArrayLike<number>} other
 */
function difference(one, other) {
  assert.equal(one.length, other.length);
  let sum = 0;
  for (let index = 0; index < one.length; ++index) sum += index % 4 < 3 ? Math.abs(one[index] - other[index]) : 0;
  return sum / (one.length * 0.75);
}

/** @type {Record<string, (stats: any) => boolean>} What shows that a sample uses the feature that it is there for. */
const samples = {
  city: (stats) => stats.frustum_culled > 500 && stats.occluded > 500 && stats.draws.shadow.length === 5,
  levels: (stats) => stats.drawn > 300 && stats.triangles < stats.drawn * 100,
  materials: (stats) => stats.draws.transparent > 0,
  crowd: (stats) => stats.draws.shadow.length === 7,
  effects: (stats) => stats.drawn === 4,
  unique: (stats) => stats.objects === 4900 && stats.drawn > 500,
  computed_city: (stats) => stats.computed_triangles === stats.triangles && stats.occluded > 500,
  computed_materials: (stats) => stats.computed_triangles > 0 && stats.draws.transparent > 0,
};

for (const [name, uses] of Object.entries(samples)) {
  test(`${name} looks as it does natively`, async (context) => {
    const native = JSON.parse(String(execFileSync(join(root, "build/default/bin/web_reference"), [name, folder])));
    const { page, problems } = await blank(context);
    const probe = await start(page, name, "width: 256px; height: 160px");
    const pictures = { capture: await probe.take("capture"), canvas: await probe.take("canvas") };
    await probe.state.evaluate(({ program }) => program.stop());

    for (const [kind, { bytes }] of Object.entries(pictures)) {
      const expected = PNG.sync.read(readFileSync(join(folder, `${name}-${kind}-native.png`)));
      const actual = Object.assign(new PNG({ width: 256, height: 160 }), { data: Buffer.from(bytes) });
      writeFileSync(join(folder, `${name}-${kind}-browser.png`), PNG.sync.write(actual));
      const mean = difference(bytes, expected.data);
      context.diagnostic(`${kind}: ${mean.toFixed(2)} of 255`);
      assert.ok(mean <= 2, `the ${kind} differs by ${mean}`);
      assert.ok(difference(bytes.slice(0, bytes.length / 2), bytes.slice(bytes.length / 2)) > 10, "the picture is flat");
    }

    assert.deepEqual(problems, []);
    assert.ok(!(await probe.drain()).includes("message"));
    const stats = JSON.parse(pictures.capture.text);
    assert.ok(uses(stats) && uses(native), pictures.capture.text);
    for (const count of ["objects", "frustum_culled", "occluded", "drawn", "triangles"]) {
      const [ours, theirs] = [stats[count], native[count]];
      assert.ok(Math.abs(ours - theirs) <= 0.02 * theirs, `${count}: ${ours}, and natively ${theirs}`);
    }
  });
}
