// A developer's machine has real agents on it, logged in. No test may find one on its PATH.
import fs from "node:fs";
import path from "node:path";

const AGENTS = ["claude", "codex", "gemini", "copilot", "cursor-agent", "pi", "opencode"];

/** A PATH of these folders. One that holds an agent is replaced by links to the rest of it, in a `newDir()`. */
export function pathWithoutAgents(dirs, newDir) {
  const cleaned = (dir) => {
    if (!AGENTS.some((name) => fs.existsSync(path.join(dir, name)))) return dir;
    const links = newDir();
    fs.chmodSync(links, 0o755);
    for (const name of fs.readdirSync(dir).filter((each) => !AGENTS.includes(each))) {
      fs.symlinkSync(path.join(dir, name), path.join(links, name));
    }
    return links;
  };
  return [...new Set(dirs)].map(cleaned).join(path.delimiter);
}
