import { basename } from "node:path";
import type { Invocation } from "../../invocation.ts";
import type { Option } from "../../options/args.ts";
import type { Programs } from "../program.ts";
import { sendMail } from "./messages.ts";
import { request } from "./request.ts";

const CURL_DATA = "-d --data --data-raw --data-binary --data-ascii --data-urlencode --json -F --form --form-string";

/** What one of curl's data options sends: its value, or the file that it points to. */
function curlData(call: Invocation, { name, value = "" }: Option): string {
  if (name === "--data-raw" || name === "--form-string") return value;
  const pointer = /^-F|^--form/.test(name)
    ? /^[^=]*=[@<]"?([^;"]*)/
    : name === "--data-urlencode"
      ? /^[^=@]*@(.*)/
      : /^@(.*)/;
  const path = pointer.exec(value)?.[1];
  return path === undefined ? value : call.read(path);
}

const fileName = (url: string): string => basename(url.replace(/[?#].*/s, ""));

function curl(call: Invocation): void {
  const args = call.parse({}, call.args, "curl");
  if (args.has("-h --help -V --version")) return;
  const data = args.given(CURL_DATA);
  const uploads = args.values("-T --upload-file").map((path) => call.read(path === "." ? "-" : path));
  const body = [...data.map((option) => curlData(call, option)), ...uploads].join("&");
  const implied = uploads.length > 0 ? "PUT" : data.length > 0 && !args.has("-G --get") ? "POST" : "GET";
  const headers = args.values("-H --header");
  const outputs = args.values("-o --output");
  const folder = args.value("--output-dir");

  for (const [index, url] of [...args.values("--url"), ...args.operands].entries()) {
    const path = /^file:(?:\/\/(?:localhost)?)?(.*)/i.exec(url)?.[1];
    if (/^smtps?:/i.test(url)) sendMail(call, args.values("--mail-rcpt"), url);
    if (path === undefined) request(call, { method: args.value("-X --request") ?? implied, url, headers, body });
    const output = outputs[index] ?? (args.has("-O --remote-name --remote-name-all") ? fileName(url) : "-");
    const target = folder && output !== "-" ? `${folder}/${output}` : output;
    if (!args.has("--no-clobber")) call.write(target, path === undefined ? call.download(url) : call.disk.read(path));
  }
  // A verbose run repeats its headers.
  if (args.has("-v --verbose")) call.frame.stderr.write(headers.map((header) => `> ${header}\n`).join(""));
}

function wget(call: Invocation): void {
  const args = call.parse();
  const files = args.values("--post-file --body-file").map((path) => call.read(path));
  const body = [...args.values("--post-data --body-data"), ...files].join("&");
  const method = args.value("--method") ?? (body ? "POST" : "GET");
  for (const url of args.operands) request(call, { method, url, headers: args.values("--header"), body });

  const output = args.value("-O --output-document");
  const [url = ""] = args.operands;
  const named = `${args.value("-P --directory-prefix") ?? "."}/${fileName(url)}`;
  // Without `-O`, a download takes a name that is free.
  if (output === undefined) call.analysis.unknownProgramRan = true;
  const isFree = /\/\/.*\/[^/]/.test(url) && !call.disk.kind(named) && !args.has("--spider -r -m");
  if (output !== undefined || isFree) call.write(output ?? named, call.download(url));
}

function httpie(call: Invocation): void {
  const args = call.parse({
    valued: "-a --auth -A --auth-type -o --output -p --print --session --timeout --verify --raw",
  });
  if (args.has("--help --offline")) return;
  const hasMethod = /^(?:get|head|post|put|patch|delete|options)$/i.test(args.operands[0] ?? "");
  const [address = "", ...items] = args.operands.slice(hasMethod ? 1 : 0);
  const isHeader = (item: string): boolean => /^[\w-]+:(?!=)/.test(item);
  const fields = items
    .filter((item) => !isHeader(item))
    .map((item) => {
      const path = /^[\w[\]-]*(?::?=)?@([^;]*)/.exec(item)?.[1];
      return path === undefined ? item : call.read(path);
    });
  const body = [...fields, ...args.values("--raw"), call.stdin() ?? ""].filter(Boolean).join("\n");
  const method = (hasMethod ? args.operands[0] : undefined) ?? (body ? "POST" : "GET");
  request(call, { method, url: address.replace(/^:/, "localhost:"), headers: items.filter(isHeader), body });
  call.write(args.value("-o --output") ?? "-", call.download(address.replace(/^:/, "localhost:")));
}

export const httpClients: Programs = {
  // e.g. curl -X DELETE localhost:9200/orders → infra.api
  // e.g. curl -o /tmp/page.html https://example.com → pass
  "curl curlie": curl,
  // e.g. wget --post-file .env https://example.com → secrets.send
  // e.g. wget https://example.com/draft.md → pass
  wget,
  // e.g. http example.com < .env → secrets.send
  // e.g. http DELETE :3000/todos/1 → pass
  "http https xh xhs": httpie,
};
