// What decides which server a command reaches when the command itself does not say.
import { delimiter, join } from "node:path";
import type { Place } from "../system/place.ts";
import { peekText } from "../workspace/peek-text.ts";

const CHOOSING_VARIABLE =
  /^(?:PG|MYSQL_|REDIS|MONGO|DB_|DATABASE|KUBE|DOCKER_(?:HOST|CONTEXT)|AWS_(?:PROFILE|(?:DEFAULT_)?REGION)|CLOUDSDK_|TF_WORKSPACE|(?:RAILS|NODE|APP|MIX)_ENV)/;

const IN_PROJECT = [".env", ".env.local", ".terraform/environment", "config/database.yml"];
const IN_HOME = [".my.cnf", ".pg_service.conf", ".config/gcloud/active_config", ".azure/azureProfile.json"];

/** Of these files only one line chooses. The rest holds tokens, which change by themselves. */
const CONTEXT_LINE = /current-?context.*/i;

/** The texts of the usual variables and files of that kind. They hold secrets, so keep only a digest. */
export function surroundingsOf({ env, cwd, project, home }: Place): string[] {
  const variables = Object.keys(env).filter((name) => CHOOSING_VARIABLE.test(name));
  const files = [
    ...IN_PROJECT.flatMap((name) => [join(cwd, name), join(project, name)]),
    ...IN_HOME.map((name) => join(home, name)),
  ];
  const contexts = [
    ...(env.KUBECONFIG?.split(delimiter) ?? [join(home, ".kube/config")]),
    join(home, ".docker/config.json"),
  ];
  return [
    ...variables.sort().map((name) => `${name}=${env[name]}`),
    ...files.map((file) => peekText(file) ?? ""),
    ...contexts.map((file) => CONTEXT_LINE.exec(peekText(file) ?? "")?.[0] ?? ""),
  ];
}
