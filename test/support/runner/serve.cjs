// Usage: node serve.cjs <dist> <request pipe> <reply pipe>
// Runs the built `pawl` again and again in this one process, which spares each run the start of Node and the compiler.
// Pawl can bear that, since its resident also serves call after call.
const fs = require("node:fs");
const { createRequire } = require("node:module");
const path = require("node:path");
const vm = require("node:vm");

const [dist, requestPipe, replyPipe] = process.argv.slice(2);
const { readSync, writeSync } = fs;
const LIMIT_MS = 170_000;

const startedTimers = [];

/** A timer must not outlive its run. */
const tracked =
  (start) =>
  (...args) => {
    startedTimers.push(start(...args));
    return startedTimers.at(-1);
  };
Object.assign(globalThis, { setTimeout: tracked(setTimeout), setInterval: tracked(setInterval) });

/** Nor must the watchdog's thread, which would take a later run for a hang. */
const startedThreads = [];
process.on("worker", (thread) => startedThreads.push(thread));

/** The hook's bundle is one function, and no module. */
function loadHook() {
  const filename = path.join(dist, "hook.cjs");
  const bundle = { exports: {} };
  vm.runInThisContext(fs.readFileSync(filename, "utf8"), { filename })(bundle, createRequire(filename), dist);
  return bundle.exports;
}

const hook = loadHook();
const program = require(path.join(dist, "program.cjs"));

/** Gives the run these standard streams. Returns what it writes to them. */
function redirect(input) {
  const output = { 1: [], 2: [] };
  let unread = Buffer.from(input);
  fs.readSync = (fd, buffer, offset, length, ...rest) => {
    if (fd !== 0) return readSync(fd, buffer, offset, length, ...rest);
    const count = unread.copy(buffer, offset, 0, length);
    unread = unread.subarray(count);
    return count;
  };
  fs.writeSync = (fd, data, ...rest) => {
    if (!output[fd]) return writeSync(fd, data, ...rest);
    output[fd].push(Buffer.from(data));
    return Buffer.byteLength(data);
  };
  process.stdout.write = (text) => fs.writeSync(1, text);
  process.stderr.write = (text) => fs.writeSync(2, text);
  return output;
}

async function run({ args, cwd, env, input }) {
  process.chdir(cwd);
  for (const name of Object.keys(process.env)) delete process.env[name];
  Object.assign(process.env, env);
  const output = redirect(input);

  const result = await new Promise((resolve, reject) => {
    process.exitCode = 0;
    process.exit = (code = process.exitCode) => {
      process.emit("exit", code);
      resolve({ status: code, stdout: String(Buffer.concat(output[1])), stderr: String(Buffer.concat(output[2])) });
      if (args[0] !== "hook") throw new Error("It has exited"); // commander must not go on
    };
    setTimeout(reject, LIMIT_MS, new Error(`pawl ${args.join(" ")} did not end`));
    if (args[0] === "hook") hook.serve({ host: args[1] });
    else
      program
        .run(["node", "pawl", ...args])
        .then(() => process.exit())
        .catch(reject);
  });

  for (const timer of startedTimers.splice(0)) clearTimeout(timer);
  await new Promise(setImmediate); // a thread is announced after it has been started
  for (const thread of startedThreads.splice(0)) await thread.terminate();
  for (const name of ["uncaughtException", "exit"]) process.removeAllListeners(name);
  for (const stream of [process.stdout, process.stderr]) stream.removeAllListeners("error");
  return result;
}

async function serve() {
  for (;;) {
    const request = JSON.parse(await fs.promises.readFile(requestPipe, "utf8"));
    const reply = await run(request).catch((error) => ({ failure: error.stack }));
    fs.writeFileSync(replyPipe, JSON.stringify(reply));
  }
}

// The tests' process has gone. A plain exit would wait for the pipe to open.
process.stdin.on("close", () => process.kill(0, "SIGKILL")).resume();
void serve();
