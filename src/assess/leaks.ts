// Finds the known values and the tokens in what a call writes into a repository, or sends where others can read it.
import fs from "node:fs";
import { join, relative } from "node:path";
import zlib from "node:zlib";
import type { EffectOf, SharedFile } from "../effects/effect.ts";
import { expecting, UNREADABLE } from "../system/expected.ts";
import { decodeText, lstat, readRange } from "../system/files.ts";
import { isWithin } from "../system/paths.ts";
import { addedLines, occurringIn, stagedPatch, unpushedPatch } from "../workspace/git/patches.ts";
import type { Repository } from "../workspace/git/repository.ts";
import { peekText } from "../workspace/peek-text.ts";
import { hasSecretName, isSamplePath } from "../workspace/secrets/names.ts";
import { findTokens } from "../workspace/secrets/tokens.ts";
import { holdsGenerated, isForDevelopment, looksMadeUp } from "../workspace/secrets/values.ts";
import type { Workspace } from "../workspace/workspace.ts";

export interface Leak {
  /** The variable's name, or the kind of token. */
  readonly label: string;
  /** Whether it is a value from a secret file or the environment, and not only of a token's shape. */
  readonly isKnown: boolean;
  readonly path?: string;
  /** Its longest line, to look for elsewhere. */
  readonly value: string;
}

interface Piece {
  readonly text: string;
  readonly path?: string;
}

const MAX_FILE_BYTES = 32 * 1024 * 1024;
/** A call waits for this. */
const MAX_BYTES = 48 * 1024 * 1024;

/** Google's keys for a web or mobile app only name it, and are meant to be shipped. */
const APP_CONFIG = /authDomain|mobilesdk_app_id|GOOGLE_APP_ID/;

function leaksIn({ text, path }: Piece, { secrets }: Workspace): Leak[] {
  if (path && secrets.isReleased(path)) return [];
  const known = secrets.findKnown(text).filter(({ isPlain }) => !isPlain);
  return [...known, ...findTokens(text)].flatMap(({ start, end, label }, index) => {
    const [value = ""] = text
      .slice(start, end)
      .split(/\r?\n|\\n/)
      .sort((a, b) => b.length - a.length);
    const isKnown = index < known.length;
    const isPublic = isKnown
      ? isForDevelopment(value)
      : looksMadeUp(value) || (value.startsWith("AIza") && APP_CONFIG.test(text));
    return isPublic ? [] : { label: label || "secret", isKnown, path, value };
  });
}

/** Whether it is only a made-up key among tests, examples or documentation. */
const isFixture = ({ path, isKnown }: Leak, root = ""): boolean =>
  path !== undefined && isSamplePath(relative(root, path)) && (!isKnown || hasSecretName(path));

/** Whether a file that is handed over whole, with no redaction, would give a secret away. A committed fixture is none. */
export function holdsLeak(path: string, workspace: Workspace): boolean {
  const repository = workspace.repositoryAt(path);
  const found = leaksIn({ path, text: textOf(path) }, workspace);
  return found.some((leak) => !isFixture(leak, repository?.root)) || unlessIn(found, repository, ["HEAD"]).length > 0;
}

/** Leaves out what some commits already hold. */
function unlessIn(leaks: readonly Leak[], repository: Repository | undefined, commits: readonly string[]): Leak[] {
  const present =
    repository && leaks.length > 0
      ? occurringIn(
          repository,
          commits,
          leaks.map(({ value }) => value),
        )
      : [];
  return leaks.filter(({ value }) => !present.some((line) => line.includes(value)));
}

/** What a write adds to a file that git would commit. */
export function leaksInWrite({ path, text, fragments }: EffectOf<"write">, workspace: Workspace): Leak[] {
  const content = text ?? fragments ?? "";
  if (holdsGenerated(content)) workspace.secrets.refresh();
  const found = leaksIn({ path, text: content }, workspace);
  const before = (found.length > 0 && peekText(path)) || "";
  const added = found.filter(({ value }) => !before.includes(value));
  return added.length > 0 && wouldCommit(path, workspace)
    ? unlessIn(added, workspace.repositoryAt(path), ["HEAD"])
    : [];
}

