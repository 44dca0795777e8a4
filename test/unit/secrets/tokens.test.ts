import { describe, expect, test } from "vitest";
import { findByContext, findPasswords } from "../../../src/workspace/secrets/contexts.ts";
import { findTokens } from "../../../src/workspace/secrets/tokens.ts";
import { SHAPES } from "../../../src/workspace/secrets/vendors.ts";
import { CERTIFICATE, noise, PRIVATE_KEY } from "../../support/tokens.ts";

const PRINTABLE = Array.from({ length: 94 }, (_, index) => String.fromCharCode(33 + index));
const found = (find, text) => [...new Set(find(text).map(({ start, end }) => text.slice(start, end)))];

/** The shortest token of a shape, with random characters. `choice` picks among its prefixes. */
function issue(pattern, choice) {
  return pattern
    .replaceAll("={0,3}", "==")
    .replace(/\(\?[!=](?:\\.|[^)])*\)/g, "")
    .replace(/\(\?:((?:\\.|[^)])*)\)(?:\{(\d+)\}|(\?))?/g, (_all, inner, times = 1, optional) => {
      const options = inner.split("|");
      return optional ? "" : options[choice % options.length].repeat(times);
    })
    .replace(
      /(\[(?:\\.|[^\]])*\]|\\[wd])(?:\{(\d+)(?:,\d+)?\}|\?)?|\\(.)|-\?/g,
      (_all, set, count = 1, escaped, at) => {
        const alphabet = set && PRINTABLE.filter((each) => new RegExp(set).test(each)).join("");
        return set ? noise(Number(count), `${pattern}${choice}${at}`, alphabet) : (escaped ?? "");
      },
    );
}

describe("a vendor's token", () => {
  test.each(SHAPES.map(({ label, hints, pattern }) => [label, hints.length, pattern]))(
    "of %s gets past the first pass, with each of its %i prefixes",
    (_label, prefixes, pattern) => {
      for (let choice = 0; choice < prefixes * 3; choice++) {
        const token = issue(pattern, choice);
        expect(found(findTokens, `key="${token}" next`)).toContain(token);
      }
    },
  );

  test.each([
    "re_compiled_patternsForEveryLanguage secret_managerClientFactoryForRegionalEndpointsV2Beta",
    "sk-estimator-for-gradient-boosted-trees rnd_generatorWithFixedSeedForTests xoxa-token-goes-here",
    `commit 4b1d${noise(38, "", "0123456789abcdef")}`,
    `${noise(63)}/AKIA${noise(16, "", "ABCDEFGH234567")}=`,
    `${noise(64)}\nEAAA${noise(60)}\n`,
    `pk_live_${noise(40)} toolu_01${noise(22)} user_2${noise(26)}`,
  ])("is not seen in %s", (text) => expect(findTokens(text)).toEqual([]));
});

describe("a JWT", () => {
  const jwt = (claims) =>
    [{ alg: "HS256", typ: "JWT" }, claims]
      .map((part) => Buffer.from(JSON.stringify(part)).toString("base64url"))
      .concat(noise(43))
      .join(".");

  test("is a secret while it can open something", () => {
    const live = [jwt({ role: "service_role" }), jwt({ sub: "someone", exp: 99_999_999_999 })];
    const harmless = [jwt({ sub: "someone", exp: 1_600_000_000 }), jwt({ iss: "shop", role: "anon" })];
    expect(found(findTokens, [...live, ...harmless].join(" "))).toEqual(live);
  });
});

test("a private key is a secret in base64 too, and a certificate is not", () => {
  const [key, certificate] = [PRIVATE_KEY, CERTIFICATE].map((text) => Buffer.from(text).toString("base64"));
  expect(found(findTokens, `tls.key: ${key}\ntls.crt: ${certificate}`)).toEqual([key]);
});

describe("a password in a command line", () => {
  test.each([
    "+ curl -u deploy:hunter22 https://a.example.com",
    "curl -su deploy:hunter22 a",
    "curl -fsSLudeploy:hunter22 a",
    "curl -X POST \\\n  --user 'deploy:hunter22' a",
    'curl --proxy-user="deploy:hunter22" a',
    "http -a deploy:hunter22 a",
    "wget --http-password=hunter22 a",
    "mysqldump -h db -phunter22 shop",
    "sshpass -p 'hunter22' ssh a",
    "docker login -u a -p hunter22",
    "redis-cli -a hunter22 ping",
    "ldapsearch -D cn=a -w hunter22",
    "sqlcmd -U sa -P hunter22",
    "smbclient //a/b -U deploy%hunter22",
    "openssl pkcs12 -passin pass:hunter22",
    "PGPASSWORD=hunter22 psql",
    "Server=db;User Id=sa;Password=hunter22;",
    "redis://:hunter22@cache:6379",
  ])("is hidden in output and on the record: %s", (text) => {
    expect(found(findPasswords, text)).toEqual(["hunter22"]);
    expect(found(findByContext, text).join()).toContain("hunter22");
  });

  test.each([
    'curl -u user:password a; curl -u "$USER:$TOKEN" a; curl -u <name>:<token> a; curl -u name:YOUR_KEY a',
    "docker run -u 1000:1000 -p 8080:8080 app && mysql -u root -p shop && mysql --port 3306",
    "Use the --password option, or --token-file ./token2.txt, as in curl -a https://a.example.com:8443/b",
    "rsync -au host:/srv/data . && git add -u src:lib",
    "docker run --name mongo -p 27017:27017 mongo; docker run mysql -p3306:3306; tsc --outDir mongo -p tsconfig.json",
    "docker build --secret id=npmrc2,src=.npmrc .; gcloud run --secret stripe-prod-2024; cargo test login -p auth-v2",
    "curl -u name[:password] a; curl -u name:{password1} a",
  ])("is not seen in %s", (text) => expect(findPasswords(text)).toEqual([]));

  test("may hold brackets", () => {
    expect(found(findPasswords, "curl --user 'me@example.com:Pa$$w0rd[1]' a")).toEqual(["Pa$$w0rd[1]"]);
  });
});
