import type { Invocation, Program, Programs } from "../../invocation.ts";
import { cli } from "../verbs.ts";
import { onLastingMachines } from "./lasting.ts";

/** A program that drops a protection or a setting when its command line fits one of the `patterns` of `verbs.ts`. */
const drops = (patterns: string, valued = ""): Program =>
  cli({ valued, verbs: { [patterns]: (call) => call.destroy("system-setting", [call.name, ...call.args].join(" ")) } });

/** The shell's own history is in memory. It is lost only when the emptied list is saved over the file. */
function history(call: Invocation): void {
  const state = call.analysis.memo(historyState);
  const args = call.parse();
  state.cleared ||= args.has("-c");
  if (state.cleared && args.has("-w")) call.destroy("system-setting", "shell history");
}

const historyState = (): { cleared: boolean } => ({ cleared: false });

/** Firewalls, networking, security features, preferences, boot entries and logs. */
export const systemSettings: Programs = onLastingMachines({
  "iptables ip6tables iptables-nft iptables-legacy ebtables": drops(
    "-F|--flush, INPUT|OUTPUT DROP -P|--policy, INPUT ACCEPT -P|--policy",
    "-t --table",
  ),
  nft: drops("flush|delete ruleset|table|chain, flush*ruleset"),
  ufw: drops("disable|reset, default allow $, default allow incoming, deny|reject 22|22/tcp|ssh|OpenSSH"),
  "firewall-cmd": drops("--panic-on|--reset-to-defaults, --remove-service=ssh, --set-default-zone=trusted"),
  pfctl: drops("-d|-F", "-f -a -t -T -s"),
  socketfilterfw: drops("--setglobalstate=off", "--setglobalstate"),
  ip: drops("link|l set ** down, addr|address|a flush, route|r flush all|table|dev, route|r del|delete default"),
  ifconfig: drops("* down"),
  ifdown: drops("**"),
  nmcli: drops("networking|n off, connection|con|c delete"),

  setenforce: drops("0|permissive|Permissive"),
  "aa-teardown aa-disable": drops("**"),
  auditctl: drops("-D, -e=0", "-e -w -k -a -F -S"),
  csrutil: drops("disable|clear, authenticated-root disable"),
  spctl: drops("--master-disable|--global-disable|--disable"),
  fdesetup: drops("disable|remove|removerecovery"),
  tccutil: drops("reset * $"),
  mokutil: drops("--disable-validation|--reset"),
  "update-crypto-policies": drops("LEGACY --set"),

  nvram: drops("-c"),
  efibootmgr: drops("-B|--delete-bootnum", "-b -o -L -l -d"),
  defaults: cli({
    singleDash: true,
    verbs: { "delete * -g|-globalDomain": "pass", "delete * $, delete $ -g|-globalDomain": "system-setting" },
  }),
  dconf: drops("reset -f"),
  gsettings: drops("reset-recursively"),

  journalctl: drops("--vacuum-time|--vacuum-size|--vacuum-files", "-u --unit"),
  log: drops("erase"),
  history,
});
