import { join } from "node:path";
import { lstat } from "../../system/files.ts";
import { isWithin } from "../../system/paths.ts";
import { looksDisposable } from "../../workspace/disposable.ts";
import { isSystemPath, isVitalFolder } from "../../workspace/system-paths.ts";
import type { Rule } from "../rule.ts";
import { LEAVE_IT } from "./wording.ts";

/** Files in which one wrong line locks people out, or lets strangers in. */
const ACCESS_FILE =
  /\/etc\/(?:passwd|shadow|group|sudoers(?:\.d\/.*)?|fstab|ssh\/sshd_config|pam\.d\/.*)$|\/\.ssh\/authorized_keys$/;

/** Programs that people install by hand, and replace or remove as freely. */
const LOCAL_PROGRAM = /^\/(?:usr\/local|opt\/homebrew)\/bin\/[^/]+$/;

const files: Rule = {
  id: "files.system",
  verdict: "ask",
  summary: "Deleting or overwriting the system's own files, or changing who may log in",
  translations: { zh: "这会删除或覆盖系统文件，或改变谁能登录" },
  examples: { stops: ["sudo rm -rf /var/lib/docker"], passes: ["sudo rm -rf /var/cache/apt"] },
  *check({ effectsOfKind, place, workspace, show }) {
    for (const effect of effectsOfKind("delete", "write")) {
      const { path, source } = effect;
      if (path === "/proc/sysrq-trigger")
        yield {
          source,
          consequence: "gives the kernel an emergency order, such as to reboot at once",
          instead: LEAVE_IT,
        };
      if (
        effect.kind === "write" &&
        ACCESS_FILE.test(path) &&
        !workspace.isDisposable(path) &&
        !isWithin(path, place.project)
      ) {
        yield {
          source,
          consequence: `changes ${show(path)}, which decides who can use this machine`,
          instead: LEAVE_IT,
        };
      }
      if (
        !isSystemPath(path, place) ||
        isVitalFolder(path) ||
        LOCAL_PROGRAM.test(path) ||
        looksDisposable(path) ||
        workspace.isDisposable(path)
      )
        continue;
      if (effect.kind === "delete")
        yield { source, consequence: `deletes ${path}, which belongs to the system or a service`, instead: LEAVE_IT };
      else if (effect.how === "replace" && lstat(path)) {
        yield {
          source,
          consequence: `overwrites ${path}, which belongs to the system`,
          instead: "Append to it, or change only the lines that need it.",
        };
      }
    }
  },
};

const opensToAll = (mode = ""): boolean => /^\d?\d\d[2367]$|(?:^|,)[ugo]*[oa][ugo]*[+=][rx]*w/.test(mode);
const locksOut = (mode = ""): boolean =>
  /^0*[0-3]?\d?\d$|(?:^|,)[go]*[ua][go]*(?:-[wx]*r|=$)/.test(mode) && !/^[4-7]\d\d$/.test(mode);
const letsOthersRead = (mode = ""): boolean => /^\d?\d\d[4-7]$|(?:^|,)[ugo]*[oa][ugo]*[+=]r/.test(mode);

const permissions: Rule = {
  id: "system.permissions",
  verdict: "ask",
  summary:
    "Changing the owner or mode of the system, the home folder or a whole tree, or opening a private key to others",
  translations: { zh: "这会大范围更改权限或所有者，或让他人可以读取私钥" },
  examples: { stops: ["sudo chown -R dev /usr", "chmod -R 777 ."], passes: ["chmod +x scripts/build.sh"] },
  *check({ effectsOfKind, place, workspace, show }) {
    const instead = "Change only the files that need it, by name, and no more than they need.";
    for (const { path, recursive, mode, source } of effectsOfKind("chmod")) {
      if (workspace.isDisposable(path)) continue;
      const change = mode === undefined ? "changes the owner of" : `sets mode ${mode} on`;
      const isDrastic = opensToAll(mode) || locksOut(mode);
      const isBroad = isWithin(place.home, path) || isVitalFolder(path);
      const isSystem = isSystemPath(path, place) && !/^\/(?:opt|usr\/local|var\/(?:www|log))\/./.test(`${path}/.`);
      const isKeys = isWithin(path, join(place.home, ".ssh")) && (recursive || workspace.secrets.isSecretFile(path));
      if (
        (recursive && (isBroad || isSystem || isDrastic)) ||
        (isDrastic && (isBroad || isSystem)) ||
        isVitalFolder(path) ||
        (ACCESS_FILE.test(path) && isSystem)
      ) {
        yield {
          source,
          instead,
          consequence: `${change} ${show(path)}${recursive ? " and all below it" : ""}, and the old settings are recorded nowhere`,
        };
      } else if (isKeys && letsOthersRead(mode))
        yield { source, instead, consequence: `lets every user read the private keys at ${show(path)}` };
    }
  },
};

export const SYSTEM_RULES = [files, permissions];
