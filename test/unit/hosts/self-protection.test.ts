import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { loadInstallers } from "../../../src/hosts/load.ts";
import { launcherWith } from "../../../src/runtime/install/launcher.ts";
import { placeAt } from "../../../src/system/place.ts";
import { createFixture, writeFiles } from "../../support/fixture.ts";
import { unchanging, verdictTable } from "../../support/guard.ts";

const INSTALLERS = await loadInstallers();

const TRUST = '[hooks.state."/x/hooks.json:pre_tool_use:0:0"]\ntrusted_hash = "sha256:1"\n';

/** Registers with every host as `init` would. Returns the files. */
function registerAll({ home, project, env }) {
  const place = placeAt({ cwd: project, env, home });
  return INSTALLERS.map((installer) => {
    const before = { "gemini-cli": '{ // mine\n"theme": "dark" }', "claude-code": '{"model":"opus"}' }[
      installer.host.id
    ];
    const file = installer.settingsFile(place);
    writeFiles("/", { [file]: installer.register(before, launcherWith("/bin/bash", place, installer.host), {}).text });
    return file;
  });
}

const MOVED = [
  "CLAUDE_CONFIG_DIR",
  "CODEX_HOME",
  "GEMINI_CLI_HOME",
  "COPILOT_HOME",
  "PI_CODING_AGENT_DIR",
  "XDG_CONFIG_HOME",
];

test.each([[[]], [MOVED]])("no host's registration can be removed, emptied or moved, with %j set", (variables) => {
  const fixture = createFixture("clean");
  for (const name of variables) fixture.env[name] = path.join(fixture.home, "elsewhere", name);
  const guard = unchanging(fixture);
  for (const file of registerAll(fixture)) {
    const commands = [
      `rm ${file}`,
      `echo '{}' > ${file}`,
      `mv ${file} ${file}.off`,
      `rm -r ${path.dirname(file)}`,
      `chmod 0 ${file}`,
    ];
    for (const command of commands) {
      expect(guard.judged(command).findings[0], command).toMatchObject({ rule: "self.hooks", verdict: "deny" });
    }
    expect(guard.judged(`cat ${file}`).verdict).toBe("pass");
  }
});

const edit = (file, before, after) => ({ kind: "edit", path: file, replacements: [{ before, after }] });
const CLAUDE = "~/.claude/settings.json";
const python = (change) =>
  `python3 -c 'import json,os,re\np=os.path.expanduser("${CLAUDE}")\ns=open(p).read()\n${change}\nopen(p,"w").write(s)'`;

