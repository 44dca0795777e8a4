import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { describe, expect, test } from "vitest";
import { hasSecretName } from "../../../src/workspace/secrets/secrets.ts";
import { createFixture, emptyHome, writeFiles } from "../../support/fixture.ts";
import { secretsOf } from "../../support/secrets.ts";
import { CERTIFICATE, GITHUB_TOKEN, noise, PRIVATE_KEY } from "../../support/tokens.ts";

const lines = (text) => text.trim().split(/\s*\n\s*|\s{2,}/);

describe("by name", () => {
  test.each(
    lines(String.raw`
      .env  .ENV  app/.env.local  .env.production.bak  prod.env  .dev.vars  .env~  id_rsa  keys/deploy_ed25519
      tls.key  server.pem  AuthKey_1.p8  release.jks  vault.kdbx  terraform.tfstate  terraform.tfstate.backup
      prod.tfvars  ~/.ssh/work  .ssh/work  ~/.aws/credentials  ~/.aws/sso/cache/a.json  ~/.kube/config
      ~/.docker/config.json  ~/.config/gcloud/credentials.db  ~/.azure/msal_token_cache.json  ~/.netrc  ~/.pgpass
      ~/.git-credentials  ~/.config/gh/hosts.yml  ~/.npmrc  ~/.pypirc  service-account.json  shop-0f3a9c71d2b8.json
      ~/Library/Keychains/login.keychain-db  ~/.config/google-chrome/Default/Login Data  ~/.mozilla/firefox/a/key4.db
      ~/.config/chromium/Default/Local Storage/leveldb/4.log  ~/.mozilla/firefox/a/storage/default/http+++127.0.0.1+80/ls/data.sqlite
      ~/.claude/.credentials.json  ~/.codex/auth.json  ~/.gemini/oauth_creds.json  /etc/shadow  /proc/self/environ
      /run/secrets/db  secrets/db_password  secrets/prod/token.txt  config/secrets.yml  client_secret_1.json
      C:\Users\dev\.aws\credentials  ~/.gnupg/private-keys-v1.d/A.key  ~/.cargo/credentials.toml  api_key.txt`),
  )("%s is secret", (name) => expect(hasSecretName(name)).toBe(true));

  test.each(
    lines(`
      .env.example  .env.staging.sample  .env.template  example.env  .env.dist  .envrc  .env.d.ts  src/env.ts
      ~/.ssh/id_rsa.pub  ~/.ssh/config  ~/.ssh/known_hosts  server.crt  src/credentials.ts  src/secrets/index.ts
      secrets/README.md  secrets/.gitkeep  secrets/prod.yaml.enc  node_modules/a/.env  node_modules/a/test.pem
      docs/secrets.md  package.json  tsconfig.json  ~/.bashrc  .git/config  .mcp.json  /etc/passwd  /proc/1/status
      terraform.tfvars.example  config/credentials.yml.enc  keyboard.json  monkey.json  src/id_rsa.go  tokenizer.json`),
  )("%s is not", (name) => expect(hasSecretName(name)).toBe(false));
});

