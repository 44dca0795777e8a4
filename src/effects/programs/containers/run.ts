import { DISCARD } from "../../frame.ts";
import type { Invocation } from "../../invocation.ts";
import { linesOf } from "../../marks.ts";
import type { Args } from "../../options/args.ts";
import type { Machine } from "../../scope.ts";
import { execOn } from "../network/ssh.ts";
import type { Handler } from "../verbs.ts";

/** Other verbs take these as switches, or they are Compose's or Podman's, so Docker's manual leaves them out. */
const VALUED = "-v -p -l -a --attach --net --pull --link --index --pod";

/** Images that start a program of their own, and take only its arguments. */
const ENTRYPOINTS = new Map([
  ..."terraform kubectl helm curl git mc rclone flyway migrate".split(" ").map((name) => [name, name] as const),
  ["aws-cli", "aws"],
  ["opentofu", "tofu"],
]);

function environmentOf(call: Invocation, args: Args): Record<string, string | undefined> {
  const lines = args.values("--env-file").flatMap((path) => linesOf(call.disk.peek(path)));
  const settings = [...lines, ...args.values("-e --env")].flatMap((setting) => {
    const [, name, value] = /^(\w+)(?:=(.*))?$/s.exec(setting) ?? [];
    return name ? [[name, value ?? call.scope.get(name)] as const] : [];
  });
  return Object.fromEntries(settings);
}

interface Mount {
  readonly source: string;
  readonly inside: string;
  readonly readOnly: boolean;
}

function mountsOf(args: Args): Mount[] {
  const short = args.values("-v --volume").flatMap((spec) => {
    const [source = "", inside, mode = ""] = spec.split(":");
    return inside ? { source, inside, readOnly: /\bro\b/.test(mode) } : [];
  });
  const long = args.values("--mount").flatMap((spec) => {
    const source = /(?:^|,)(?:source|src)=([^,]+)/.exec(spec)?.[1];
    const inside = /(?:^|,)(?:target|dst|destination)=([^,]+)/.exec(spec)?.[1];
    return source && inside ? { source, inside, readOnly: /,(?:readonly|ro)(?:=true)?(?:,|$)/.test(spec) } : [];
  });
  return [...short, ...long];
}

function newContainer(call: Invocation, image: string, args: Args): Machine {
  const all = mountsOf(args);
  const mounts = all.flatMap(({ source, inside, readOnly }) => {
    const outside = /^[./]/.test(source) ? call.disk.locate(source) : undefined;
    return outside === undefined ? [] : { inside, outside, readOnly };
  });
  // A named volume outlasts the container, and so does a folder that cannot be seen from here.
  return { name: image, mounts, ephemeral: mounts.length === all.length && !args.has("--volumes-from") };
}

function launchOf(call: Invocation, words: readonly string[]) {
  const args = call.parse({ valued: VALUED, optionsFirst: true }, words, "docker");
  const [target = "", ...command] = args.has("--help") ? [] : args.operands;
  const entrypoint = args.value("--entrypoint");
  const launch = {
    env: environmentOf(call, args),
    cwd: args.value("-w --workdir"),
    stdout: args.has("-d --detach") ? DISCARD : undefined,
  };
  return { args, target, argv: entrypoint ? [entrypoint, ...command] : command, launch };
}

/** The containers that this call has started, by name. */
const started = (): Map<string, Machine> => new Map();

/** `docker run`: a new container, in which only the mounts matter. */
export const runContainer: Handler = (call, { tail }) => {
  const { args, target: image, argv, launch } = launchOf(call, tail);
  const own = args.has("--entrypoint") ? undefined : ENTRYPOINTS.get(image.replace(/^.*\/|[:@].*$/g, ""));
  const command = own && argv[0] !== own ? [own, ...argv] : argv;
  const machine = newContainer(call, image, args);
  const name = args.value("--name");
  if (name && !call.scope.machine) call.analysis.memo(started).set(name, machine);
  if (command.length === 0 || command[0]?.startsWith("-")) call.unknown();
  else call.exec(command, { ...launch, cwd: launch.cwd ?? "/", machine });
};

/** Whether this call has started a container, with no volume that could hold earlier data. */
export const isThrowaway = (call: Invocation, name: string): boolean =>
  call.analysis.memo(started).get(name)?.ephemeral === true;

/** `docker exec`, `compose exec` and `compose run`: a container that has its service's data. */
export const enterContainer: Handler = (call, { tail }) => {
  const { target, argv, launch } = launchOf(call, tail);
  const machine = call.analysis.memo(started).get(target);
  if (argv.length === 0) call.unknown();
  else if (machine?.ephemeral)
    call.exec(argv, { ...launch, machine: { ...machine, isNewServer: machine.mounts?.length === 0 } });
  else execOn(call, target, argv, launch);
};
