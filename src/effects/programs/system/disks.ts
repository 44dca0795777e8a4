import { isBlockDevice } from "../../disk.ts";
import type { Behaviour, Invocation } from "../../invocation.ts";
import { UNKNOWN } from "../../marks.ts";
import type { Args } from "../../options/args.ts";
import type { Programs } from "../program.ts";
import type { Handler } from "../verbs.ts";

/** Devices that live in memory or in a file. */
const VIRTUAL = /^\/dev\/(?:loop|z?ram|nbd|null|zero|shm\/)/;

/** Formats or repartitions a device, or an image file, which is then only written to. */
function erase(call: Invocation, target: string): void {
  const path = call.disk.locate(target) ?? target;
  const isDevice = isBlockDevice(path) || (path.startsWith("/dev/") && !VIRTUAL.test(path));
  if (isDevice || target === UNKNOWN) call.destroy("disk", target);
  else call.disk.write(target, UNKNOWN);
}

/** Tools differ in which options take a value, so a device is looked for among all the operands. */
function targetsIn(call: Invocation, operands: readonly string[]): string[] {
  const devices = operands.filter((word) => word.startsWith("/dev/"));
  if (devices.length > 0) return devices;
  const files = operands.filter((word) => call.disk.kind(word) === "file" || word.includes("/"));
  return (files.length > 0 ? files : operands.filter((word) => word === UNKNOWN)).slice(-1);
}

/** A tool that erases its operand whenever `writes` says so. */
const eraser =
  (writes: (args: Args, call: Invocation) => boolean, valued = ""): Behaviour =>
  (call) => {
    const args = call.parse({ valued });
    if (!args.has("--help --version --dry-run") && writes(args, call))
      for (const target of targetsIn(call, args.operands)) erase(call, target);
  };

const unless = (options: string, valued?: string): Behaviour => eraser((args) => !args.has(options), valued);
const onlyWith = (options: string, valued?: string): Behaviour => eraser((args) => args.has(options), valued);

const eraseRest: Handler = (call, { rest }) => {
  for (const target of targetsIn(call, rest)) erase(call, target);
};

/** `-n` is a rehearsal for some file systems, and gives others their label. */
const mkfs = eraser((args, { name }) => {
  const type = args.value("-t --type") ?? name;
  return !args.has(/ext\d|mke2fs|ntfs/.test(type) ? "-n" : /xfs|newfs/.test(type) ? "-N" : "--no-action");
}, "-t --type -L -d");

const SFDISK_READS = "-l --list -d --dump -J --json -s --show-size -F --list-free -V --verify -g -T -n --no-act";
const SGDISK_WRITES = `-Z --zap-all -z --zap -o --clear -d --delete -n --new -N --largest-new -l --load-backup
  -g --mbrtogpt -m --gpttombr`;

const sgdisk: Behaviour = (call) => {
  const args = call.parse({ valued: "-R --replicate -b --backup -l --load-backup -d -n -N -t -c -i" });
  if (args.has("-P --pretend")) return;
  const targets = args.has(SGDISK_WRITES) ? targetsIn(call, args.operands) : args.values("-R --replicate");
  for (const target of targets) erase(call, target);
};

const HDPARM_ERASES = `--security-erase --security-erase-enhanced --trim-sector-ranges --trim-sector-ranges-stdin
  --write-sector --make-bad-sector --sanitize-block-erase --sanitize-crypto-scramble --sanitize-overwrite`;