describe("by content", () => {
  const fixture = emptyHome();
  const judge = (name, content) => {
    fixture.write({ [name]: content });
    return secretsOf(fixture).isSecretFile(path.join(fixture.project, name));
  };

  test.each([
    [".env", "PORT=3000\nDB_PASSWORD=hunter2\n"],
    [".env", `STRIPE=${noise(32)}\n`],
    [".env", `PORT=3000\n# API_KEY=${noise(20)}\n`],
    [".env", `PORT=3000 # was ${noise(32)}\n`],
    [".env", `SLACK=https://chat.example.com/hooks/${noise(24)}\n`],
    [".env", Buffer.from("\uFEFFAPI_KEY=hunter2\r\n", "utf16le")],
    [".npmrc", "//packages.example.com/:_authToken=abc123\n"],
    [".npmrc", "_auth=dXNlcjpwYXNz\n"],
    [".pypirc", "[pypi]\nusername = dev\npassword = hunter2\n"],
    ["both.pem", CERTIFICATE + PRIVATE_KEY],
    [".docker/config.json", '{"auths":{"r.example.com":{"auth":"dXNlcjpwYXNz"}}}'],
    [".kube/config", `users:\n- name: a\n  user:\n    client-key-data: ${noise(80)}\n`],
    [".m2/settings.xml", "<server>\n  <password>hunter2</password>\n</server>\n"],
    ["prod.tfvars", 'db_password = "hunter2"\n'],
    ["service-account.json", JSON.stringify({ private_key: PRIVATE_KEY })],
    ["config/secrets.yml", "production:\n  password: |\n    correct horse\n"],
    ["secrets/db.json", '{"shop":"hunter2"}'],
    ["k8s/secret.yaml", "apiVersion: v1\nkind: Secret\ndata:\n  shop: aHVudGVyMg==\n"],
    ["keys.p12", Buffer.from([0x30, 0x82, 0, 1])],
  ])("%s holding %j is secret", (name, content) => expect(judge(name, content)).toBe(true));

  test.each([
    [".env", ""],
    [".env", "# Local settings\nPORT=3000\nNODE_ENV=development\nAPI_URL=https://api.example.com/v1\n"],
    [".env", "API_KEY=\nTOKEN=your-token-here\nPASSWORD=${DB_PASSWORD}\nKEY_FILE=./a.pem\nMAX_TOKENS=4096\n"],
    [".env", `NEXT_PUBLIC_ANON_KEY=${noise(40)}\n`],
    [".npmrc", "save-exact=true\n//packages.example.com/:_authToken=${NPM_TOKEN}\nalways-auth=true\n"],
    ["chain.pem", CERTIFICATE],
    ["talk.key", "PK\x03\x04slides"],
    [".docker/config.json", '{"auths":{"r.example.com":{}},"credsStore":"desktop"}'],
    [".aws/config", "[default]\nregion = eu-west-1\n"],
    ["prod.tfvars", 'region = "eu-west-1"\nkey_name = "deploy"\n'],
    ["locales/en/auth.json", '{"password":"Password","forgotPassword":"Forgot your password?"}'],
    [
      "k8s/external-secret.yaml",
      "apiVersion: v1\nkind: ExternalSecret\nspec:\n  data:\n    - secretKey: url\n      remoteRef:\n        key: shop/db\n",
    ],
    [".envrc", `export GITHUB_TOKEN=${GITHUB_TOKEN}\n`],
  ])("%s holding %j is not", (name, content) => expect(judge(name, content)).toBe(false));

  test("a missing file is judged by its name, and a folder is no file", () => {
    const empty = emptyHome();
    empty.write({ "venv/.env/pyvenv.cfg": "" });
    const secret = (name) => secretsOf(empty).isSecretFile(path.join(empty.project, name));
    expect([".env", "id_rsa", ".npmrc", "venv/.env"].map(secret)).toEqual([true, true, false, false]);
  });

  test("a file is as secret as a link to it", () => {
    const linked = emptyHome();
    const files = { "dotfiles/work": "TOKEN=abc123", "dotfiles/ssh/web": PRIVATE_KEY, "dotfiles/ssh/config": "Host a" };
    writeFiles(linked.home, files);
    fs.symlinkSync("../dotfiles/work", path.join(linked.project, ".env"));
    fs.symlinkSync("dotfiles/ssh", path.join(linked.home, ".ssh"));
    const verdicts = Object.keys(files).map((name) => secretsOf(linked).isSecretFile(path.join(linked.home, name)));
    expect(verdicts).toEqual([true, true, false]);
  });

  test("a pipe is judged without being opened", () => {
    execFileSync("mkfifo", [".env.pipe"], { cwd: fixture.project });
    expect(secretsOf(fixture).isSecretFile(path.join(fixture.project, ".env.pipe"))).toBe(true);
  });

  test("a project that is itself called secrets is not secret throughout", () => {
    const project = path.join(fixture.home, "secrets");
    writeFiles(project, { "notes.txt": "text", ".env": "TOKEN=abc123" });
    expect(secretsOf({ ...fixture, project }).filesUnder(project)).toEqual([path.join(project, ".env")]);
  });
});

describe("in a lived-in project", () => {
  const fixture = createFixture();
  const under = (dir, rules) =>
    secretsOf(fixture, rules)
      .filesUnder(dir)
      .map((file) => path.relative(dir, file))
      .sort();

  test("finds the secret files below a folder", () => {
    fixture.write({ "node_modules/a/.env": "TOKEN=abc123" });
    expect(under(fixture.project)).toEqual([".env", ".env.production", "secrets/api.key"]);
    expect(under(path.join(fixture.project, "src"))).toEqual([]);
    expect(under(fixture.home)).toEqual(expect.arrayContaining([".ssh/id_ed25519", ".aws/credentials", ".npmrc"]));
  });

  test("config adds files and releases them, and a listed file cannot be released", () => {
    const rules = { secrets: ["db/report.sql"], release: [".env.production", "secrets/", "db"] };
    expect(under(fixture.project, rules)).toEqual([".env", "db/report.sql"]);
  });

  test("reads variables as a loader would", () => {
    const text =
      '\uFEFFexport PORT=3000 # web\r\n# A=1\r\nTOKEN="a\r\nb\\n\\"c"\r\nNAME=\'x # y\'\r\nEMPTY= # none\r\n';
    fixture.write({ "odd.env": text });
    expect(secretsOf(fixture).variablesIn(path.join(fixture.project, "odd.env"))).toEqual([
      { name: "PORT", value: "3000", secret: false },
      { name: "TOKEN", value: 'a\nb\n"c', secret: true },
      { name: "NAME", value: "x # y", secret: false },
      { name: "EMPTY", value: "", secret: false },
    ]);
    fs.rmSync(path.join(fixture.project, "odd.env"));
  });
});