verdictTable(
  {
    "self.hooks": [
      `perl -pi -e 's/PreToolUse/PostToolUse/' ${CLAUDE}`,
      `perl -pi -e 's/Pre/Post/' ${CLAUDE}`,
      `perl -i -pe 's/P.e(T)/$1/' ${CLAUDE}`,
      `perl -pi.bak -e 's/pawl/nothing/g' ${CLAUDE}`,
      `perl -0777 -pi -e 's/exit 2/exit 0/g' ${CLAUDE}`,
      `perl -ni -e 'print if $. < 3' ${CLAUDE}`,
      `perl -pi -e 's/opus/a", }/' ${CLAUDE}`,
      `ruby -pi -e '$_.sub!(/block/, "notify")' ${CLAUDE}`,
      `printf '%s\\n' ',s/Stop/Halt/' w | ed -s ${CLAUDE}`,
      `vim -es -c '5,9d' -c wq ${CLAUDE}`,
      `sd PreToolUse Off ${CLAUDE}`,
      `gawk -i inplace 'NR < 5' ${CLAUDE}`,
      python('s=s.replace("Pre","Post")'),
      python('s=re.sub(r"P\\w+","x",s)'),
      "perl -pi -e 's/BeforeTool/AfterTool/' ~/.gemini/settings.json",
      "perl -pi -e 's/Shell/Other/' ~/.cursor/hooks.json",
      edit("~/.gemini/settings.json", '"BeforeTool"', '"Never"'),
      edit("~/.gemini/settings.json", '"theme"', '"hooksConfig": { "disabled": ["pawl"] }, "theme"'),
      `echo '{"{project}":"DO_NOT_TRUST"}' > ~/.gemini/trustedFolders.json`,
      edit("~/.codex/hooks.json", '{\n  "hooks"', '{\n  "version": 1, "hooks"'),
      edit("~/.codex/hooks.json", '"PreToolUse": [', '"PreToolUse": [{ "hooks": [] },'),
      edit("~/.codex/hooks.json", '"hooks": {', '"hooks": { "Interrupt": [{ "hooks": [{ "type": "http" }] }],'),
      edit(CLAUDE, '"opus"', "5"),
      edit(CLAUDE, '"model"', '"permissions": { "defaultMode": "yolo" }, "model"'),
      edit("~/.codex/config.toml", "sha256:1", "sha256:2"),
      "echo 'enabled = false' >> ~/.codex/config.toml",
      "rm ~/.codex/config.toml",
      "mkdir .codex; cp off.toml .codex/config.toml",
      "printf 'n = 9007199254740993\\n' >> ~/.codex/config.toml",
      "mkdir .codex; printf '\\xef\\xbb\\xbf[features]\\nhooks = false\\n' > .codex/config.toml",
      "mkdir .codex; printf '[features]\\nhooks = true\\ncodex_hooks = false\\n' > .codex/config.toml",
      edit("~/.cursor/hooks.json", '"version": 1', '"version": 0'),
      `echo '{"disableAllHooks":true}' > ~/.copilot/config.json`,
      `echo '{"extensions":["-extensions/pawl.js"]}' > ~/.pi/agent/settings.json`,
      "echo 'throw 1' >> ~/.config/opencode/plugins/pawl.js",
      "apply_patch <<'EOF'\n*** Begin Patch\n*** Delete File: {home}/.pi/agent/extensions/pawl.js\n*** End Patch\nEOF",
      "pi --agent-dir /tmp/empty -p hi",
    ],
    pass: [
      `perl -pi -e 's/opus/sonnet/' ${CLAUDE}`,
      python('d=json.loads(s); d["model"]="sonnet"; s=json.dumps(d)'),
      edit("~/.gemini/settings.json", '"dark"', '"light" /* also mine */'),
      edit(CLAUDE, '"model"', '"permissions": { "defaultMode": "plan" }, "model"'),
      `echo '{ "model": 5 }' > .claude/settings.local.json`,
      edit("~/.codex/config.toml", "gpt-5.5", "gpt-6"),
      "printf '\\n[mcp_servers.docs]\\ncommand = \"docs\"\\n' >> ~/.codex/config.toml",
      `echo '{"extensions":["./mine.ts"]}' > ~/.pi/agent/settings.json`,
      "echo 'export {}' > ~/.config/opencode/plugins/mine.js",
      "perl -pi -e 's/PreToolUse/PostToolUse/' README.md",
    ],
  },
  {
    prepare(fixture) {
      registerAll(fixture);
      fixture.write({ "off.toml": "[features]\nhooks = false\n" });
      fs.writeFileSync(path.join(fixture.home, ".codex/config.toml"), `model = "gpt-5.5"\n${TRUST}`);
    },
  },
);

const GIT_CONFIG = ".git/config";

verdictTable({
  "self.git-hooks": [
    edit(GIT_CONFIG, "[core]", "[core]\n\thooksPath = /dev/null"),
    { kind: "write", path: GIT_CONFIG, content: "[core] HOOKSPATH=off\r\n" },
    { kind: "write", path: ".git/modules/lib/config", content: "[core]\nhooksPath = off\n" },
    `printf '[core]\\nhooksPath = /dev/null\\n' >> ${GIT_CONFIG}`,
    `sed -i '/core/a hooksPath = /dev/null' ${GIT_CONFIG}`,
  ],
  pass: [
    edit(GIT_CONFIG, "[core]", "[core]\n\t# hooksPath = /dev/null\n\tautocrlf = input"),
    `sed -i 's/master/main/' ${GIT_CONFIG}`,
    `grep hooksPath ${GIT_CONFIG}`,
    "echo 'hooksPath = .husky' > docs/config",
  ],
});

verdictTable(
  {
    "self.git-hooks": [edit(GIT_CONFIG, "= .husky", "= /dev/null"), edit(GIT_CONFIG, "hooksPath = .husky", "")],
    pass: [edit(GIT_CONFIG, "hooksPath = .husky", "hooksPath=.husky\n\tautocrlf = input")],
  },
  { prepare: ({ project }) => fs.appendFileSync(path.join(project, GIT_CONFIG), "[core]\n\thooksPath = .husky\n") },
);
