import type { Programs } from "../program.ts";
import { INSTALLS } from "../traits.ts";

/** Installing, publishing and withdrawing packages. npm and its kin are in `node-packages.ts`. */
export const registries: Programs = {
  cargo: {
    valued: "--version --vers --registry --token",
    verbs: { "yank !--undo, +* yank !--undo": "published-package" },
    traits: { installs: INSTALLS, publishes: "publish" },
    examples: {
      "infra.hosting": "cargo yank --version 1.0.0",
      pass: "cargo yank --undo --version 1.0.0",
      publishes: "cargo publish",
    },
  },
  gem: {
    valued: "-v --version --host",
    verbs: { yank: "published-package" },
    traits: { installs: INSTALLS, publishes: "push" },
    examples: { "infra.hosting": "gem yank shop -v 1.0.0", publishes: "gem push shop.gem" },
  },
  nuget: {
    singleDash: true,
    verbs: { delete: "published-package" },
    examples: { "infra.hosting": "nuget delete Shop 1.0.0" },
  },
  pod: { verbs: { "trunk delete": "published-package" }, examples: { "infra.hosting": "pod trunk delete Shop 1.0.0" } },
  vsce: { verbs: { unpublish: "published-package" }, examples: { "infra.hosting": "vsce unpublish team.shop" } },
  anaconda: { verbs: { remove: "published-package" }, examples: { "infra.hosting": "anaconda remove team/shop" } },
  twine: { traits: { publishes: "upload" }, examples: { publishes: "twine upload dist/*" } },
  pip: { traits: { installs: INSTALLS }, examples: { installs: "pip3 install -r requirements.txt" } },
};
