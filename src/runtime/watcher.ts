// Keeps what the person saves while a call waits for them: watcher.cjs <home>
import { RULE_IDS } from "../assess/rules/index.ts";
import { messageOf } from "../engine/errors.ts";
import { watch } from "../features/undo/watch.ts";
import { loadConfig } from "../system/config/load.ts";
import { recordFailure } from "../system/failures.ts";
import { lstat } from "../system/files.ts";
import { placeAt } from "../system/place.ts";

const [script = "", home = ""] = process.argv.slice(1);
const { state } = placeAt({ cwd: home, env: {}, home });

watch({
  state,
  script,
  contextOf(project) {
    const place = placeAt({ cwd: project, env: {}, home });
    return { place, config: loadConfig(place, RULE_IDS).config };
  },
}).catch((error) => {
  if (lstat(state)) recordFailure(state, "undo", `the watcher stopped: ${messageOf(error)}`);
  process.exit(1);
});
