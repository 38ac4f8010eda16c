// Unpacks an archive from standard input into the folder that the last argument names, whole or not at all.
// An archive is gzip of a line of JSON, which gives each file's path and length, and then the files.
const { existsSync, mkdirSync, mkdtempSync, renameSync, rmSync, writeFileSync } = require('node:fs');
const { dirname, join } = require('node:path');
const { buffer } = require('node:stream/consumers');
const { gunzipSync } = require('node:zlib');

/** @param {string} target */
async function unpack(target) {
  const content = gunzipSync(await buffer(process.stdin));
  let offset = content.indexOf('\n') + 1;
  const draft = mkdtempSync(`${target}.part-`);
  try {
    for (const [path, length] of JSON.parse(content.toString('utf8', 0, offset))) {
      mkdirSync(dirname(join(draft, path)), { recursive: true });
      writeFileSync(join(draft, path), content.subarray(offset, offset + length));
      offset += length;
    }
    renameSync(draft, target);
  } catch (error) {
    // Another host with the same home may have been first.
    if (!existsSync(target)) throw error;
  } finally {
    rmSync(draft, { recursive: true, force: true });
  }
}

unpack(process.argv[process.argv.length - 1]).catch((error) => {
  console.error(error.message);
  process.exitCode = 1;
});
