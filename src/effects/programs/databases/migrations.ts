import { soundsLikeProduction, soundsThrowaway } from "../../addresses.ts";
import type { Thing } from "../../effect.ts";
import type { Invocation } from "../../invocation.ts";
import { UNKNOWN } from "../../marks.ts";
import type { Args } from "../../options/args.ts";
import { type Database, databaseAt, destroyIn, isProduction } from "../../sql/database.ts";
import { runSql } from "../../sql/run.ts";
import type { Description, Programs } from "../program.ts";
import { railsNew } from "../projects/scaffolders.ts";
import { takeAssignments } from "../shell/wrappers.ts";
import { cli, type Handler } from "../verbs.ts";
import { runInApplication } from "./consoles.ts";

const URL_OPTIONS = "--url -url -u --database-url --db-url -database --database --connection";
const ENVIRONMENT_OPTIONS = "-e --env -env --environment --settings --config";
const ENVIRONMENTS =
  "RAILS_ENV RACK_ENV MIX_ENV NODE_ENV APP_ENV FLASK_ENV ASPNETCORE_ENVIRONMENT DJANGO_SETTINGS_MODULE";

/**
 * The database that a project's tool works on. An environment stands in for a name, so that of the tests is
 * disposable. Only variables set by the call itself are read: an inherited one must not loosen anything.
 */
function projectDatabase(call: Invocation, args: Args): Database {
  const { scope, disk } = call;
  const url = args.value(URL_OPTIONS) ?? args.operands.find((word) => word.includes("://"));
  const { file, ...database } = databaseAt(url ?? scope.assigned("DATABASE_URL"));
  // Tools differ in where a relative path starts, so a file that is not found here may still exist.
  if (file !== undefined && (disk.exists(file) || /^[/:]/.test(file) || soundsThrowaway(file))) return { file };

  const environments = [
    ...args.values(ENVIRONMENT_OPTIONS),
    ...ENVIRONMENTS.split(" ").map((name) => scope.assigned(name)),
  ];
  const telling = environments.find((name) => soundsLikeProduction(name));
  return { ...database, name: telling ?? database.name ?? environments.find(soundsThrowaway) };
}

const destroys =
  (thing: Thing): Handler =>
  (call, { args }) =>
    destroyIn(call, projectDatabase(call, args), thing);

const wipes = destroys("database");
const dropsTables = destroys("table");

/** Taking back the last migration is how one is written, and is a loss only in production. */
const stepsBack: Handler = (call, match) => {
  if (isProduction(call, projectDatabase(call, match.args))) dropsTables(call, match);
};

const executes =
  (sql: (call: Invocation, args: Args, rest: readonly string[]) => string): Handler =>
  (call, { args, rest }) =>
    runSql(call, sql(call, args, rest), projectDatabase(call, args));

const executesOperand = executes((call, _args, [sql]) => sql ?? call.stdin() ?? "");
const executesInput = executes((call, args) => call.input(args.values("--file")));

const evaluates: Handler = (call, { args, verb, tail }) =>
  runInApplication(call, [...tail, call.stdin() ?? ""].join("\n"), projectDatabase(call, args), verb);

/** A new key replaces the old one in `.env`, and what the old one encrypted can no longer be read. */
const replacesAppKey: Handler = (call, { args }) => {
  const named = `.env.${args.value("--env")}`;
  const path = call.disk.kind(named) ? named : ".env";
  if (/^APP_KEY=\S/m.test(call.disk.peek(path))) call.disk.write(path, UNKNOWN);
};

const SHARED_OPTIONS = `${URL_OPTIONS} ${ENVIRONMENT_OPTIONS}`;

const tool = ({ valued = "", ...program }: Description): Description => ({
  ...program,
  valued: `${SHARED_OPTIONS} ${valued}`,
});

const railsTasks = cli({
  valued: SHARED_OPTIONS,
  dryRun: "-n -T --tasks -D --describe",
  verbs: {
    "generate|g|destroy|d|test|routes": (call) => call.unknown(),
    "** db:drop*|db:reset*|db:purge*|db:truncate_all|db:migrate:reset|db:seed:replant": wipes,
    "** db:schema:load*|db:structure:load|db:setup|db:fixtures:load, ** db:migrate VERSION=0": dropsTables,
    "** db:rollback*|db:migrate:down*|db:migrate:redo*": stepsBack,
    new: railsNew,
    "db|dbconsole": executesInput,
    "runner|r|console|c": evaluates,
    "credentials:show|credentials:fetch|secrets:show": "credential",
  },
});

