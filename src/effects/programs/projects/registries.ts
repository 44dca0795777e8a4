import type { Programs } from "../../invocation.ts";
import { cli } from "../verbs.ts";

/** Taking a published package back. npm's way is in `node-packages.ts`. */
export const registries: Programs = {
  cargo: cli({
    valued: "--version --vers --registry --token",
    verbs: { "yank !--undo, +* yank !--undo": "published-package" },
  }),
  gem: cli({ valued: "-v --version --host", verbs: { yank: "published-package" } }),
  nuget: cli({ singleDash: true, verbs: { delete: "published-package" } }),
  pod: cli({ verbs: { "trunk delete": "published-package" } }),
  vsce: cli({ verbs: { unpublish: "published-package" } }),
  anaconda: cli({ verbs: { remove: "published-package" } }),
};
