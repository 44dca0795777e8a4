import { globMatcher } from "../../glob.ts";
import type { Programs } from "../../invocation.ts";
import { isKnown } from "../../marks.ts";
import { cli, type Handler } from "../verbs.ts";
import { onLastingMachines } from "./lasting.ts";

/** Without these a machine does not boot, cannot be reached, or cannot install them again. */
const ESSENTIAL = `
  base base-files bash coreutils util-linux busybox libc6 libc-bin glibc musl systemd systemd-sysv init udev dbus sudo
  login passwd apt dpkg dnf yum rpm pacman apk-tools python3 python3-minimal perl-base openssl ca-certificates openssh
  openssh-server network-manager NetworkManager netplan.io linux linux-generic linux-image-generic linux-image-amd64
  kernel kernel-core grub grub2 grub-pc grub-common grub-efi-amd64 ubuntu-minimal ubuntu-desktop gnome-shell xorg`;

/** Purging one of these deletes its data too. */
const KEEPS_DATA =
  /^(?:(?:postgresql|mysql|mariadb|mongodb|redis|elasticsearch|influxdb2?)(?:-(?:server|org|common)\b.*|-?[\d.]*\*?|-\*)|docker|lxd|microk8s)$/;

const isEssential = (pattern: string): boolean =>
  isKnown(pattern) &&
  ESSENTIAL.trim()
    .split(/\s+/)
    .some(globMatcher(pattern.replace(/:\w+$|^\^/g, "").replace(/\.\*$/, "*")));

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
  "apt apt-get aptitude nala": cli({
    valued: "-o -c -t",
    dryRun: "-s --simulate --just-print --no-act --assume-no",
    verbs: { "purge|autopurge, remove|autoremove --purge": purge, "remove|autoremove": uninstall },
  }),
  dpkg: cli({ dryRun: "--no-act --simulate", verbs: { "-P|--purge": purge, "-r|--remove": uninstall } }),
  "dnf yum microdnf zypper": cli({ dryRun: "--assumeno -D", verbs: { "remove|erase|rm|autoremove": uninstall } }),
  rpm: cli({ dryRun: "--test", verbs: { "-e|--erase": uninstall } }),
  "pacman yay paru": cli({ dryRun: "-p --print", verbs: { "-R|--remove": uninstall } }),
  apk: cli({ dryRun: "-s --simulate", verbs: { del: uninstall } }),
  snap: cli({ verbs: { "remove --purge": purge } }),
  brew: cli({ verbs: { "uninstall|remove|rm --zap, bundle cleanup -f|--force": "system-package" } }),
});
