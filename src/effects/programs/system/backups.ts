import type { Programs } from "../program.ts";

export const backups: Programs = {
  // e.g. tmutil deletelocalsnapshots / → system.backup
  tmutil: {
    verbs: { "delete|deletelocalsnapshots|thinlocalsnapshots|removedestination|disable|disablelocal": "backup" },
  },
  // `prune` only frees what `forget` has already let go of.
  // e.g. restic -r /srv/repo forget --keep-last 1 --prune → system.backup
  // e.g. restic forget --keep-last 1 --dry-run → pass
  "restic rustic": {
    valued: "-r --repo -p --password-file --tag --host --path",
    dryRun: "-n",
    host: "-r --repo",
    verbs: { "forget, rewrite --forget, key remove": "backup", "cat masterkey": "credential" },
  },
  // e.g. borg delete /srv/repo → system.backup
  // e.g. borg prune -n --keep-daily 7 → pass
  "borg borgmatic": {
    valued: "-r --repo -c --config",
    dryRun: "-n",
    verbs: { "delete|prune|rdelete|repo-delete !--cache-only": "backup", "key export * $": "credential" },
  },
  // e.g. kopia snapshot delete k1 --delete → system.backup
  kopia: { verbs: { "snapshot|snap delete|remove|rm|expire --delete|--unsafe-ignore-source": "backup" } },
  // e.g. duplicity remove-older-than 1D --force s3://b → system.backup
  duplicity: { verbs: { "remove-* --force": "backup" } },
  // e.g. tarsnap -d -f daily → system.backup
  tarsnap: { valued: "-f", named: "-f", verbs: { "-d|--nuke": "backup" } },
  // e.g. timeshift --delete-all → system.backup
  timeshift: { valued: "--snapshot", named: "--snapshot", verbs: { "--delete|--delete-all": "backup" } },
  // e.g. snapper -c root delete 10-20 → system.backup
  snapper: { valued: "-c --config", verbs: { "delete|remove|rm|delete-config": "backup" } },
  // e.g. pgbackrest stanza-delete → system.backup
  pgbackrest: { named: "--stanza", verbs: { "stanza-delete, expire --set": "backup" } },
  // e.g. wal-g delete everything --confirm → system.backup
  "wal-g": { verbs: { "delete --confirm": "backup" } },
  // e.g. barman delete shop oldest → system.backup
  barman: { verbs: { delete: "backup" } },
};
