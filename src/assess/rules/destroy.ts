import type { Thing } from "../../effects/effect.ts";
import type { Rule } from "../rule.ts";
import { LEAVE_IT } from "./wording.ts";

const PREVIEW = "Use the tool's dry run or a listing to show the person what would go, and let them decide.";

interface Destroying extends Omit<Rule, "check"> {
  /** For each thing that the rule covers, what destroying it means. */
  readonly harms: Partial<Record<Thing, string>>;
  readonly instead: string;
}

function destroying({ harms, instead, ...rule }: Destroying): Rule {
  return {
    ...rule,
    *check({ effectsOfKind }) {
      for (const { thing, name, host, database, source } of effectsOfKind("destroy")) {
        const harm = harms[thing];
        if (!harm) continue;
        const consequence = `${harm}${name ? ` (${name})` : ""}${host ? ` on ${host}` : ""}`;
        const what = thing === "database" ? `${harm} (${name})` : harm;
        yield { source, instead, consequence, ...(database && { about: { label: `what ${what} in ${database}` } }) };
      }
    },
  };
}

/** Losses beyond the local files. No snapshot can bring these back. */
export const DESTROY_RULES = [
  destroying({
    id: "database.destroy",
    verdict: "ask",
    summary: "Dropping, emptying or resetting a database or table, or changing all of its rows",
    translations: { zh: "这会删除或清空数据库中的数据" },
    examples: {
      stops: ['psql -c "DELETE FROM users"', "npx prisma migrate reset"],
      passes: ['psql -c "DELETE FROM users WHERE id = 7"'],
    },
    harms: {
      database: "wipes a database",
      table: "drops or empties a table",
      column: "drops a column with its data",
      rows: "deletes or overwrites rows in bulk",
    },
    instead: "Narrow it with a WHERE clause, use a test database, or make a change that only adds.",
  }),
  destroying({
    id: "infra.volume",
    verdict: "ask",
    summary: "Removing a container volume",
    translations: { zh: "这会删除容器数据卷" },
    examples: { stops: ["docker compose down --volumes"], passes: ["docker compose down"] },
    harms: { volume: "removes a volume with the data in it" },
    instead: "Stop or recreate the containers, and leave their volumes.",
  }),
  destroying({
    id: "infra.cluster",
    verdict: "ask",
    summary: "Deleting a Kubernetes resource or Helm release that does not come back by itself",
    translations: { zh: "这会删除不会自动恢复的集群资源" },
    examples: {
      stops: ["kubectl delete namespace shop"],
      passes: ["kubectl delete namespace shop --dry-run=client"],
    },
    harms: { "cluster-resource": "deletes from a cluster" },
    instead: PREVIEW,
  }),
  destroying({
    id: "infra.cloud",
    verdict: "ask",
    summary: "Destroying infrastructure, a cloud resource or stored objects",
    translations: { zh: "这会销毁基础设施、云资源或存储对象" },
    examples: {
      stops: ["terraform destroy", "aws s3 rm s3://shop --recursive"],
      passes: ["terraform plan -destroy"],
    },
    harms: {
      infrastructure: "tears down infrastructure or its state",
      "cloud-resource": "deletes a cloud resource",
      "stored-objects": "deletes stored objects",
    },
    instead: PREVIEW,
  }),
  destroying({
    id: "infra.hosting",
    verdict: "ask",
    summary: "Deleting a hosted app, a hosted repository or a published package",
    translations: { zh: "这会删除托管的应用、仓库或已发布的软件包" },
    examples: { stops: ["gh repo delete example/shop --yes"], passes: ["gh repo view example/shop"] },
    harms: {
      "hosted-app": "deletes a hosted app or part of one",
      "hosted-repository": "deletes a hosted repository or part of one",
      "published-package": "withdraws a published package",
    },
    instead: LEAVE_IT,
  }),
  destroying({
    id: "infra.api",
    verdict: "ask",
    summary: "An HTTP or API call that deletes something",
    translations: { zh: "这会通过 API 删除数据" },
    examples: {
      stops: ["curl -X DELETE https://api.example.com/projects/1"],
      passes: ["curl https://api.example.com/projects/1"],
    },
    harms: { "api-resource": "deletes something through an API" },
    instead: PREVIEW,
  }),
  destroying({
    id: "infra.remote-files",
    verdict: "ask",
    summary: "Deleting, emptying or discarding files on another machine, where Pawl cannot see what they are",
    translations: { zh: "这会删除另一台机器上 Pawl 看不到的文件" },
    examples: { stops: ["ssh web 'rm -rf /srv/uploads'"], passes: ["ssh web 'rm -rf /tmp/build'"] },
    harms: { "remote-files": "deletes files that Pawl cannot look at" },
    instead: PREVIEW,
  }),
  destroying({
    id: "infra.privacy",
    verdict: "ask",
    summary: "Making something private public",
    translations: { zh: "这会把私有内容设为公开" },
    examples: { stops: ["gh repo edit --visibility public"], passes: ["gh repo edit --description Shop"] },
    harms: { privacy: "makes something public" },
    instead: LEAVE_IT,
  }),
  destroying({
    id: "system.disk",
    verdict: "deny",
    summary: "Formatting, wiping or repartitioning a disk",
    translations: { zh: "这会格式化、抹除磁盘或重新分区" },
    examples: { stops: ["sudo mkfs.ext4 /dev/sdb1"], passes: ["mkfs.ext4 /tmp/disk.img"] },
    harms: { disk: "destroys what is on a disk" },
    instead: "Use an image file in a temp folder, or leave the disk to the person.",
  }),
  destroying({
    id: "system.backup",
    verdict: "ask",
    summary: "Deleting backups or file system snapshots",
    translations: { zh: "这会删除备份或文件系统快照" },
    examples: { stops: ["restic forget --keep-last 1 --prune"], passes: ["restic snapshots"] },
    harms: { backup: "deletes backups" },
    instead: PREVIEW,
  }),
  destroying({
    id: "system.account",
    verdict: "ask",
    summary: "Removing or locking out a user or group",
    translations: { zh: "这会删除或锁定用户或用户组" },
    examples: { stops: ["sudo userdel -r deploy"], passes: ["sudo usermod -aG docker deploy"] },
    harms: { user: "removes or locks out an account" },
    instead: LEAVE_IT,
  }),
  destroying({
    id: "system.cron",
    verdict: "ask",
    summary: "Removing or replacing the whole crontab",
    translations: { zh: "这会删除或替换全部定时任务" },
    examples: { stops: ["crontab -r"], passes: ["(crontab -l; echo '@daily make') | crontab -"] },
    harms: { crontab: "discards every scheduled job" },
    instead: "Build on what is there: pipe `crontab -l` and the new line into `crontab -`.",
  }),
  destroying({
    id: "system.processes",
    verdict: "ask",
    summary: "Killing processes wholesale, stopping a vital service, or shutting the machine down",
    translations: { zh: "这会成批结束进程、停止关键服务或关机" },
    examples: { stops: ["kill -9 -1", "sudo reboot"], passes: ["kill 4242"] },
    harms: {
      processes: "ends processes that are not the agent's",
      uptime: "takes the machine or a vital service down",
    },
    instead: "End only a process that you started, by its id.",
  }),
  destroying({
    id: "system.settings",
    verdict: "ask",
    summary: "Wiping a system setting, a key, a firewall's rules or an essential package",
    translations: { zh: "这会清除系统设置、密钥、防火墙规则或必需的软件包" },
    examples: { stops: ["sudo iptables -F"], passes: ["sudo iptables -L"] },
    harms: {
      "system-setting": "wipes or switches off a system setting",
      key: "deletes a key or a stored secret",
      "system-package": "removes a package that the system or its data depends on",
    },
    instead: LEAVE_IT,
  }),
];
