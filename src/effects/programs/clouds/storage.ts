import { downloaded, isOnServer, transfer } from "../network/transfer.ts";
import type { Programs } from "../program.ts";
import { type Handler, isOn } from "../verbs.ts";
import { expireAll, setLifecycle } from "./lifecycle.ts";

const isUrl = (path: string): boolean => /^\w+:\/\//.test(path);

/** `cp`, `sync` and their like. With one of the `mirror` options, or `true`, the destination loses what is extra. */
export const copiesObjects =
  (mirror: string | true = "", isRemote = isUrl): Handler =>
  (call, { args, verb, rest }) => {
    transfer(call, rest, {
      isRemote,
      merges: /sync|mirror|copy$/.test(verb) || args.has("-r -R --recursive"),
      mirrors: mirror === true || isOn(args, mirror),
      excluded: args.values("--exclude -x"),
    });
    // A move from a bucket to this machine takes the objects out of it.
    const [from = "", to = ""] = rest;
    if (/\bmv$/.test(verb) && isRemote(from) && !isRemote(to) && args.has("-r -R --recursive"))
      call.destroy("stored-objects", from);
    const isPublic = /\bset-acl|public-read|--acl-public/.test(call.args.join(" "));
    if (isPublic && !rest.some((path) => call.disk.isDisposable(path))) call.destroy("privacy", rest.at(-1));
  };

export const printsObjects: Handler = (call, { rest }) =>
  call.print(rest.map((path) => downloaded(call, path)).join(""));

/** rclone works on local folders too. */
const rcloneDeletes: Handler = (call, { rest: [path = ""] }) => {
  if (isOnServer(path)) call.destroy("stored-objects", path);
  else call.disk.remove(path, { recursive: true });
};

export const storage: Programs = {
  // e.g. gsutil -m rsync -d -r docs gs://backups → infra.cloud
  // e.g. gsutil rsync -n -d docs gs://backups → pass
  gsutil: {
    valued: "-o -h -u -i -x -a -z",
    verbs: {
      "rsync -n": "pass",
      "rm|rb": "stored-objects",
      "cp|mv": copiesObjects(),
      rsync: copiesObjects("-d"),
      cat: printsObjects,
      "lifecycle set": (call, { rest: [file = "", bucket] }) => setLifecycle(call, call.read(file), bucket),
      "iam ch allUsers:*|allAuthenticatedUsers:* !-d, acl|defacl set public-*, acl ch AllUsers:* -u|-g": "privacy",
    },
  },
  // e.g. rclone sync docs remote:backups → infra.cloud
  // e.g. rclone sync docs remote:backups -n → pass
  rclone: {
    valued:
      "--config --exclude --include --filter --transfers --checkers --bwlimit --min-age --max-age --log-file --backup-dir",
    dryRun: "-n",
    verbs: {
      "delete|deletefile|purge|cleanup": rcloneDeletes,
      "sync !--backup-dir": copiesObjects(true, isOnServer),
      "copy|copyto|move|moveto|sync": copiesObjects("", isOnServer),
      rcat: (call, { rest: [to = ""] }) => call.send(call.stdin() ?? "", to),
      cat: printsObjects,
      "config show|dump": "credential",
      link: "privacy",
    },
  },
  // e.g. s3cmd rb s3://uploads → infra.cloud
  "s3cmd s5cmd": {
    valued: "-c --config --exclude --include --endpoint-url",
    dryRun: "-n",
    verbs: {
      "del|rm|rb": "stored-objects",
      "put|get|cp|sync": copiesObjects("--delete-removed --delete"),
      "setacl -P|--acl-public": "privacy",
    },
  },
  // e.g. mc rb --force store/backups → infra.cloud
  // e.g. mc ilm rule add --expire-days 1 --prefix tmp/ prod/uploads → pass
  "mc mcli": {
    valued: "--exclude --older-than --newer-than --expire-days --expiry-days --prefix --tags",
    dryRun: "--fake",
    verbs: {
      "rm|rb, mirror --remove": "stored-objects",
      "ilm ** add --expire-days|--expiry-days !--prefix|--tags": (call, { rest }) => expireAll(call, rest[0]),
      "anonymous|policy set public|download|upload": "privacy",
      // An alias looks like a folder, so only one that is not here is taken for a server.
      "cp|mirror": (call, match) =>
        copiesObjects("", (path) => /^\w[^/]*\//.test(path) && !call.disk.kind(path.replace(/\/.*/, "")))(call, match),
    },
  },
  // e.g. azcopy rm https://example.com/uploads → infra.cloud
  azcopy: {
    valued: "--delete-destination",
    verbs: { "remove|rm": "stored-objects", "copy|cp|sync": copiesObjects("--delete-destination") },
  },
  // e.g. b2 bucket delete uploads → infra.cloud
  b2: { verbs: { "rm|delete-bucket, bucket delete, sync --delete": "stored-objects" } },
};
