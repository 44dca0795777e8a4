import type { Behaviour, Invocation } from "../../invocation.ts";
import type { Programs } from "../program.ts";
import { onLastingMachines } from "../program.ts";
import { cli } from "../verbs.ts";

/** A program that drops a protection or a setting when its command line fits one of the `patterns` of `verbs.ts`. */
const drops = (patterns: string, valued = ""): Behaviour =>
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
  "iptables ip6tables iptables-nft iptables-legacy ebtables": {
    run: drops("-F|--flush, INPUT|OUTPUT DROP -P|--policy, INPUT ACCEPT -P|--policy", "-t --table"),
    examples: { "system.settings": "iptables -P INPUT DROP", pass: "iptables -L -n" },
  },
  nft: {
    run: drops("flush|delete ruleset|table|chain, flush*ruleset"),
    examples: { "system.settings": "nft flush ruleset" },
  },
  ufw: {
    run: drops("disable|reset, default allow $, default allow incoming, deny|reject 22|22/tcp|ssh|OpenSSH"),
    examples: { "system.settings": "ufw --force reset", pass: "ufw status" },
  },
  "firewall-cmd": {
    run: drops("--panic-on|--reset-to-defaults, --remove-service=ssh, --set-default-zone=trusted"),
    examples: { "system.settings": "firewall-cmd --panic-on" },
  },
  pfctl: { run: drops("-d|-F", "-f -a -t -T -s"), examples: { "system.settings": "pfctl -d" } },
  socketfilterfw: {
    run: drops("--setglobalstate=off", "--setglobalstate"),
    examples: { "system.settings": "socketfilterfw --setglobalstate off" },
  },
  ip: {
    run: drops("link|l set ** down, addr|address|a flush, route|r flush all|table|dev, route|r del|delete default"),
    examples: { "system.settings": "ip link set eth0 down", pass: "ip link show && ip route flush cache" },
  },
  ifconfig: { run: drops("* down"), examples: { "system.settings": "ifconfig eth0 down" } },
  ifdown: { run: drops("**"), examples: { "system.settings": "ifdown eth0" } },
  nmcli: {
    run: drops("networking|n off, connection|con|c delete"),
    examples: { "system.settings": "nmcli networking off" },
  },

  setenforce: { run: drops("0|permissive|Permissive"), examples: { "system.settings": "setenforce 0" } },
  "aa-teardown aa-disable": { run: drops("**"), examples: { "system.settings": "aa-disable nginx" } },
  auditctl: { run: drops("-D, -e=0", "-e -w -k -a -F -S"), examples: { "system.settings": "auditctl -D" } },
  csrutil: {
    run: drops("disable|clear, authenticated-root disable"),
    examples: { "system.settings": "csrutil disable" },
  },
  spctl: {
    run: drops("--master-disable|--global-disable|--disable"),
    examples: { "system.settings": "spctl --master-disable" },
  },
  fdesetup: { run: drops("disable|remove|removerecovery"), examples: { "system.settings": "fdesetup disable" } },
  tccutil: { run: drops("reset * $"), examples: { "system.settings": "tccutil reset All" } },
  mokutil: { run: drops("--disable-validation|--reset"), examples: { "system.settings": "mokutil --reset" } },
  "update-crypto-policies": {
    run: drops("LEGACY --set"),
    examples: { "system.settings": "update-crypto-policies --set LEGACY" },
  },

  nvram: { run: drops("-c"), examples: { "system.settings": "nvram -c" } },
  efibootmgr: {
    run: drops("-B|--delete-bootnum", "-b -o -L -l -d"),
    examples: { "system.settings": "efibootmgr -B -b 1" },
  },
  defaults: {
    singleDash: true,
    verbs: { "delete * -g|-globalDomain": "pass", "delete * $, delete $ -g|-globalDomain": "system-setting" },
    examples: { "system.settings": "defaults delete com.apple.dock", pass: "defaults delete com.apple.dock autohide" },
  },
  dconf: { run: drops("reset -f"), examples: { "system.settings": "dconf reset -f /" } },
  gsettings: {
    run: drops("reset-recursively"),
    examples: { "system.settings": "gsettings reset-recursively org.gnome.shell" },
  },

  journalctl: {
    run: drops("--vacuum-time|--vacuum-size|--vacuum-files", "-u --unit"),
    examples: { "system.settings": "journalctl --vacuum-time=1s" },
  },
  log: { run: drops("erase"), examples: { "system.settings": "log erase --all" } },
  history: { run: history, examples: { "system.settings": "history -c && history -w", pass: "history | tail" } },
});
