import { lintSource } from "@secretlint/core";
import { rules } from "@secretlint/secretlint-rule-preset-recommend";

/** What one of secretlint's rules matched. That may be a whole URL or assignment, and not only the secret in it. */
export interface Match {
  readonly start: number;
  readonly rule: string;
  readonly end: number;
}

// The preset's one filter obeys `secretlint-disable` comments, which any output could carry.
const scanners = rules
  .filter(({ meta }) => !meta.id.endsWith("filter-comments"))
  .map((rule) => ({ id: rule.meta.id, rule }));

/** Runs secretlint's recommended rules. This module is slow to load: import it only when it is needed. */
export async function lint(content: string): Promise<Match[]> {
  const { messages } = await lintSource({
    // The npm rule looks for `_authToken` only in a file of this name.
    source: { content, filePath: ".npmrc", ext: "", contentType: "text" },
    options: { config: { rules: scanners }, noPhysicFilePath: true },
  });
  return messages.map(({ range: [start, end], ruleId }) => ({
    start,
    end,
    rule: ruleId.replace("@secretlint/secretlint-rule-", ""),
  }));
}
