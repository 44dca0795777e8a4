// Tells one checkout from another that has come to lie at the same path, without starting git.
import { join } from "node:path";
import { expecting, UNREADABLE } from "./expected.ts";
import { lstat, readText } from "./files.ts";

/** A move within one disk keeps both parts, and a copy or a clone has others. An inode alone is given out again. */
export function markOf(root: string): string | undefined {
  const stats = lstat(join(root, ".git"));
  return stats?.birthtimeMs ? `${stats.ino}-${stats.birthtimeMs}` : undefined;
}

/** The first remote's host and path, such as `example.com/shop/cart`, however it is reached. It holds no password. */
function originOf(root: string): string | undefined {
  const config = expecting(UNREADABLE, () => readText(join(root, ".git", "config")));
  const address = /^\s*url\s*=\s*(.+?)(?:\.git)?\/?\s*$/m.exec(config ?? "")?.[1];
  return address?.replace(/^(?:\w+:\/\/)?(?:.*@)?/, "").replace(/:(?:\d+\/)?/, "/");
}

export interface Checkout {
  readonly mark?: string;
  readonly origin?: string;
}

export const checkoutAt = (root: string): Checkout => ({ mark: markOf(root), origin: originOf(root) });

/** Either sign is enough: a new clone has another mark, and a repository may be given another remote. */
export const isSameCheckout = (root: string, { mark, origin }: Checkout): boolean =>
  markOf(root) === mark || originOf(root) === origin;