/** A name with `@` or `#` is a snapshot or a bookmark. */
const destroyDataset: Handler = (call, { rest: [name = ""] }) =>
  call.destroy(/[@#]/.test(name) ? "backup" : "disk", name);

const diskutil: Behaviour = (call) => {
  const verbs = call.args.slice(0, /^(?:apfs|ap|cs|corestorage|appleraid|ar)$/i.test(call.args[0] ?? "") ? 2 : 1);
  const verb = verbs.at(-1)?.toLowerCase() ?? "";
  const target = call.args.findLast((word) => /^(?:\/dev\/|\/Volumes\/|r?disk\d)/.test(word)) ?? call.args.at(-1);
  if (call.args.length === verbs.length || call.args.includes("freespace")) return;
  if (verb === "deletesnapshot") call.destroy("backup", target);
  else if (/^(?:erase|delete|reformat|zerodisk|randomdisk|secureerase|(?:split|merge)?partition)/.test(verb))
    call.destroy("disk", target);
};

export const disks: Programs = {
  // e.g. mkfs -t ext4 -L data /dev/vg0/data → system.disk
  "mkfs mke2fs mkdosfs mkntfs mkexfatfs newfs newfs_apfs newfs_hfs newfs_msdos newfs_exfat": mkfs,
  // e.g. blkdiscard /dev/nvme0n1 → system.disk
  "mkswap blkdiscard nwipe": unless("-V -h"),
  // e.g. wipefs -af /dev/sdc → system.disk
  // e.g. wipefs -an /dev/sdc → pass
  wipefs: eraser((args) => args.has("-a --all -o --offset") && !args.has("-n --no-act"), "-o --offset -t --types -O"),
  // They change nothing until they are told to write, and an agent has no terminal to do that on.
  // e.g. fdisk -l /dev/sda → pass
  "fdisk gdisk": eraser((args, call) => !args.has("-l --list") && /^\s*w|\uFDD0/m.test(call.stdin() ?? "")),
  // e.g. sfdisk --delete /dev/sdb 1 → system.disk
  // e.g. sfdisk -d /dev/sda → pass
  sfdisk: unless(SFDISK_READS),
  // e.g. sgdisk --zap-all /dev/sdc → system.disk
  // e.g. sgdisk -p /dev/sda → pass
  sgdisk,
  // e.g. parted -s /dev/sdb mklabel gpt → system.disk
  // e.g. parted /dev/sda print → pass
  parted: eraser(({ operands }) =>
    operands.some((word) => /^(?:mklabel|mktable|mkpart|mkfs|rm|resizepart)\b/.test(word)),
  ),
  // e.g. badblocks -wsv /dev/sdb → system.disk
  // e.g. badblocks -sv /dev/sdb → pass
  badblocks: onlyWith("-w", "-o -i -b -c"),
  // e.g. hdparm --security-erase p /dev/sdb → system.disk
  hdparm: onlyWith(HDPARM_ERASES),
  // e.g. sg_format --format /dev/sdb → system.disk
  "sg_format sg_sanitize": onlyWith("-F --format -B --block -C --crypto -O --overwrite"),
  // e.g. mdadm --zero-superblock /dev/sdb1 → system.disk
  mdadm: onlyWith("-C --create --zero-superblock"),
  // e.g. pvcreate /dev/sdb → system.disk
  pvcreate: unless("-t --test"),
  // e.g. lvremove -f vg0/data → system.disk
  // e.g. lvremove --test vg0/data → pass
  "lvremove vgremove pvremove lvreduce": { dryRun: "-t --test", valued: "-L -l", verbs: { "**": "disk" } },
  // e.g. fio --filename=/dev/sda --rw=randwrite → system.disk
  fio: (call) => {
    const args = call.parse({ valued: "--filename --rw --readwrite" });
    if (/write|rw|trim/.test(args.value("--rw --readwrite") ?? ""))
      for (const path of args.values("--filename")) call.disk.write(path, UNKNOWN);
  },
  // e.g. lvm lvremove vg/data → system.disk
  lvm: (call) => call.exec(call.args),
  // e.g. loop=$(losetup -f --show /tmp/test.img) && mkfs.ext4 "$loop" → pass
  losetup: (call) => call.print(call.parse().has("-f --find") ? "/dev/loop0\n" : UNKNOWN),
  // e.g. cryptsetup -q luksFormat /dev/sdb1 → system.disk
  // e.g. cryptsetup luksDump /dev/sdb1 → pass
  cryptsetup: {
    valued: "-d --key-file --type -c --cipher -s --key-size -h --hash --header",
    verbs: {
      "luksFormat|erase|luksErase|luksKillSlot|luksRemoveKey|luksHeaderRestore": eraseRest,
      "luksDump --dump-master-key|--dump-volume-key": "credential",
    },
  },
  // e.g. nvme format /dev/nvme0n1 → system.disk
  nvme: { verbs: { "format|sanitize|delete-ns|write|write-zeroes|write-uncor": "disk" } },
  // e.g. zfs destroy -r tank/data → system.disk
  // e.g. zfs destroy -nv tank/data → pass
  zfs: { dryRun: "-n", verbs: { destroy: destroyDataset, "rollback, receive|recv -F": "disk" } },
  // e.g. zpool destroy tank → system.disk
  zpool: { dryRun: "-n", verbs: { "destroy|labelclear, create -f": "disk" } },
  // e.g. btrfs subvolume delete /mnt/data → system.disk
  btrfs: {
    verbs: {
      "sub* del*": (call, { rest }) => {
        for (const path of rest) call.destroy(/snap|backup/i.test(path) ? "backup" : "disk", path);
      },
    },
  },
  // e.g. diskutil apfs deleteVolume disk3s5 → system.disk
  // e.g. diskutil list && diskutil eject disk4 → pass
  diskutil,
  // e.g. asr restore --target /dev/disk2 --erase → system.disk
  asr: { valued: "--source --target", named: "--target", verbs: { "restore --erase": "disk" } },
};