export function wouldCommit(path: string, workspace: Workspace): boolean {
  const repository = workspace.repositoryAt(path);
  if (!repository || isWithin(path, join(repository.root, ".git")) || workspace.secrets.isReleased(path)) return false;
  // Where a whole home folder is a repository, nobody adds all that is in it.
  const isHome = isWithin(workspace.place.home, repository.root);
  return isHome ? repository.committed(path) !== undefined : !repository.ignores(path);
}

const GZIP_TROUBLE = ["Z_DATA_ERROR", "Z_BUF_ERROR", "ERR_BUFFER_TOO_LARGE"];

/** The text of a file up to the limit, or of all that is in a tarball. Other binary files have none. */
function textOf(path: string): string {
  const bytes =
    expecting(UNREADABLE, () => readRange(path, 0, Math.min(fs.statSync(path).size, MAX_FILE_BYTES))) ??
    Buffer.alloc(0);
  if (/\.(?:tgz|gz)$/.test(path))
    return expecting(GZIP_TROUBLE, () => zlib.gunzipSync(bytes, { maxOutputLength: MAX_FILE_BYTES }).toString()) ?? "";
  const text = decodeText(bytes);
  return text.includes("\0") ? "" : text;
}

/** `undefined` if there is too much to read. */
function piecesOf(files: readonly SharedFile[]): Piece[] | undefined {
  const pieces: Piece[] = [];
  let room = MAX_BYTES;
  for (const { path, text, from = path } of files) {
    const isSmall = (lstat(from)?.size ?? 0) <= MAX_FILE_BYTES;
    const piece = { path, text: text ?? (isSmall ? textOf(from) : "") };
    room -= piece.text.length;
    if (room < 0) return undefined;
    pieces.push(piece);
  }
  return pieces;
}

function readShared({ content }: EffectOf<"share">, repository: Repository | undefined): Piece[] | undefined {
  if (content.type === "text") return [content];
  if (content.type === "files") return piecesOf(content.files);
  if (!repository) return [];
  const patch = content.type === "staged" ? stagedPatch(repository) : unpushedPatch(repository, content.revisions);
  if (patch === undefined || patch.length > MAX_BYTES) return undefined;
  const except = content.type === "staged" ? content.except : [];
  return addedLines(patch.toString(), repository.root).filter(
    ({ path }) => !path || !except.some((each) => isWithin(path, each)),
  );
}

/** The secrets in what is shared; `undefined` if it is too much to read. Stand-ins and committed fixtures are none. */
export function leaksInShared(effect: EffectOf<"share">, workspace: Workspace): Leak[] | undefined {
  const { content, to } = effect;
  const firstFile = content.type === "files" ? content.files[0]?.path : undefined;
  const repository = workspace.repositoryAt(
    "repository" in content ? content.repository : (firstFile ?? workspace.place.cwd),
  );
  workspace.secrets.refresh();
  const found = readShared(effect, repository)?.flatMap((piece) => leaksIn(piece, workspace));
  if (!found?.length) return found;
  if (to === "git") return unlessIn(found, repository, ["HEAD"]);

  if (content.type === "commits") {
    const pushed = repository?.lines(
      "for-each-ref",
      "--count=3",
      "--sort=-committerdate",
      "--format=%(objectname)",
      "refs/remotes",
    );
    return unlessIn(
      found.filter((leak) => !isFixture(leak, repository?.root)),
      repository,
      pushed ?? [],
    );
  }
  // That a live value is in a repository, which may be private, is no reason to publish it.
  const isLive = (leak: Leak): boolean => leak.isKnown && !isFixture(leak, repository?.root);
  return [
    ...found.filter(isLive),
    ...unlessIn(
      found.filter((leak) => !isLive(leak)),
      repository,
      ["HEAD"],
    ),
  ];
}
