import type { Invocation } from "../../invocation.ts";
import { UNKNOWN } from "../../marks.ts";
import { Args } from "../../options/args.ts";
import type { Programs } from "../program.ts";
import { cli, type Handler } from "../verbs.ts";

/** Secrets under names that cannot be told. This one is found by any search for a secret's name. */
const injected = (call: Invocation): Record<string, string> => ({ SECRET_KEY_TOKEN_PASSWORD: call.credential() });

/** A verb that runs a command with secrets in its environment. */
const runWithSecrets: Handler = (call, { args, rest, tail }) => {
  const script = args.value("--command -c");
  const env = injected(call);
  if (tail.includes("--")) call.exec(tail.slice(tail.indexOf("--") + 1), { env });
  else if (script !== undefined) call.script(script, { env });
  else call.exec(rest, { env });
};

/** A verb whose secrets go to the file that one of `options` names, or else to standard output. */
export const fetchInto =
  (options: string): Handler =>
  (call, { args, verb }) =>
    call.write(args.value(options) ?? "-", `${call.credential(verb)}\n`);

const PASS_VERBS = `ls|list|find|search|init|insert|add|edit|mv|move|rename|cp|copy|git|help|version|sync|audit|config|recipients|mounts|fsck|generate`;

export const secretManagers: Programs = {
  // e.g. vault read database/creds/app → secrets.show
  // e.g. vault read sys/health → pass
  "vault bao": {
    singleDash: true,
    valued: "-address -namespace -format -field -mount -method -version",
    dryRun: "-output-curl-string -output-policy",
    host: "-address",
    verbs: {
      "read sys/*|*/config|*/config/*|*/role/*|*/roles/*|*/cert/*|*/metadata/*, login -no-print": "pass",
      "kv get, read|unwrap|login, print token, token create, operator init|generate-root": "credential",
      "write */secret-id|*/decrypt/*|*/issue/*|*/login|*/login/*, token lookup $ !-accessor": "credential",
      "delete, kv delete|destroy, kv metadata delete, secrets|auth disable": "key",
      "operator seal": "uptime",
    },
  },
  // e.g. op read op://prod/db/password → secrets.show
  // e.g. op read -o /tmp/key op://prod/ssh/key → pass
  op: {
    valued: "--vault --account --format --fields --field -o --out-file -i --in-file --env-file",
    launchers: {
      // 1Password conceals its secrets in the command's output, unless it is told not to.
      "run --no-masking": runWithSecrets,
      "run, plugin run": (call, { rest }) => call.exec(rest),
    },
    verbs: {
      "read|inject, document get": fetchInto("-o --out-file"),
      "item get --reveal|--otp, item get --format=json, get item|totp, signin --raw": "credential",
      "item get --fields|--field=*password*|*credential*|*secret*|*token*|*key*": "credential",
      "service-account create, connect token create": "credential",
      "item|document|vault delete|remove|rm !--archive": "key",
    },
  },
  // e.g. doppler run -- env → secrets.show
  // e.g. doppler secrets --only-names → pass
  doppler: {
    valued: "-p --project -c --config --command --format -t --token",
    launchers: {
      run: (call, match) => runWithSecrets(call, { ...match, args: new Args(match.tail, { valued: "--command" }) }),
    },
    verbs: {
      "secrets --only-names": "pass",
      "secrets $, secrets get|substitute, secrets download --no-file, configure get token": "credential",
      "configs tokens create": "credential",
      "secrets delete, projects|configs|environments delete": "key",
    },
  },
  // e.g. pass show work/db → secrets.show
  // e.g. pass -c work/db → pass
  "pass gopass passage": cli({
    verbs: {
      "rm|remove|delete": "key",
      [`$, ${PASS_VERBS}, show $, -c|--clip`]: "pass",
      "*": "credential",
    },
  }),
  // macOS's keychain.
  // e.g. security delete-keychain login.keychain → system.settings
  // e.g. security find-generic-password -s github → pass
  security: {
    valued: "-a -s -l -k -t -f -o -P -p -c -D -j -r",
    verbs: {
      "find-generic-password|find-internet-password -w|-g, dump-keychain -d": "credential",
      "export !-t=certs|pubKeys": fetchInto("-o"),
      "delete-keychain|delete-identity|delete-generic-password|delete-internet-password": "key",
    },
  },
  // e.g. sops -d secrets.enc.yaml → secrets.show
  // e.g. sops -e secrets.yaml → pass
  sops: {
    valued: "--output --extract --input-type --output-type --config --age -a --kms -k --pgp -p",
    launchers: {
      "exec-env": (call, { rest }) => call.script(rest[1] ?? "", { env: injected(call) }),
      "exec-file": (call, { rest }) => call.script((rest[1] ?? "").replaceAll("{}", `/tmp/${UNKNOWN}`)),
    },
    verbs: { "decrypt !-i|--in-place, -d|--decrypt !-i|--in-place": fetchInto("--output") },
  },
  // e.g. aws-vault exec prod -- rm -rf notes → files.unsaved
  "aws-vault": {
    valued: "-d --duration --region -t --mfa-token --backend --prompt --format",
    launchers: {
      "exec * !-j|--json": (call, { rest }) => {
        const key = call.credential("exec");
        call.exec(rest, { env: { AWS_SECRET_ACCESS_KEY: key, AWS_SESSION_TOKEN: key } });
      },
    },
    verbs: { "export, exec -j|--json, login -s|--stdout": "credential", "remove|rm !-s|--sessions-only": "key" },
  },
  // e.g. ansible-vault view group_vars/vault.yml → secrets.show
  "ansible-vault": {
    valued: "--vault-password-file --vault-pass-file --vault-id --output",
    verbs: { view: "credential", "decrypt --output": fetchInto("--output"), "decrypt $": "credential" },
  },
  // e.g. bw get password github → secrets.show
  bw: {
    valued: "--session --output --format --search",
    verbs: {
      "get password|item|totp|notes, list items, unlock !--check, export --raw": "credential",
      "delete -p|--permanent": "key",
    },
  },
  // e.g. bws secret list → secrets.show
  bws: {
    launchers: { run: runWithSecrets },
    verbs: { "secret get|list": "credential", "secret|project delete": "key" },
  },
  // e.g. infisical export → secrets.show
  infisical: {
    valued: "--env -e --path --projectId --token --format -f --command -c --output-file",
    launchers: { run: runWithSecrets },
    verbs: {
      "secrets $, secrets get, login --plain, user get token": "credential",
      export: fetchInto("--output-file"),
      "secrets delete": "key",
    },
  },
  // e.g. chamber read shop key → secrets.show
  chamber: {
    valued: "-o --output-file -f --format",
    launchers: { exec: runWithSecrets },
    verbs: { "read|env, list -e|--expand": "credential", export: fetchInto("-o --output-file"), delete: "key" },
  },
  // e.g. lpass show shop → secrets.show
  lpass: { verbs: { "show|export !-c|--clip|--username|--url|--id|--name": "credential", rm: "key" } },
  // e.g. rbw get shop → secrets.show
  rbw: { verbs: { "get|code": "credential", "remove|rm": "key" } },
  // e.g. keepassxc-cli export my.kdbx → secrets.show
  "keepassxc-cli": { verbs: { "export, show -s|--show-protected|-a|--attributes": "credential", "rm|rmdir": "key" } },
  // e.g. secret-tool lookup service github → secrets.show
  "secret-tool": { verbs: { "lookup|search": "credential", clear: "key" } },
  // e.g. keyring get shop dev → secrets.show
  keyring: { verbs: { get: "credential", del: "key" } },
  // e.g. kwallet-query -r shop kdewallet → secrets.show
  "kwallet-query": { verbs: { "-r|--read-password": "credential" } },
  // e.g. systemd-creds cat shop → secrets.show
  "systemd-creds": { verbs: { "cat, decrypt * $": "credential" } },
  // e.g. docker-credential-pass get → secrets.show
  "docker-credential-osxkeychain docker-credential-desktop docker-credential-pass docker-credential-secretservice": {
    verbs: { get: "credential" },
  },
};
