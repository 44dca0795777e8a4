import type { Invocation } from "../../invocation.ts";
import { UNKNOWN } from "../../marks.ts";
import { Args } from "../../options/args.ts";
import type { Programs } from "../program.ts";
import { fetchInto } from "./managers.ts";

const OPENSSL_VALUED = "-in -out -keyout -key -inkey -passin -passout -pass -k -kfile -inform -outform -subj -config";

/** What one of OpenSSL's commands writes, as far as secrets go. */
function opensslOutput(call: Invocation, command: string, args: Args): string {
  const input = (): string => call.analysis.taint.blur(call.input(args.values("-in")));
  if (/^(?:rsa|dsa|ec|pkey|pkcs8)$/.test(command)) {
    const showsKey = args.has("-text") || !args.has("-noout -pubout -RSAPublicKey_out");
    return showsKey && !args.has("-pubin") ? input() : UNKNOWN;
  }
  if (command === "pkcs12") return args.has("-nokeys -noout -export") ? UNKNOWN : call.credential(command);
  if (command === "base64") return input();
  if (!/^(?:enc$|aes|des|chacha)/.test(command)) return UNKNOWN;
  const isCipher = command !== "enc" || args.options.some(({ name }) => /^-(?:aes|des|chacha|camellia)/.test(name));
  return !isCipher ? input() : args.has("-d") ? call.credential(`${command} -d`) : UNKNOWN;
}

function openssl(call: Invocation): void {
  const [command = "", ...rest] = call.args;
  const args = new Args(rest, { valued: OPENSSL_VALUED, singleDash: true });
  if (args.has("-help")) return;
  const output = opensslOutput(call, command, args);
  const target = args.value("-out") ?? "-";
  for (const path of args.values("-keyout")) call.write(path, UNKNOWN);
  call.write(target, output, target === args.value("-in") ? "edit" : "replace");
}

/** Every option that makes `ssh-keygen` do something other than generate a key. */
const KEYGEN_MODES = "-l -y -R -F -H -p -e -i -c -s -Y -L -B -A -k -Q -r -D -K -M -?";

function sshKeygen(call: Invocation): void {
  const args = call.parse({ valued: "-f -t -b -C -N -P -a -m -E -O -I -n -V -R -F -s -Y -r -D -M -Z -w -z" });
  if (args.has(`${KEYGEN_MODES} --help`)) return;
  const path = args.value("-f") ?? `${call.scope.get("HOME")}/.ssh/id_${args.value("-t") ?? "ed25519"}`;
  call.disk.write(path, call.analysis.taint.mark({ kind: "file", path: call.disk.locate(path) ?? path }));
  call.disk.write(`${path}.pub`, UNKNOWN);
}

const OUTPUT = "-o --output";

/** Tools that make, use and decrypt with keys. Using a key shows nothing of it. */
export const keys: Programs = {
  // e.g. openssl base64 -in .env → secrets.show
  // e.g. openssl rand -hex 32 → pass
  openssl,
  // e.g. ssh-keygen -lf ~/.ssh/id_ed25519 → pass
  "ssh-keygen": sshKeygen,
  // e.g. ssh-add ~/.ssh/id_ed25519 → pass
  "ssh-add": () => {},
  // e.g. gpg --export-secret-keys --armor dev → secrets.show
  // e.g. gpg --list-secret-keys && gpg --export --armor dev → pass
  "gpg gpg2": {
    valued: `${OUTPUT} -r --recipient -u --local-user --homedir --passphrase --passphrase-file --passphrase-fd`,
    dryRun: "-n --list-only",
    verbs: {
      "-d|--decrypt|--export-secret-keys|--export-secret-key|--export-secret-subkeys": fetchInto(OUTPUT),
      "--delete-secret-keys|--delete-secret-key|--delete-secret-and-public-key|--delete-secret-and-public-keys": "key",
    },
  },
  // e.g. age -d -i key.txt secrets.age → secrets.show
  "age rage": { valued: `${OUTPUT} -i --identity -r -R`, verbs: { "-d|--decrypt": fetchInto(OUTPUT) } },
  // e.g. wg showconf wg0 → secrets.show
  wg: { verbs: { "showconf, show * private-key|preshared-keys|dump": "credential" } },
  // e.g. keytool -delete -alias shop → system.settings
  keytool: { singleDash: true, valued: "-alias -keystore -storepass", named: "-alias", verbs: { "-delete": "key" } },
  // e.g. ykman piv reset → system.settings
  ykman: { verbs: { "* reset": "key" } },
};
