// A server of static files for this machine alone: node serve.mjs FOLDER [PORT]. It sends no special headers.
import { createReadStream } from "node:fs";
import { stat } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join, resolve, sep } from "node:path";
import { pipeline } from "node:stream/promises";
import { fileURLToPath } from "node:url";

/** @type {Record<string, string>} */
const types = {
  ".css": "text/css",
  ".html": "text/html; charset=utf-8",
  ".jpg": "image/jpeg",
  ".js": "text/javascript",
  ".json": "application/json",
  ".mjs": "text/javascript",
  ".png": "image/png",
  ".svg": "image/svg+xml",
  ".wasm": "application/wasm",
  ".webp": "image/webp",
};

/**
 * @param {string} folder
 * @param {number} port With 0, any that is free.
 * @returns {Promise<{url: string, close(): void}>} The URL ends in a slash.
 */
export function serve(folder, port = 0) {
  const root = resolve(folder) + sep;
  const server = createServer(async (request, response) => {
    try {
      const path = decodeURIComponent(new URL(request.url ?? "/", "http://localhost").pathname);
      const file = join(root, path, path.endsWith("/") ? "index.html" : "");
      const found = file.startsWith(root) ? await stat(file) : undefined;
      if (!found?.isFile()) throw new Error("not a file of the site");
      const type = types[extname(file)] ?? "application/octet-stream";
      response.writeHead(200, { "Content-Type": type, "Content-Length": found.size, "Cache-Control": "no-cache" });
      await pipeline(createReadStream(file), response);
    } catch {
      if (!response.headersSent) response.writeHead(404, { "Content-Type": "text/plain" }).end("Not found\n");
    }
  });
  return new Promise((listening, failed) => {
    server.on("error", failed).listen(port, "127.0.0.1", () => {
      const address = /** @type {import("node:net").AddressInfo} */ (server.address());
      listening({ url: `http://127.0.0.1:${address.port}/`, close: () => server.close().closeAllConnections() });
    });
  });
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const [folder, port = "8080"] = process.argv.slice(2);
  try {
    console.log((await serve(folder, Number(port))).url);
  } catch (error) {
    console.error(`cannot serve on port ${port}: ${error instanceof Error ? error.message : error}`);
    process.exitCode = 1;
  }
}
