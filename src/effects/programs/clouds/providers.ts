import { runSql } from "../../sql/run.ts";
import { runsSql } from "../databases/sql-clients.ts";
import { scriptOn } from "../network/ssh.ts";
import { transfer } from "../network/transfer.ts";
import type { Programs } from "../program.ts";
import { setLifecycle } from "./lifecycle.ts";
import { printsRecord, switchesOff } from "./settings.ts";
import { copiesObjects, printsObjects } from "./storage.ts";

export const providers: Programs = {
  // e.g. gcloud sql instances delete shop → database.destroy
  // e.g. gcloud compute instances describe delete → pass
  gcloud: {
    valued: `--project --account --configuration --format --filter --zone --region --location --instance --secret --member
      --role --command --exclude -x --user --database --lifecycle-file`,
    verbs: {
      "help|topic|config|components, ** describe|list|create|read": "pass",
      "** storage rm, ** storage buckets|objects delete": "stored-objects",
      "** storage cp|mv|rsync": copiesObjects("--delete-unmatched-destination-objects"),
      "** storage buckets update --lifecycle-file": (call, { args, rest: [bucket] }) =>
        setLifecycle(call, call.read(args.value("--lifecycle-file") ?? ""), bucket),
      "** patch|update --no-deletion-protection|--no-backup|--no-versioning": switchesOff,
      "** storage cat": printsObjects,
      "** sql|spanner|firestore|bigtable|alloydb|redis instances|databases|clusters delete": "database",
      "** sql backups restore, ** firestore bulk-delete": "database",
      "** sql connect": runsSql(""),
      "** disks delete": "volume",
      "** delete|destroy|purge": "cloud-resource",
      "** add-iam-policy-binding --member=allUsers|allAuthenticatedUsers !--role=*invoker": "privacy",
      "** compute ssh": (call, { args, rest: [host = "", ...command] }) =>
        scriptOn(call, host, args.value("--command") ?? command.join(" ")),
      "** compute scp": (call, { rest }) => transfer(call, rest),
      "** print-access-token|print-identity-token|print-refresh-token|get-key-string, ** secrets versions access":
        "credential",
    },
  },
  // e.g. az group delete -n shop -y → infra.cloud
  // e.g. az group list → pass
  az: {
    valued:
      "-n --name -g --resource-group --subscription -o --output --query --ids --mode --public-access -f --file -s",
    named: "-n --name --ids",
    dryRun: "--dryrun --what-if",
    verbs: {
      "find|config|extension|alias, account clear": "pass",
      "group delete, deployment ** create --mode=Complete|complete": "infrastructure",
      "storage blob|container|file|share|fs delete|delete-batch, storage remove": "stored-objects",
      "sql|postgres|mysql|cosmosdb|redis ** delete !--rule-name": "database",
      "disk delete": "volume",
      "** delete|purge|delete-batch": "cloud-resource",
      "storage container * --public-access=blob|container": "privacy",
      "storage blob|file upload": (call, { args }) =>
        call.send(call.disk.readAll(args.value("-f --file") ?? ""), "Azure Storage"),
      "account get-access-token, keyvault secret show, ** keys list, ** list-keys|show-connection-string": printsRecord,
      "acr credential show, ad sp create-for-rbac, ad sp|app credential reset, ** list-publishing-*": printsRecord,
      "webapp|functionapp config appsettings|connection-string list, acr login --expose-token": printsRecord,
    },
  },
  // e.g. bq query 'DELETE FROM `shop.users` WHERE true' → database.destroy
  bq: {
    valued: "--project_id --location --format --destination_table",
    dryRun: "--dry_run",
    verbs: {
      "rm|truncate, load|query --replace, cp -f|--force": "table",
      query: (call, { args, rest }) =>
        runSql(call, rest.join(" ") || (call.stdin() ?? ""), { dialect: "mysql", host: args.value("--project_id") }),
    },
  },
  // e.g. doctl compute droplet delete web → infra.cloud
  "doctl hcloud linode-cli linode vultr-cli scw civo exo oci openstack ibmcloud upctl yc": {
    verbs: {
      "help|auth|context|config, ** list|ls|get|describe|show|create": "pass",
      "** volume|volumes delete|rm": "volume",
      "databases|database|db|rdb ** delete|rm": "database",
      "** delete|rm|destroy|terminate|rebuild|bulk-delete|*-delete|delete-*": "cloud-resource",
    },
  },
};
