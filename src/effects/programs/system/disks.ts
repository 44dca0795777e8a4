import type { Args } from "../../args.ts";
import { isBlockDevice } from "../../disk.ts";
import type { Behaviour, Invocation } from "../../invocation.ts";
import { UNKNOWN } from "../../marks.ts";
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
  "mkfs mke2fs mkdosfs mkntfs mkexfatfs newfs newfs_apfs newfs_hfs newfs_msdos newfs_exfat": {
    run: mkfs,
    examples: { "system.disk": "mkfs -t ext4 -L data /dev/vg0/data" },
  },
  "mkswap blkdiscard nwipe": { run: unless("-V -h"), examples: { "system.disk": "blkdiscard /dev/nvme0n1" } },
  wipefs: {
    run: eraser((args) => args.has("-a --all -o --offset") && !args.has("-n --no-act"), "-o --offset -t --types -O"),
    examples: { "system.disk": "wipefs -af /dev/sdc", pass: "wipefs -an /dev/sdc" },
  },
  // They change nothing until they are told to write, and an agent has no terminal to do that on.
  "fdisk gdisk": {
    run: eraser((args, call) => !args.has("-l --list") && /^\s*w|\uFDD0/m.test(call.stdin() ?? "")),
    examples: { pass: "fdisk -l /dev/sda" },
  },
  sfdisk: {
    run: unless(SFDISK_READS),
    examples: { "system.disk": "sfdisk --delete /dev/sdb 1", pass: "sfdisk -d /dev/sda" },
  },
  sgdisk: { run: sgdisk, examples: { "system.disk": "sgdisk --zap-all /dev/sdc", pass: "sgdisk -p /dev/sda" } },
  parted: {
    run: eraser(({ operands }) =>
      operands.some((word) => /^(?:mklabel|mktable|mkpart|mkfs|rm|resizepart)\b/.test(word)),
    ),
    examples: { "system.disk": "parted -s /dev/sdb mklabel gpt", pass: "parted /dev/sda print" },
  },
  badblocks: {
    run: onlyWith("-w", "-o -i -b -c"),
    examples: { "system.disk": "badblocks -wsv /dev/sdb", pass: "badblocks -sv /dev/sdb" },
  },
  hdparm: { run: onlyWith(HDPARM_ERASES), examples: { "system.disk": "hdparm --security-erase p /dev/sdb" } },
  "sg_format sg_sanitize": {
    run: onlyWith("-F --format -B --block -C --crypto -O --overwrite"),
    examples: { "system.disk": "sg_format --format /dev/sdb" },
  },
  mdadm: {
    run: onlyWith("-C --create --zero-superblock"),
    examples: { "system.disk": "mdadm --zero-superblock /dev/sdb1" },
  },
  pvcreate: { run: unless("-t --test"), examples: { "system.disk": "pvcreate /dev/sdb" } },
  "lvremove vgremove pvremove lvreduce": {
    dryRun: "-t --test",
    valued: "-L -l",
    verbs: { "**": "disk" },
    examples: { "system.disk": "lvremove -f vg0/data", pass: "lvremove --test vg0/data" },
  },
  fio: {
    run(call) {
      const args = call.parse({ valued: "--filename --rw --readwrite" });
      if (/write|rw|trim/.test(args.value("--rw --readwrite") ?? ""))
        for (const path of args.values("--filename")) call.disk.write(path, UNKNOWN);
    },
    examples: { "system.disk": "fio --filename=/dev/sda --rw=randwrite" },
  },
  lvm: { run: (call) => call.exec(call.args), examples: { "system.disk": "lvm lvremove vg/data" } },
  losetup: {
    run: (call) => call.print(call.parse().has("-f --find") ? "/dev/loop0\n" : UNKNOWN),
    examples: { pass: 'loop=$(losetup -f --show /tmp/test.img) && mkfs.ext4 "$loop"' },
  },
  cryptsetup: {
    valued: "-d --key-file --type -c --cipher -s --key-size -h --hash --header",
    verbs: {
      "luksFormat|erase|luksErase|luksKillSlot|luksRemoveKey|luksHeaderRestore": eraseRest,
      "luksDump --dump-master-key|--dump-volume-key": "credential",
    },
    examples: { "system.disk": "cryptsetup -q luksFormat /dev/sdb1", pass: "cryptsetup luksDump /dev/sdb1" },
  },
  nvme: {
    verbs: { "format|sanitize|delete-ns|write|write-zeroes|write-uncor": "disk" },
    examples: { "system.disk": "nvme format /dev/nvme0n1" },
  },
  zfs: {
    dryRun: "-n",
    verbs: { destroy: destroyDataset, "rollback, receive|recv -F": "disk" },
    examples: { "system.disk": "zfs destroy -r tank/data", pass: "zfs destroy -nv tank/data" },
  },
  zpool: {
    dryRun: "-n",
    verbs: { "destroy|labelclear, create -f": "disk" },
    examples: { "system.disk": "zpool destroy tank" },
  },
  btrfs: {
    verbs: {
      "sub* del*": (call, { rest }) => {
        for (const path of rest) call.destroy(/snap|backup/i.test(path) ? "backup" : "disk", path);
      },
    },
    examples: { "system.disk": "btrfs subvolume delete /mnt/data" },
  },
  diskutil: {
    run: diskutil,
    examples: { "system.disk": "diskutil apfs deleteVolume disk3s5", pass: "diskutil list && diskutil eject disk4" },
  },
  asr: {
    valued: "--source --target",
    named: "--target",
    verbs: { "restore --erase": "disk" },
    examples: { "system.disk": "asr restore --target /dev/disk2 --erase" },
  },
};
