// Mercurial and Subversion. Pawl cannot ask them what has changed, so whatever they would discard counts as unsaved.

import { basename } from "node:path";
import { isLikelyDisposableName } from "../../../workspace/disposable.ts";
import type { Invocation } from "../../invocation.ts";
import { UNKNOWN } from "../../marks.ts";
import type { Programs } from "../program.ts";
import type { Handler, Match } from "../verbs.ts";

function discard(call: Invocation, path: string): void {
  const { disk } = call;
  if (disk.kind(path) === "file") disk.write(path, UNKNOWN);
  else if (disk.exists(path) !== false && !isLikelyDisposableName(basename(path)))
    call.emit({ kind: "delete-unknown", path: disk.locate(path), recursive: false });
}

const spelt = ({ args }: Match, path: string): string =>
  path.startsWith("/") ? path : `${args.value("--cwd") ?? "."}/${path}`;

const discardsAll: Handler = (call, match) => discard(call, spelt(match, match.args.value("-R --repository") ?? "."));

const discardsNamed: Handler = (call, match) => {
  if (match.rest.length === 0) discardsAll(call, match);
  for (const path of match.rest) discard(call, spelt(match, path));
};

export const versionControl: Programs = {
  // e.g. hg purge → files.unknown-target
  hg: {
    valued: "-r --rev -d --date -m --message -I --include -X --exclude --config --cwd -R --repository",
    dryRun: "-n -p --print -0 --print0",
    verbs: {
      // Without this option, a reverted file is kept as `.orig`.
      "revert -C|--no-backup, purge|clean": discardsNamed,
      "update|up|checkout|co -C|--clean": discardsAll,
    },
  },
  // e.g. svn rm --force notes → files.unsaved
  svn: {
    valued: "--depth --changelist --cl -m --message",
    verbs: {
      "revert, cleanup --remove-unversioned": discardsNamed,
      "delete|del|remove|rm --force !--keep-local": (call, { rest }) => {
        for (const path of rest) call.disk.remove(path, { recursive: true });
      },
    },
  },
};
