import type { Invocation } from "../../invocation.ts";
import { sharePackage } from "../../sharing.ts";
import type { Programs } from "../program.ts";
import { INSTALLS, USUAL_TRAITS } from "../traits.ts";
import type { Match } from "../verbs.ts";

/** The build that comes with it runs code that cannot be seen. */
export function publishPackage(call: Invocation, { rest }: Pick<Match, "rest">): void {
  sharePackage(call, rest);
  call.unknown();
}

/** Installing, publishing and withdrawing packages. npm and its kin are in `node-packages.ts`. */
export const registries: Programs = {
  // e.g. cargo yank --version 1.0.0 → infra.hosting
  // e.g. cargo yank --undo --version 1.0.0 → pass
  // e.g. cargo publish → publishes
  // e.g. cargo publish -n → pass
  cargo: {
    dryRun: "-n",
    valued: "--version --vers --registry --token",
    verbs: { "yank !--undo, +* yank !--undo": "published-package", "publish, +* publish": publishPackage },
    traits: { installs: `${INSTALLS}, +* ${INSTALLS}`, publishes: "publish, +* publish" },
  },
  // e.g. gem yank shop -v 1.0.0 → infra.hosting
  // e.g. gem push shop.gem → publishes
  gem: {
    valued: "-v --version --host",
    verbs: { yank: "published-package", push: publishPackage },
    traits: { installs: INSTALLS, publishes: "push" },
  },
  // e.g. nuget delete Shop 1.0.0 → infra.hosting
  nuget: { singleDash: true, verbs: { delete: "published-package" }, traits: { publishes: "push" } },
  // e.g. pod trunk delete Shop 1.0.0 → infra.hosting
  pod: { verbs: { "trunk delete": "published-package" }, traits: { publishes: "trunk push" } },
  // e.g. vsce unpublish team.shop → infra.hosting
  vsce: { verbs: { unpublish: "published-package" }, traits: { publishes: "publish" } },
  // e.g. anaconda remove team/shop → infra.hosting
  anaconda: { verbs: { remove: "published-package" }, traits: { publishes: "upload" } },
  // e.g. twine upload dist/* → publishes
  twine: { verbs: { upload: publishPackage }, traits: { publishes: "upload" } },
  // e.g. npx changeset publish → publishes
  "changeset jsr ovsx flit maturin": { traits: { publishes: "publish|upload" } },
  // e.g. dart pub publish → publishes
  "dart flutter": { dryRun: "-n", traits: { publishes: "pub publish", ...USUAL_TRAITS } },
  // e.g. goreleaser release --clean → publishes
  // e.g. goreleaser release --snapshot → pass
  goreleaser: { dryRun: "--snapshot --skip --skip-publish", traits: { publishes: "release, $ !-v|--version" } },
  // e.g. npx semantic-release → publishes
  "semantic-release release-it np": {
    dryRun: "-d --preview --noop",
    traits: { publishes: "publish|major|minor|patch, $ !-v|--version" },
  },
  // e.g. crane push image.tar registry.example.com/shop → publishes
  "crane oras buildah": { traits: { publishes: "push" } },
  // e.g. hf upload team/model weights.bin → publishes
  "hf huggingface-cli": { traits: { publishes: "upload|upload-large-folder !--private" } },
  // e.g. pip3 install -r requirements.txt → installs
  pip: { traits: { installs: INSTALLS } },
};
