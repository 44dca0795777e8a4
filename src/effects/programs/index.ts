import { lazy } from "../../system/values.ts";
import { byName } from "../tables.ts";
import { aws } from "./clouds/aws.ts";
import { forges } from "./clouds/forges.ts";
import { hosting } from "./clouds/hosting.ts";
import { infrastructure } from "./clouds/infrastructure.ts";
import { payments } from "./clouds/payments.ts";
import { providers } from "./clouds/providers.ts";
import { storage } from "./clouds/storage.ts";
import { containers } from "./containers/docker.ts";
import { kubernetes } from "./containers/kubernetes.ts";
import { migrations } from "./databases/migrations.ts";
import { sqlClients } from "./databases/sql-clients.ts";
import { stores } from "./databases/stores.ts";
import { archives } from "./files/archives.ts";
import { files } from "./files/basic.ts";
import { compressors } from "./files/compress.ts";
import { copiers } from "./files/copy.ts";
import { editors } from "./files/editors.ts";
import { finders } from "./files/find.ts";
import { listers } from "./files/listers.ts";
import { rsyncs } from "./files/rsync.ts";
import { git } from "./git/index.ts";
import { interpreters } from "./interpreters.ts";
import { httpClients } from "./network/http.ts";
import { messengers } from "./network/messages.ts";
import { sockets } from "./network/sockets.ts";
import { remoteShells } from "./network/ssh.ts";
import { tunnels } from "./network/tunnels.ts";
import { hookTools } from "./pawl.ts";
import type { Program, Programs } from "./program.ts";
import { dotenvLoaders } from "./projects/dotenv.ts";
import { executors } from "./projects/executors.ts";
import { justfiles } from "./projects/just.ts";
import { makes } from "./projects/make.ts";
import { nodePackages } from "./projects/node-packages.ts";
import { packageScripts } from "./projects/package-scripts.ts";
import { registries } from "./projects/registries.ts";
import { scaffolders } from "./projects/scaffolders.ts";
import { tasks } from "./projects/tasks.ts";
import { versionControl } from "./projects/version-control.ts";
import { keys } from "./secrets/keys.ts";
import { secretManagers } from "./secrets/managers.ts";
import { builtins } from "./shell/builtins.ts";
import { printers } from "./shell/printers.ts";
import { shells } from "./shell/shells.ts";
import { variables } from "./shell/variables.ts";
import { wrappers } from "./shell/wrappers.ts";
import { accounts } from "./system/accounts.ts";
import { backups } from "./system/backups.ts";
import { disks } from "./system/disks.ts";
import { systemPackages } from "./system/packages.ts";
import { processes } from "./system/processes.ts";
import { systemSettings } from "./system/settings.ts";
import { windows } from "./system/windows.ts";
import { awks } from "./text/awk.ts";
import { clipboards } from "./text/clipboard.ts";
import { comparers } from "./text/compare.ts";
import { filters } from "./text/filters.ts";
import { greps } from "./text/grep.ts";
import { jqs } from "./text/jq.ts";
import { seds } from "./text/sed.ts";
import { sorters } from "./text/sorters.ts";

// biome-ignore format: a line for each folder
export const FAMILIES: readonly Programs[] = [
  builtins, variables, printers, shells, wrappers,
  files, copiers, rsyncs, finders, listers, archives, compressors, editors,
  filters, sorters, greps, seds, awks, jqs, comparers, clipboards,
  git,
  nodePackages, packageScripts, executors, dotenvLoaders, makes, justfiles, tasks, scaffolders, registries,
  versionControl,
  sqlClients, stores, migrations,
  containers, kubernetes,
  infrastructure, aws, providers, storage, hosting, forges, payments,
  httpClients, remoteShells, sockets, messengers, tunnels,
  accounts, backups, disks, processes, systemPackages, systemSettings, windows,
  keys, secretManagers,
  interpreters, hookTools,
];

const programs = lazy(() => byName(...FAMILIES));

export const programNamed = (name: string): Program | undefined => programs().get(name);
