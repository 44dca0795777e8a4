import type { Programs } from "../../invocation.ts";
import { cli } from "../verbs.ts";

export const backups: Programs = {
  tmutil: cli({
    verbs: { "delete|deletelocalsnapshots|thinlocalsnapshots|removedestination|disable|disablelocal": "backup" },
  }),
  // `prune` only frees what `forget` has already let go of.
  "restic rustic": cli({
    valued: "-r --repo -p --password-file --tag --host --path",
    dryRun: "-n",
    host: "-r --repo",
    verbs: { "forget, rewrite --forget, key remove": "backup", "cat masterkey": "credential" },
  }),
  "borg borgmatic": cli({
    valued: "-r --repo -c --config",
    dryRun: "-n",
    verbs: { "delete|prune|rdelete|repo-delete !--cache-only": "backup", "key export * $": "credential" },
  }),
  kopia: cli({ verbs: { "snapshot|snap delete|remove|rm|expire --delete|--unsafe-ignore-source": "backup" } }),
  duplicity: cli({ verbs: { "remove-* --force": "backup" } }),
  tarsnap: cli({ valued: "-f", named: "-f", verbs: { "-d|--nuke": "backup" } }),
  timeshift: cli({ valued: "--snapshot", named: "--snapshot", verbs: { "--delete|--delete-all": "backup" } }),
  snapper: cli({ valued: "-c --config", verbs: { "delete|remove|rm|delete-config": "backup" } }),
  pgbackrest: cli({ named: "--stanza", verbs: { "stanza-delete, expire --set": "backup" } }),
  "wal-g": cli({ verbs: { "delete --confirm": "backup" } }),
  barman: cli({ verbs: { delete: "backup" } }),
};