/** Rake takes variables among its tasks. */
function rails(call: Invocation): void {
  const isSetting = (word: string): boolean => /^(?:RAILS_ENV|RACK_ENV|DATABASE_URL)=/.test(word);
  const { env } = takeAssignments(call.args.filter(isSetting));
  if (call.args.some(isSetting)) call.exec([call.name, ...call.args.filter((word) => !isSetting(word))], { env });
  else railsTasks(call);
}

export const migrations: Programs = {
  // e.g. prisma migrate reset --force → database.destroy
  // e.g. prisma migrate dev --name reset → pass
  prisma: tool({
    valued: "--schema --file --name",
    verbs: {
      "migrate reset, db push --force-reset": wipes,
      "db push --accept-data-loss": dropsTables,
      "db execute": executesInput,
      // Prisma resets a shadow database before it uses it.
      "migrate diff --shadow-database-url": (call, { args }) =>
        destroyIn(call, databaseAt(args.value("--shadow-database-url")), "database"),
    },
    dryRun: "--create-only",
  }),
  // e.g. drizzle-kit push --force → database.destroy
  // e.g. drizzle-kit push → pass
  "drizzle-kit": tool({ verbs: { "push|push:* --force": dropsTables } }),
  // e.g. typeorm -d src/db.ts schema:drop → database.destroy
  "typeorm typeorm-ts-node-commonjs typeorm-ts-node-esm": tool({
    valued: "-d --dataSource",
    verbs: { "schema:drop": wipes, "migration:revert|schema:sync": stepsBack, query: executesOperand },
  }),
  // e.g. sequelize db:drop → database.destroy
  "sequelize sequelize-cli": tool({
    verbs: { "db:drop|db:migrate:undo:all": wipes, "db:seed:undo:all": destroys("rows"), "db:migrate:undo": stepsBack },
  }),
  // e.g. npx payload migrate:fresh → database.destroy
  // e.g. npx payload migrate → pass
  payload: tool({ verbs: { "migrate:fresh|migrate:refresh|migrate:reset": wipes, "migrate:down": stepsBack } }),
  // e.g. hasura migrate apply --down all → database.destroy
  // e.g. hasura migrate apply → pass
  hasura: tool({
    valued: "--down --goto",
    verbs: { "migrate apply --down=all": wipes, "migrate apply --down": stepsBack },
  }),
  // e.g. knex migrate:rollback --all → database.destroy
  knex: tool({ verbs: { "migrate:rollback --all": wipes, "migrate:rollback|migrate:down": stepsBack } }),
  // e.g. mikro-orm schema:drop --run → database.destroy
  "mikro-orm mikro-orm-esm": tool({
    verbs: { "schema:drop|schema:fresh -r|--run, migration:fresh": wipes, "migration:down": stepsBack },
  }),
  // e.g. rails db:create db:schema:load → database.destroy
  // e.g. rails db:migrate db:rollback → pass
  "rails rake": rails,
  // e.g. manage.py migrate shop zero → database.destroy
  // e.g. manage.py migrate → pass
  "manage.py django-admin": tool({
    dryRun: "--plan",
    verbs: {
      "flush|reset_db|reset_schema": wipes,
      "migrate * zero": dropsTables,
      dbshell: executes((call, _args, rest) => rest.at(-1) ?? call.stdin() ?? ""),
      "shell|shell_plus": evaluates,
      diffsettings: "credential",
      sqlflush: (call) => call.print("TRUNCATE TABLE every_table;\n"),
    },
  }),
  // e.g. alembic -c alembic.ini downgrade base → database.destroy
  // e.g. alembic downgrade base --sql → pass
  alembic: tool({ valued: "-c -x -n", dryRun: "--sql", verbs: { "downgrade base": wipes, downgrade: stepsBack } }),
  // e.g. flask db downgrade base → database.destroy
  // e.g. flask run → server
  flask: tool({
    valued: "-A --app",
    dryRun: "--sql",
    verbs: { "db downgrade base, db drop|reset, drop-db|reset-db": wipes, "db downgrade": stepsBack, shell: evaluates },
    traits: { server: "run" },
  }),
  // e.g. artisan migrate:fresh --seed → database.destroy
  // e.g. artisan migrate:fresh --env=testing → pass
  "artisan ace": tool({
    dryRun: "--pretend",
    verbs: {
      "migrate:fresh|migrate:refresh|migrate:reset|db:wipe|db:truncate": wipes,
      "migration:fresh|migration:refresh|migration:reset": wipes,
      "migrate:rollback|migration:rollback": stepsBack,
      tinker: evaluates,
      "key:generate !--show": replacesAppKey,
      "config:show app|database|services|mail|app.key|*.password|*.secret": "credential",
    },
  }),
  // e.g. console doctrine:database:drop --force → database.destroy
  // e.g. console doctrine:fixtures:load --append → pass
  "console doctrine doctrine-migrations": tool({
    dryRun: "--dump-sql",
    verbs: {
      "doctrine:database:drop|doctrine:schema:drop|orm:schema-tool:drop|d:d:d|d:s:d -f|--force": wipes,
      "doctrine:fixtures:load|d:f:l !--append, *migrations:migrate|d:m:m first|0": wipes,
      "*migrations:migrate|d:m:m prev, *migrations:execute --down, doctrine:schema:update --force": stepsBack,
      "dbal:run-sql|doctrine:query:sql": executesOperand,
    },
  }),
  // e.g. mix ecto.reset → database.destroy
  // e.g. MIX_ENV=test mix ecto.reset → pass
  mix: tool({
    verbs: {
      "ecto.drop|ecto.reset|ash.reset, do ** ecto.drop*|ecto.reset*, ecto.rollback --all": wipes,
      "ecto.rollback": stepsBack,
      "run|eval": evaluates,
    },
    traits: { publishes: "hex.publish" },
  }),
  // e.g. dotnet-ef database drop -f → database.destroy
  "dotnet-ef": tool({ verbs: { "database drop, database update 0": wipes } }),
  // e.g. ./gradlew :app:flywayClean → database.destroy
  // e.g. mvn clean verify → check
  "mvn mvnw gradle gradlew": tool({
    singleDash: true,
    dryRun: "-m",
    verbs: {
      "** flyway:clean|*flywayClean|liquibase:dropAll|*dropAll": wipes,
      "** flyway:undo|*flywayUndo|liquibase:rollback": stepsBack,
    },
    traits: {
      check: "** test|check|verify|build|compile|package|install|*Test",
      publishes: "** deploy|release:perform|publish|*:publish|publishPlugins|publishTo*Central|publishToSonatype|jib",
    },
  }),
  // e.g. flyway -url=jdbc:postgresql://db.example.com/shop clean → database.destroy
  // e.g. flyway info → pass
  flyway: tool({ singleDash: true, verbs: { "** clean": wipes, "** undo": stepsBack } }),
  // e.g. liquibase drop-all → database.destroy
  liquibase: tool({
    verbs: {
      "drop-all|dropAll": wipes,
      "rollback|rollback-count|rollbackCount|rollback-to-date|rollbackToDate": stepsBack,
      "execute-sql|executeSql": executes((_call, args) => args.value("--sql") ?? ""),
    },
    valued: "--sql",
  }),
  // e.g. goose -dir db postgres "$DATABASE_URL" reset → database.destroy
  // e.g. goose create reset sql → pass
  goose: tool({
    singleDash: true,
    valued: "-dir -table",
    verbs: { "run|session, ** create": "pass", "** reset, ** down-to 0": wipes, "** down|down-to|redo": stepsBack },
  }),
  // e.g. migrate -path db -database "$DATABASE_URL" down -all → database.destroy
  migrate: tool({ singleDash: true, valued: "-path -source", verbs: { "drop, down $": wipes, down: stepsBack } }),
  // e.g. dbmate drop → database.destroy
  dbmate: tool({ valued: "-d", verbs: { drop: wipes, "down|rollback": stepsBack } }),
  // e.g. atlas schema clean → database.destroy
  atlas: tool({
    verbs: {
      "schema clean": wipes,
      "migrate down, schema apply --auto-approve": stepsBack,
      "cluster|clusters|projects|backups delete, backups snapshots delete": "database",
    },
  }),
  // e.g. diesel database reset → database.destroy
  diesel: tool({
    verbs: { "database reset|drop, migration revert|redo -a|--all": wipes, "migration revert|redo": stepsBack },
  }),
  // e.g. sqlx database drop → database.destroy
  "sqlx cargo-sqlx": tool({
    valued: "-D --target-version",
    verbs: { "database|db drop|reset, migrate revert --target-version=0": wipes, "migrate revert": stepsBack },
  }),
  // e.g. sea-orm-cli migrate fresh → database.destroy
  "sea-orm-cli": tool({ verbs: { "migrate fresh|refresh|reset": wipes, "migrate down": stepsBack } }),
  // e.g. dbt run --full-refresh -t prod → database.destroy
  dbt: tool({ valued: "-t --target", verbs: { "run|build|seed -f|--full-refresh -t|--target=prod*": "table" } }),
  // e.g. wp @production db reset --yes → database.destroy
  wp: tool({
    verbs: {
      "db drop|reset|clean|import, site empty|delete, @* db drop|reset|clean|import, @* site empty|delete": wipes,
      "db query": executesOperand,
      "config get *PASSWORD|*_KEY|*_SALT, config list": "credential",
    },
  }),
  // e.g. drush sql:drop → database.destroy
  drush: tool({
    verbs: { "** sql:drop|sql-drop|site:install|site-install|si": wipes, "sql:query|sqlq": executesOperand },
  }),
};
