// Runs inside the network namespace: reads a job on stdin, runs the agent beside the model, and prints a report.
import { execFile, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import os from "node:os";
import { json, text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import { workersDone } from "../../support/workers.mjs";
import { startModel } from "./model.mjs";

const { program, args, cwd, env, port, user, script } = await json(process.stdin);

async function runHeadless() {
  const child = spawn(program, args, { cwd, env, stdio: ["ignore", "pipe", "pipe"], timeout: 150_000 });
  const [stdout, stderr, [status]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, "close")]);
  return { status, stdout, stderr };
}

/** An agent whose terminal has closed still saves its settings. It is no child of this process, so it may stay a zombie. */
async function ended(pid) {
  const isRunning = () => /^\s*[^Z\s]/.test(spawnSync("ps", ["-o", "stat=", "-p", pid], { encoding: "utf8" }).stdout);
  for (const deadline = Date.now() + 20_000; isRunning(); await sleep(40))
    if (Date.now() > deadline) spawnSync("kill", ["-KILL", pid]);
}

async function runInTerminal() {
  const privateServer = ["-u", "-f", "/dev/null", "-S", `${env.TMPDIR}/tmux`];
  const tmux = async (...words) =>
    (await promisify(execFile)("tmux", [...privateServer, ...words], { env, cwd })).stdout;
  const screens = [];
  const screen = () => tmux("capture-pane", "-p");

  /** Waits until `check` gives something, and calls `nudge` each second meanwhile. */
  async function until(what, check, nudge = () => {}) {
    for (let polls = 0, deadline = Date.now() + 60_000; Date.now() < deadline; polls++) {
      const found = await check();
      if (found) return found;
      if (polls % 10 === 0) await nudge();
      await sleep(100);
    }
    throw new Error(`In vain it waited for ${what}:\n${await screen()}`);
  }
  const showing = (pattern) => until(pattern, async () => pattern.exec(await screen())?.input);

  /** An Enter that comes with the text is taken as part of a paste, so it is repeated until the model hears the line. */
  async function say(line) {
    await tmux("send-keys", "-l", line);
    await until(line, async () => (await screen()).includes(line));
    const isHeard = () => model.requests.some(({ body }) => JSON.stringify(body).includes(line));
    await until("the model to be asked", isHeard, () => tmux("send-keys", "Enter"));
  }

  /**
   * Claude Code ignores keys at first in a dialog, and again if it draws that anew, with the pointer back on the first choice.
   * So a key is pressed when an arrow has moved the pointer, until the question has gone.
   */
  async function press(key) {
    if (!program.endsWith("/claude")) return tmux("send-keys", key);
    const [question] = /Do you want.*\?/.exec(await showing(/Do you want.*❯ \d\./s));
    let isPressed = false;
    const isAnswered = async () => {
      const shown = await screen();
      if (/❯ 1\./.test(shown) && shown.includes(question)) isPressed = false;
      else if (!isPressed && /❯ [2-9]\./.test(shown)) {
        await tmux("send-keys", key);
        isPressed = true;
      } else return isPressed && !shown.includes(question);
    };
    await until("the dialog to take the key", isAnswered, () => isPressed || tmux("send-keys", "Down"));
  }

  /** Chooses "No" in Claude Code's dialog, and tells the model why. */
  async function refuse(words) {
    const isOnNo = async () => /❯ \d\. No/.test(await screen());
    await until('the pointer to reach "No"', isOnNo, () => tmux("send-keys", "Up"));
    await tmux("send-keys", "Tab");
    await showing(/❯ \d\. No, /);
    await tmux("send-keys", "-l", words);
    await showing(new RegExp(words));
    await tmux("send-keys", "Enter");
  }

  const agent = await tmux("new-session", "-dPF", "#{pane_pid}", "-x", "140", "-y", "60", "env", program, ...args);
  try {
    for (const action of script.terminal) {
      if (action.wait) screens.push(await showing(new RegExp(action.wait)));
      if (action.signal) fs.writeFileSync(`${env.HOME}/${action.signal}`, "");
      if (action.until) await until(action.until, () => fs.existsSync(`${env.HOME}/${action.until}`));
      if (action.say) await say(action.say);
      if (action.key) await press(action.key);
      if (action.refuse) await refuse(action.refuse);
    }
  } finally {
    await tmux("kill-session").catch(() => {}); // the only one on this run's own socket, if it has not ended
    await ended(agent.trim());
  }
  return { screens };
}

if (Object.keys(os.networkInterfaces()).some((name) => name !== "lo")) throw new Error("The network is not cut off.");
if (user !== undefined) {
  process.setgroups([]);
  process.setgid(user);
  process.setuid(user);
}
const model = await startModel(script, port);
const outcome = await (script.terminal ? runInTerminal() : runHeadless());
await workersDone(env.HOME); // one that outlives the agent still needs the model
process.stdout.write(JSON.stringify({ ...outcome, ...model }), () => process.exit());
