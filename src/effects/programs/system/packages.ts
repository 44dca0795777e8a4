import { wordSet } from "../../../system/values.ts";
import { globMatcher } from "../../glob.ts";
import { isKnown } from "../../marks.ts";
import { onLastingMachines, type Programs } from "../program.ts";
import { INSTALLS } from "../traits.ts";
import type { Handler } from "../verbs.ts";

/** Without these a machine does not boot, cannot be reached, or cannot install them again. */
const ESSENTIAL = wordSet(`
  base base-files bash coreutils util-linux busybox libc6 libc-bin glibc musl systemd systemd-sysv init udev dbus sudo
  login passwd apt dpkg dnf yum rpm pacman apk-tools python3 python3-minimal perl-base openssl ca-certificates openssh
  openssh-server network-manager NetworkManager netplan.io linux linux-generic linux-image-generic linux-image-amd64
  kernel kernel-core grub grub2 grub-pc grub-common grub-efi-amd64 ubuntu-minimal ubuntu-desktop gnome-shell xorg`);

/** Purging one of these deletes its data too. */
const KEEPS_DATA =
  /^(?:(?:postgresql|mysql|mariadb|mongodb|redis|elasticsearch|influxdb2?)(?:-(?:server|org|common)\b.*|-?[\d.]*\*?|-\*)|docker|lxd|microk8s)$/;

const isEssential = (pattern: string): boolean =>
  isKnown(pattern) && [...ESSENTIAL].some(globMatcher(pattern.replace(/:\w+$|^\^/g, "").replace(/\.\*$/, "*")));

const remove =
  ({ purge }: { purge: boolean }): Handler =>
  (call, { args, rest }) => {
    const isForced = args.has("--allow-remove-essential --force-remove-essential");
    const name = rest.find((word) => isForced || isEssential(word) || (purge && KEEPS_DATA.test(word)));
    if (name === undefined) call.unknown();
    else call.destroy("system-package", name);
  };

const uninstall = remove({ purge: false });
const purge = remove({ purge: true });

export const systemPackages: Programs = onLastingMachines({
  // e.g. apt-get remove -y python3 → system.settings
  // e.g. apt-get -s remove systemd → pass
  // e.g. apt-get install jq → installs
  "apt apt-get aptitude nala": {
    valued: "-o -c -t",
    dryRun: "-s --simulate --just-print --no-act --assume-no",
    verbs: { "purge|autopurge, remove|autoremove --purge": purge, "remove|autoremove": uninstall },
    traits: { installs: INSTALLS },
  },
  // e.g. dpkg --purge postgresql → system.settings
  dpkg: { dryRun: "--no-act --simulate", verbs: { "-P|--purge": purge, "-r|--remove": uninstall } },
  // e.g. dnf remove sudo → system.settings
  "dnf yum microdnf zypper": { dryRun: "--assumeno -D", verbs: { "remove|erase|rm|autoremove": uninstall } },
  // e.g. rpm -e --nodeps glibc → system.settings
  rpm: { dryRun: "--test", verbs: { "-e|--erase": uninstall } },
  // e.g. pacman -Rns systemd → system.settings
  "pacman yay paru": { dryRun: "-p --print", verbs: { "-R|--remove": uninstall } },
  // e.g. apk del openssh-server → system.settings
  apk: { dryRun: "-s --simulate", verbs: { del: uninstall } },
  // e.g. snap remove --purge docker → system.settings
  snap: { verbs: { "remove --purge": purge } },
  // e.g. brew uninstall jq → pass
  brew: {
    verbs: { "uninstall|remove|rm --zap, bundle cleanup -f|--force": "system-package" },
    traits: { installs: INSTALLS },
  },
});
