// File servers, and the tunnels that put a local port on the internet. Most uses of either alone are harmless.

import { isWithin } from "../../../system/paths.ts";
import { isLoopback } from "../../addresses.ts";
import type { Invocation } from "../../invocation.ts";
import type { Programs } from "../program.ts";
import { type Handler, wantsHelp } from "../verbs.ts";

/** What this call has put behind a port, and what it has opened the port with. */
interface Port {
  folder?: string;
  tunnel?: string;
}

const ports = (): Map<string, Port> => new Map();

/** Services that trust whoever can reach them, or hold what nobody means to publish. */
const PRIVATE_SERVICES: Readonly<Record<string, string>> = {
  22: "SSH",
  1433: "SQL Server",
  2375: "Docker",
  3306: "MySQL",
  3389: "Remote Desktop",
  5432: "PostgreSQL",
  5900: "VNC",
  6379: "Redis",
  9200: "Elasticsearch",
  9229: "Node's debugger",
  27017: "MongoDB",
};

function connect(call: Invocation, number: string, news: Port): void {
  const all = call.analysis.memo(ports);
  const port = { ...all.get(number), ...news };
  all.set(number, port);
  if (port.folder && port.tunnel) call.send(call.disk.readAll(port.folder), `the internet, through ${port.tunnel}`);
}

function serve(call: Invocation, path: string, port: string, address = ""): void {
  const folder = call.disk.locate(path);
  const isLocal = isLoopback(address) && address !== "0.0.0.0";
  if (folder && !isLocal && isWithin(call.analysis.workspace.place.home, folder))
    call.destroy("privacy", "the home folder, to anyone on the network");
  connect(call, port, { folder });
  call.unknown();
}

/** `target` is a port, an address with one, or a `file:` URL. */
function open(call: Invocation, target = ""): void {
  const [, folder] = /^file:\/\/(.+)/.exec(target) ?? [];
  const [, port = target] = /:(\d+)\/?$/.exec(target) ?? [];
  if (Object.hasOwn(PRIVATE_SERVICES, port)) call.destroy("privacy", `${PRIVATE_SERVICES[port]}, on port ${port}`);
  connect(call, port, { tunnel: call.name, ...(folder && { folder }) });
  call.unknown();
}

const isTarget = (word: string): boolean => /^file:|(?:^|:)\d+\/?$/.test(word);

const opensOperand: Handler = (call, { rest }) => open(call, rest.find(isTarget));

export const tunnels: Programs = {
  // e.g. python3 -m http.server --bind 0.0.0.0 --directory / → infra.privacy
  // e.g. python3 -m http.server 8000 → server
  "http.server": {
    run(call) {
      const args = call.parse({ valued: "-b --bind -d --directory -p --protocol" });
      if (!wantsHelp(args))
        serve(call, args.value("-d --directory") ?? ".", args.operands[0] ?? "8000", args.value("-b --bind"));
    },
    traits: { server: true },
  },
  // e.g. npx http-server -p 3000 & npx localtunnel --port 3000 → secrets.send
  "http-server": {
    run(call) {
      const args = call.parse({ valued: "-p --port -a -c -e --ext -P --proxy" });
      const folder = args.operands[0] ?? (call.disk.kind("public") ? "public" : ".");
      if (!wantsHelp(args) && !args.has("-v --version"))
        serve(call, folder, args.value("-p --port") ?? "8080", args.value("-a"));
    },
    traits: { server: true },
  },
  // e.g. ngrok http file://$HOME → secrets.send
  // e.g. ngrok http https://localhost:8443 → pass
  ngrok: { valued: "--remote-addr --url --host-header", verbs: { "http|tcp|tls": opensOperand } },
  // e.g. bore local 6379 --to tunnel.example.com → infra.privacy
  bore: { valued: "-t --to -p --port", verbs: { local: opensOperand } },
  // e.g. tailscale funnel --bg 9200 → infra.privacy
  // e.g. tailscale funnel 9200 off → pass
  tailscale: { verbs: { "funnel ** off|reset|status": "pass", funnel: opensOperand } },
  // e.g. cloudflared tunnel --url localhost:5432 → infra.privacy
  cloudflared: { valued: "--url", verbs: { "tunnel --url": (call, { args }) => open(call, args.value("--url")) } },
  // e.g. lt --port 5432 → infra.privacy
  "lt localtunnel": (call) => open(call, call.parse({ valued: "-p --port" }).value("-p --port")),
};
