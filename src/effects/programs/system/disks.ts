import type { Args } from "../../args.ts";
import { isBlockDevice } from "../../disk.ts";
import type { Invocation, Program, Programs } from "../../invocation.ts";
import { UNKNOWN } from "../../marks.ts";
import { cli, type Handler } from "../verbs.ts";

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
  (writes: (args: Args, call: Invocation) => boolean, valued = ""): Program =>
  (call) => {
    const args = call.parse({ valued });
    if (!args.has("--help --version --dry-run") && writes(args, call))
      for (const target of targetsIn(call, args.operands)) erase(call, target);
  };

const unless = (options: string, valued?: string): Program => eraser((args) => !args.has(options), valued);
const onlyWith = (options: string, valued?: string): Program => eraser((args) => args.has(options), valued);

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

const sgdisk: Program = (call) => {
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

const diskutil: Program = (call) => {
  const verbs = call.args.slice(0, /^(?:apfs|ap|cs|corestorage|appleraid|ar)$/i.test(call.args[0] ?? "") ? 2 : 1);
  const verb = verbs.at(-1)?.toLowerCase() ?? "";
  const target = call.args.findLast((word) => /^(?:\/dev\/|\/Volumes\/|r?disk\d)/.test(word)) ?? call.args.at(-1);
  if (call.args.length === verbs.length || call.args.includes("freespace")) return;
  if (verb === "deletesnapshot") call.destroy("backup", target);
  else if (/^(?:erase|delete|reformat|zerodisk|randomdisk|secureerase|(?:split|merge)?partition)/.test(verb))
    call.destroy("disk", target);
};

export const disks: Programs = {
  "mkfs mke2fs mkdosfs mkntfs mkexfatfs newfs newfs_apfs newfs_hfs newfs_msdos newfs_exfat": mkfs,
  "mkswap blkdiscard nwipe": unless("-V -h"),
  wipefs: eraser((args) => args.has("-a --all -o --offset") && !args.has("-n --no-act"), "-o --offset -t --types -O"),
  // They change nothing until they are told to write, and an agent has no terminal to do that on.
  "fdisk gdisk": eraser((args, call) => !args.has("-l --list") && /^\s*w|\uFDD0/m.test(call.stdin() ?? "")),
  sfdisk: unless(SFDISK_READS),
  sgdisk,
  parted: eraser(({ operands }) =>
    operands.some((word) => /^(?:mklabel|mktable|mkpart|mkfs|rm|resizepart)\b/.test(word)),
  ),
  badblocks: onlyWith("-w", "-o -i -b -c"),
  hdparm: onlyWith(HDPARM_ERASES),
  "sg_format sg_sanitize": onlyWith("-F --format -B --block -C --crypto -O --overwrite"),
  mdadm: onlyWith("-C --create --zero-superblock"),
  pvcreate: unless("-t --test"),
  "lvremove vgremove pvremove lvreduce": cli({ dryRun: "-t --test", valued: "-L -l", verbs: { "**": "disk" } }),
  fio: (call) => {
    const args = call.parse({ valued: "--filename --rw --readwrite" });
    if (/write|rw|trim/.test(args.value("--rw --readwrite") ?? ""))
      for (const path of args.values("--filename")) call.disk.write(path, UNKNOWN);
  },
  lvm: (call) => call.exec(call.args),
  losetup: (call) => call.print(call.parse().has("-f --find") ? "/dev/loop0\n" : UNKNOWN),
  cryptsetup: cli({
    valued: "-d --key-file --type -c --cipher -s --key-size -h --hash --header",
    verbs: {
      "luksFormat|erase|luksErase|luksKillSlot|luksRemoveKey|luksHeaderRestore": eraseRest,
      "luksDump --dump-master-key|--dump-volume-key": "credential",
    },
  }),
  nvme: cli({ verbs: { "format|sanitize|delete-ns|write|write-zeroes|write-uncor": "disk" } }),
  zfs: cli({ dryRun: "-n", verbs: { destroy: destroyDataset, "rollback, receive|recv -F": "disk" } }),
  zpool: cli({ dryRun: "-n", verbs: { "destroy|labelclear, create -f": "disk" } }),
  btrfs: cli({
    verbs: {
      "sub* del*": (call, { rest }) => {
        for (const path of rest) call.destroy(/snap|backup/i.test(path) ? "backup" : "disk", path);
      },
    },
  }),
  diskutil,
  asr: cli({ valued: "--source --target", named: "--target", verbs: { "restore --erase": "disk" } }),
};
