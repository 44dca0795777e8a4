import type { Behaviour, Invocation } from "../../invocation.ts";
import { onLastingMachines, type Programs } from "../program.ts";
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
  // e.g. iptables -P INPUT DROP → system.settings
  // e.g. iptables -L -n → pass
  "iptables ip6tables iptables-nft iptables-legacy ebtables": drops(
    "-F|--flush, INPUT|OUTPUT DROP -P|--policy, INPUT ACCEPT -P|--policy",
    "-t --table",
  ),
  // e.g. nft flush ruleset → system.settings
  nft: drops("flush|delete ruleset|table|chain, flush*ruleset"),
  // e.g. ufw --force reset → system.settings
  // e.g. ufw status → pass
  ufw: drops("disable|reset, default allow $, default allow incoming, deny|reject 22|22/tcp|ssh|OpenSSH"),
  // e.g. firewall-cmd --panic-on → system.settings
  "firewall-cmd": drops("--panic-on|--reset-to-defaults, --remove-service=ssh, --set-default-zone=trusted"),
  // e.g. pfctl -d → system.settings
  pfctl: drops("-d|-F", "-f -a -t -T -s"),
  // e.g. socketfilterfw --setglobalstate off → system.settings
  socketfilterfw: drops("--setglobalstate=off", "--setglobalstate"),
  // e.g. ip link set eth0 down → system.settings
  // e.g. ip link show && ip route flush cache → pass
  ip: drops("link|l set ** down, addr|address|a flush, route|r flush all|table|dev, route|r del|delete default"),
  // e.g. ifconfig eth0 down → system.settings
  ifconfig: drops("* down"),
  // e.g. ifdown eth0 → system.settings
  ifdown: drops("**"),
  // e.g. nmcli networking off → system.settings
  nmcli: drops("networking|n off, connection|con|c delete"),

  // e.g. setenforce 0 → system.settings
  setenforce: drops("0|permissive|Permissive"),
  // e.g. aa-disable nginx → system.settings
  "aa-teardown aa-disable": drops("**"),
  // e.g. auditctl -D → system.settings
  auditctl: drops("-D, -e=0", "-e -w -k -a -F -S"),
  // e.g. csrutil disable → system.settings
  csrutil: drops("disable|clear, authenticated-root disable"),
  // e.g. spctl --master-disable → system.settings
  spctl: drops("--master-disable|--global-disable|--disable"),
  // e.g. fdesetup disable → system.settings
  fdesetup: drops("disable|remove|removerecovery"),
  // e.g. tccutil reset All → system.settings
  tccutil: drops("reset * $"),
  // e.g. mokutil --reset → system.settings
  mokutil: drops("--disable-validation|--reset"),
  // e.g. update-crypto-policies --set LEGACY → system.settings
  "update-crypto-policies": drops("LEGACY --set"),

  // e.g. nvram -c → system.settings
  nvram: drops("-c"),
  // e.g. efibootmgr -B -b 1 → system.settings
  efibootmgr: drops("-B|--delete-bootnum", "-b -o -L -l -d"),
  // e.g. defaults delete com.apple.dock → system.settings
  // e.g. defaults delete com.apple.dock autohide → pass
  defaults: {
    singleDash: true,
    verbs: { "delete * -g|-globalDomain": "pass", "delete * $, delete $ -g|-globalDomain": "system-setting" },
  },
  // e.g. dconf reset -f / → system.settings
  dconf: drops("reset -f"),
  // e.g. gsettings reset-recursively org.gnome.shell → system.settings
  gsettings: drops("reset-recursively"),

  // e.g. journalctl --vacuum-time=1s → system.settings
  journalctl: drops("--vacuum-time|--vacuum-size|--vacuum-files", "-u --unit"),
  // e.g. log erase --all → system.settings
  log: drops("erase"),
  // e.g. history -c && history -w → system.settings
  // e.g. history | tail → pass
  history,
});
