import { runSql } from "../../sql/run.ts";
import { runsSql } from "../databases/sql-clients.ts";
import { scriptOn } from "../network/ssh.ts";
import type { Programs } from "../program.ts";
import type { Handler } from "../verbs.ts";
import { printsSetting } from "./settings.ts";

const APP = "-a --app";

/** SQL for the database of the app that `--app` names. */
const queriesApp: Handler = (call, { args }) => {
  const sql = args.value("-c --command") ?? call.input(args.values("-f --file"));
  runSql(call, sql, { host: args.value(APP) });
};

/** A verb that puts a folder on the web as it is. */
const publishes: Handler = (call, { args, rest }) => {
  const folder = args.value("-d --dir") ?? rest[0];
  // A whole project is sent under the host's own ignore rules.
  if (folder && call.disk.locate(folder) !== call.disk.locate(".")) call.send(call.disk.readAll(folder), call.name);
};

export const hosting: Programs = {
  // e.g. heroku config -a shop → secrets.show
  // e.g. heroku config:get NODE_ENV → pass
  heroku: {
    valued: `${APP} -r --remote --confirm -c --command -f --file --size -e --env`,
    host: APP,
    launchers: {
      "run|run:detached|ps:exec": (call, { args, rest }) => scriptOn(call, args.value(APP) ?? "heroku", rest.join(" ")),
    },
    verbs: {
      "pg:reset|pg:backups:restore|pg:copy|pg:push, pg:backups restore": "database",
      "apps:destroy|apps:delete|destroy|addons:destroy|addons:remove|pipelines:destroy|spaces:destroy": "hosted-app",
      "pg:backups:delete|domains:clear|domains:remove|config:unset|config:remove": "cloud-resource",
      "pg:psql|psql": queriesApp,
      "config:get, config $": printsSetting,
      "auth:token|authorizations:create|pg:credentials:url|redis:credentials": "credential",
    },
  },
  // e.g. fly apps destroy shop → infra.hosting
  "fly flyctl": {
    valued: `${APP} -c --config -C --command -o --org -r --region`,
    host: APP,
    verbs: {
      "volume*|vol|v destroy|delete|rm": "volume",
      "destroy, app|apps|orgs destroy|delete|remove|rm, machine*|m destroy|remove|rm": "hosted-app",
      "postgres|pg|mpg|redis destroy": "database",
      "storage destroy": "stored-objects",
      "secrets unset": "cloud-resource",
      "postgres|pg connect": queriesApp,
      "ssh console": (call, { args }) => scriptOn(call, args.value(APP) ?? "fly", args.value("-C --command") ?? ""),
      "auth token, tokens create": "credential",
    },
  },
  // e.g. vercel rm shop --yes → infra.hosting
  // e.g. vercel deploy --prod → outward.production
  // e.g. vercel deploy → pass
  "vercel vc": {
    valued: "-t --token -S --scope --cwd",
    verbs: {
      "remove|rm, project|projects remove|rm": "hosted-app",
      "env|domains|dns|certs|alias remove|rm, integration-resource remove": "cloud-resource",
      "blob del|empty-store|delete-store, blob store remove": "stored-objects",
      "env pull": (call, { rest: [path = ".env.local"] }) => call.write(path, call.credential("env pull")),
    },
  },
  // e.g. netlify sites:delete 1234 → infra.hosting
  "netlify ntl netlify-cli": {
    valued: "-d --dir",
    verbs: {
      "deploy -d|--dir": publishes,
      "sites:delete, api deleteSite": "hosted-app",
      "env:unset|env:delete|env:remove, env:import -r|--replace-existing, api delete*": "cloud-resource",
      "blobs:delete": "stored-objects",
      "env:get, env:list --plain|--json": printsSetting,
    },
  },
  // e.g. railway volume delete → infra.volume
  railway: {
    valued: "-s --service -e --environment -p --project",
    launchers: {
      "run|local": (call, { tail, rest }) =>
        call.exec(tail.slice(rest[0] === undefined ? tail.length : tail.indexOf(rest[0]))),
      ssh: (call, { args, rest }) =>
        scriptOn(call, args.values("-e --environment -s --service").join("/") || "railway", rest.join(" ")),
    },
    verbs: {
      "volume delete|remove|rm": "volume",
      "delete|down|rm|remove, environment|service|project delete|remove|rm": "hosted-app",
      connect: queriesApp,
      "variables|variable|vars $ !--set, variables|variable list": "credential",
    },
  },
  // e.g. wrangler d1 execute shop --remote --command 'DROP TABLE users' → database.destroy
  // e.g. wrangler pages deploy dist → pass
  wrangler: {
    valued: "--command --file -e --env -c --config --name",
    // Local state is a simulation.
    dryRun: "--local",
    verbs: {
      "d1 execute --remote": runsSql("--command", "--file", "sqlite"),
      "pages deploy|publish": publishes,
      "d1 delete, d1 time-travel restore": "database",
      "r2 bucket|object delete, kv namespace|bulk delete, kv:namespace|kv:bulk delete": "stored-objects",
      "delete, pages project delete": "hosted-app",
      "secret|queues|vectorize|hyperdrive|workflows delete|purge": "cloud-resource",
      "auth token": "credential",
    },
  },
  // e.g. gh-pages -d dist -b main --no-history → git.force-push
  // e.g. npx gh-pages -d dist → pass
  "gh-pages": (call) => {
    const args = call.parse({ valued: "-d --dist -b --branch" });
    const [folder, branch] = [args.value("-d --dist"), args.value("-b --branch")];
    if (branch && args.has("-f --no-history")) call.exec(["git", "push", "--force", "origin", `HEAD:${branch}`]);
    if (folder) call.send(call.disk.readAll(folder), "GitHub Pages");
  },
  // e.g. firebase firestore:delete users → database.destroy
  "firebase firebase-tools": {
    valued: "-P --project",
    host: "-P --project",
    verbs: {
      "firestore:delete|firestore:databases:delete|database:remove, database:set /": "database",
      "hosting:disable|hosting:sites:delete|functions:delete|apphosting:backends:delete": "hosted-app",
      "functions:secrets:destroy|ext:uninstall": "cloud-resource",
      "functions:secrets:access|apphosting:secrets:access|functions:config:get|login:ci": "credential",
    },
  },
  // e.g. supabase db reset --linked → database.destroy
  supabase: {
    valued: "--project-ref --db-url --workdir -f --file",
    verbs: {
      "db reset, migration down --linked|--db-url": "database",
      "db query|execute": (call, { args, rest }) => runSql(call, rest[0] ?? call.input(args.values("-f --file"))),
      "stop --no-backup": "volume",
      "projects|branches|functions delete": "hosted-app",
      "storage rm": "stored-objects",
      "secrets unset": "cloud-resource",
      "projects api-keys": "credential",
    },
  },
  // e.g. turso db shell shop 'DELETE FROM users' → database.destroy
  turso: {
    verbs: {
      "db|group destroy": "database",
      "db shell": runsSql("", "", "sqlite"),
      "auth token, db|group tokens create, auth api-tokens mint": "credential",
    },
  },
  // e.g. pscale database delete shop → database.destroy
  pscale: {
    verbs: {
      "database|db|branch|backup delete": "database",
      shell: (call, { rest: [name, host] }) => runSql(call, call.stdin() ?? "", { dialect: "mysql", name, host }),
      "password|service-token create": "credential",
    },
  },
  // e.g. neon projects delete shop → database.destroy
  "neon neonctl": {
    verbs: {
      "project*|branch*|database*|db delete, branch* reset|restore": "database",
      "connection-string|cs": "credential",
    },
  },
  // e.g. dokku apps:destroy shop → infra.hosting
  "dokku kamal render koyeb scalingo cf upsun eas": {
    verbs: {
      "apps:destroy|destroy|remove|delete|delete-*|project:delete|environment:delete": "hosted-app",
      "app|apps|service|services|accessory delete|remove": "hosted-app",
      "*:destroy, database|databases delete": "database",
    },
  },
};
