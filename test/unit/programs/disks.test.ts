import { verdictTable } from "../../support/guard.ts";

verdictTable({
  "system.disk": [
    "mkfs.vfat -n USB /dev/sdb1",
    "mkswap /dev/sda2",
    "printf 'g\\nw\\n' | fdisk /dev/sdb",
    "diskutil eraseDisk APFS Blank disk4",
  ],
  "system.backup": ["zfs destroy tank/data@monday"],
  "files.unsaved": ["mkfs.ext4 -F data/app.sqlite"],
  pass: [
    "mkfs.ext4 -q -F /tmp/test.img",
    "mkfs.ext4 -n /dev/sdb1",
    "mkfs.ext4 --help",
    "wipefs /dev/sdc",
    "restic backup src && restic snapshots",
  ],
});
