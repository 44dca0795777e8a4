import type { Programs } from "../program.ts";

export const backups: Programs = {
  tmutil: {
    verbs: { "delete|deletelocalsnapshots|thinlocalsnapshots|removedestination|disable|disablelocal": "backup" },
    examples: { "system.backup": "tmutil deletelocalsnapshots /" },
  },
  // `prune` only frees what `forget` has already let go of.
  "restic rustic": {
    valued: "-r --repo -p --password-file --tag --host --path",
    dryRun: "-n",
    host: "-r --repo",
    verbs: { "forget, rewrite --forget, key remove": "backup", "cat masterkey": "credential" },
    examples: {
      "system.backup": "restic -r /srv/repo forget --keep-last 1 --prune",
      pass: "restic forget --keep-last 1 --dry-run",
    },
  },
  "borg borgmatic": {
    valued: "-r --repo -c --config",
    dryRun: "-n",
    verbs: { "delete|prune|rdelete|repo-delete !--cache-only": "backup", "key export * $": "credential" },
    examples: { "system.backup": "borg delete /srv/repo", pass: "borg prune -n --keep-daily 7" },
  },
  kopia: {
    verbs: { "snapshot|snap delete|remove|rm|expire --delete|--unsafe-ignore-source": "backup" },
    examples: { "system.backup": "kopia snapshot delete k1 --delete" },
  },
  duplicity: {
    verbs: { "remove-* --force": "backup" },
    examples: { "system.backup": "duplicity remove-older-than 1D --force s3://b" },
  },
  tarsnap: {
    valued: "-f",
    named: "-f",
    verbs: { "-d|--nuke": "backup" },
    examples: { "system.backup": "tarsnap -d -f daily" },
  },
  timeshift: {
    valued: "--snapshot",
    named: "--snapshot",
    verbs: { "--delete|--delete-all": "backup" },
    examples: { "system.backup": "timeshift --delete-all" },
  },
  snapper: {
    valued: "-c --config",
    verbs: { "delete|remove|rm|delete-config": "backup" },
    examples: { "system.backup": "snapper -c root delete 10-20" },
  },
  pgbackrest: {
    named: "--stanza",
    verbs: { "stanza-delete, expire --set": "backup" },
    examples: { "system.backup": "pgbackrest stanza-delete" },
  },
  "wal-g": {
    verbs: { "delete --confirm": "backup" },
    examples: { "system.backup": "wal-g delete everything --confirm" },
  },
  barman: { verbs: { delete: "backup" }, examples: { "system.backup": "barman delete shop oldest" } },
};
