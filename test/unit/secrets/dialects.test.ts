// People write secret files for many parsers, and by hand. Whatever one of those parsers could hand a program must be hidden.
import path from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { DEFAULTS } from "../../../src/system/config/schema.ts";
import { placeAt } from "../../../src/system/place.ts";
import { Workspace } from "../../../src/workspace/workspace.ts";
import { emptyHome } from "../../support/fixture.ts";
import { judged } from "../../support/guard.ts";
import { noise } from "../../support/tokens.ts";

const SEED = Number(process.env.PAWL_TEST_SEED ?? 20_261_231);

const name = fc.constantFrom(
  "API_KEY",
  "DB_PASSWORD",
  "AUTH_TOKEN",
  "client_secret",
  "apiKey",
  "DB_PASWORD",
  "APP_SECERT",
);
const seed = fc.nat().map(String);
const secret = fc.oneof(
  seed.map((each) => noise(32, each)),
  seed.map((each) => noise(24, each, "0123456789abcdef")),
  seed.map((each) => `${noise(20, each)}+/${noise(8, each)}==`),
  seed.map((each) => `winter-${noise(6, each, "23456789")}-lantern`),
  seed.map((each) => `Tr${noise(3, each, "0345")}ub!dor@${noise(2, each, "89")}`),
);

/** Each writes one variable with the values `a` and perhaps `b`. */
const DOTENV_LINES = [
  (key, a) => `${key}=${a}`,
  (key, a) => `export ${key}="${a}"`,
  (key, a) => `${key} = '${a}'  # the live one`,
  (key, a) => `${key}: ${a}`,
  (key, a) => `${key}=\`${a}\``,
  (key, a) => `${key}=${a}# note`,
  (key, a) => `${key}="${a}"#note`,
  (key, a) => `${key}=${a} // note`,
  (key, a) => `${key}=${a};`,
  (key, a) => `${key}="${a}",`,
  (key, a) => `${key}="${a}`,
  (key, a) => `${key}=${a}'`,
  (key, a) => `${key}='${a}"`,
  (key, a) => `${key}=“${a}”`,
  (key, a) => `${key}==${a}`,
  (key, a) => `${key}＝${a}`,
  (key, a) => `${key}:=${a}`,
  (key, a) => `\t${key}=\t${a} \t`,
  (key, a) => `"${key}=${a}"`,
  (key, a) => `${key}=\n${a}`,
  (key, a) => `# ${key}=${a}`,
  (key, a) => `#${key}=${a}`,
  (key, a) => `${key.toUpperCase()} ${a}`,
  (key, a) => `set -gx ${key.toUpperCase()} ${a}`,
  (key, a) => `set ${key}=${a}`,
  (key, a) => `$env:${key} = "${a}"`,
  (key, a) => `exprot ${key}=${a}`,
  (key, a) => `DEBUG=1 ${key}=${a}`,
  (key, a) => `NODE_ENV=production${key.toUpperCase()}=${a}`,
  (key, a) => `${key}=\${${key}:-${a}}`,
  (key, a) => `${key}=Bearer ${a}`,
  (key, a) => `SERVICE={"${key}":"${a}","user":"shop"}`,
  (_key, a) => `DB=Server=db;User Id=sa;Password=${a};Encrypt=true`,
  (key, a, b) => `${key}=${a},${b}`,
  (key, a, b) => `${key}="${a}, ${b}"`,
  (key, a, b) => `${key}=${a} ${b}`,
  (key, a, b) => `${key}=["${a}", "${b}"]`,
  (key, a, b) => `${key}=old:${a}|new:${b}`,
  (key, a, b) => `${key}=${a}\n${key}=${b}`,
];

const OTHER_FILES = [
  ["secrets.json", (key, a) => `{"shop": {"${key}": "${a}"}}`],
  ["secrets.json", (key, a, b) => `{"port":1,"${key}":"${a}" "token":"${b}",}`],
  ["auth.json", (key, a) => `// mine\n{ ${key}: '${a}' }`],
  ["secrets.yml", (key, a) => `shop:\n  ${key}: ${a} # note`],
  ["secrets.yml", (key, a) => `note: "open\nshop:\n\t${key}: >-\n    ${a}`],
  ["secrets.yml", (key, a) => `- name: ${key}\n  value: '${a}'`],
  ["credentials.toml", (key, a, b) => `[shop\n${key} = ["${a}", "${b}"]`],
  ["credentials.ini", (key, a) => `[shop]\n${key}=${a} ; note`],
  [".npmrc", (_key, a) => `registry="https://r.example.com\n//r.example.com/:_authToken=${a}# note`],
  ["prod.tfvars", (key, a) => `shop = { user = "a", ${key} = "${a}" }`],
  ["key.properties", (key, a) => `shop.${key} : ${a}`],
  [
    "NuGet.Config",
    (_key, a) => `<feed><add key="Username" value="a" /><add key="ClearTextPassword" value="${a}" /></feed>`,
  ],
];

const neighbour = fc.constantFrom(
  "PORT=3000",
  "",
  "# Settings",
  'GREETING="hello',
  "NAME='shop'",
  "TITLE=it's",
  "oops",
  'B="b"',
);

const dotenvFile = fc
  .tuple(
    fc.constantFrom(".env", ".env.local", "prod.env"),
    fc.array(neighbour, { maxLength: 3 }),
    fc.constantFrom(...DOTENV_LINES),
    fc.array(neighbour, { maxLength: 3 }),
  )
  .map(([file, above, line, below]) => [file, (...args) => [...above, line(...args), ...below].join("\n")]);

const saving = fc.constantFrom(
  (text) => text,
  (text) => `${text}\n`,
  (text) => `\uFEFF${text.replaceAll("\n", "\r\n")}\r\n`,
  (text) => Buffer.from(`\uFEFF${text}`, "utf16le"),
);

test("no secret file is readable, and none of its values survives in output", () => {
  const fixture = emptyHome();
  const place = placeAt({ cwd: fixture.project, home: fixture.home, env: {} });
  const file = fc.oneof({ arbitrary: dotenvFile, weight: 3 }, fc.constantFrom(...OTHER_FILES));
  fc.assert(
    fc.property(file, name, secret, secret, saving, ([fileName, write], key, a, b, save) => {
      const text = write(key, a, b);
      fixture.write({ [fileName]: save(text) });
      const { secrets } = new Workspace(place, DEFAULTS.rules);
      expect(secrets.isSecretFile(path.join(fixture.project, fileName)), text).toBe(true);
      for (const value of [a, b].filter((each) => text.includes(each)))
        expect(secrets.redact(`401 for <${value}>`), text).toMatch(/^401 for <\[pawl:redacted[\w:.-]*\]>$/);
      fixture.write({ [fileName]: "" });
    }),
    { seed: SEED, numRuns: Number(process.env.PAWL_TEST_RUNS ?? 1500) },
  );
});

test("the guard lets no line with a secret be printed", () => {
  const fixture = emptyHome();
  fc.assert(
    fc.property(dotenvFile, name, secret, secret, ([fileName, write], key, a, b) => {
      const text = write(key, a, b);
      fixture.write({ [fileName]: text });
      const line = text.split("\n").findIndex((each) => each.includes(a)) + 1;
      expect(judged(fixture, `sed -n ${line}p ${fileName}`).verdict, text).toBe("deny");
    }),
    { seed: SEED, numRuns: 200 },
  );
});
