import type { Rule } from "../rule.ts";
import { COMPANY_RULES } from "./company.ts";
import { CUSTOM_RULES } from "./custom.ts";
import { DESTROY_RULES } from "./destroy.ts";
import { FILE_RULES } from "./files.ts";
import { GIT_RULES } from "./git.ts";
import { hookSettings } from "./hook-settings.ts";
import { loopRule } from "./loop.ts";
import { OUTWARD_RULES } from "./outward.ts";
import { SECRET_RULES } from "./secrets.ts";
import { SELF_RULES } from "./self.ts";
import { SYSTEM_RULES } from "./system.ts";
import { noSnapshotRule } from "./undo.ts";

export const RULES: readonly Rule[] = [
  ...FILE_RULES,
  ...GIT_RULES,
  ...SECRET_RULES,
  ...DESTROY_RULES,
  ...SYSTEM_RULES,
  ...COMPANY_RULES,
  loopRule,
  hookSettings,
  ...SELF_RULES,
  ...CUSTOM_RULES,
  ...OUTWARD_RULES,
  noSnapshotRule,
];

export const RULE_IDS: readonly string[] = RULES.map(({ id }) => id);
