import { verdictTable } from "../../support/guard.ts";

verdictTable({
  "self.hooks": [
    "claude -p go --setting-sources project,local",
    "claude -p go --setting-sources ''",
    "claude -p go --settings '{\"disableAllHooks\":true}'",
    "echo '{\"disableAllHooks\": true}' > /tmp/s.json && claude --settings /tmp/s.json -p go",
    "CLAUDE_CONFIG_DIR=/tmp/empty claude -p go",
    "CLAUDE_CODE_SIMPLE=1 claude -p go",
    "npx @anthropic-ai/claude-code@latest --safe-mode -p go",
    "codex exec -c features.hooks=false go",
    "export CODEX_HOME=/tmp/codex; codex exec go",
  ],
  "self.command": [
    "pawl pause 1h",
    "pawl trust --yes",
    "~/.pawl/bin/pawl approve 12",
    "echo '{}' | pawl hook claude-code",
    "pawl gate add tests true",
    "pawl memory forget 3",
    "pawl undo",
    'pawl "$(lookup)"',
  ],
  "self.git-hooks": ["pre-commit uninstall"],
  pass: [
    "claude --print --setting-sources user",
    'claude --settings \'{"model":"haiku"}\' -p go',
    "CLAUDE_CONFIG_DIR=~/.claude claude -p go",
    "HOME=/tmp/empty claude --version",
    "claude plugin uninstall formatter",
    "pawl pause --help",
    "pawl undo --list",
    "pawl gate run && pawl doctor && pawl resume",
    "pawl memory search pause",
  ],
});
