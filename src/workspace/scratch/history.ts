import fs from "node:fs";
import { join } from "node:path";
import type { Place } from "../../system/place.ts";
import { Repository } from "../git/repository.ts";

/**
 * Makes a scratch copy a repository of its own, which reads the original's objects and has no remote. Checks often ask
 * git for a version or a list of files, and without this they would get the answer of whatever repository lies above.
 */
export function makeRepository(original: Repository | undefined, root: string, place: Place): void {
  const copy = new Repository(root, place);
  const head = original?.head();
  const format = head?.length === 64 ? "sha256" : "sha1";
  if (!original || !copy.bytes(["init", "-q", "--template=", `--object-format=${format}`]) || !head) return;
  const shared = original.ask("rev-parse", "--path-format=absolute", "--git-common-dir") ?? original.gitDir();
  const write = (name: string, text: string): void => fs.writeFileSync(join(root, ".git", name), `${text}\n`);
  write("objects/info/alternates", join(shared, "objects"));
  const refs = original.ask("show-ref");
  if (refs) write("packed-refs", refs);
  if (fs.existsSync(join(shared, "shallow"))) fs.copyFileSync(join(shared, "shallow"), join(root, ".git/shallow"));
  write("HEAD", original.branch() ? `ref: refs/heads/${original.branch()}` : head);
  copy.bytes(["read-tree", head]);
}
