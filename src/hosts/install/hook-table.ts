// Settings of the shape { "hooks": { "<event>": [{ "hooks": [<handler>] }] } }, which several hosts share.
import { getNodeValue, type Node } from "jsonc-parser";
import { canonical, isRecord } from "../../system/values.ts";
import type { Launch, Launcher, Receipt, Registered } from "./installer.ts";
import { append, isEmpty, itemsOf, membersOf, mistakeAt, parseObject, remove, replace, sourceOf } from "./json-text.ts";
import type { Registrar } from "./setup.ts";

/** The one group that Pawl wants under each event. */
export type Groups = Readonly<Record<string, object>>;

export interface Handler {
  readonly event: string;
  readonly group: Node;
  readonly node: Node;
  /** Absent unless it is a command. */
  readonly launch?: Launch;
}

/** How a host's table departs from that shape. */
export interface Layout {
  /** Handlers stand directly in an event's list. */
  readonly flat?: boolean;
  readonly comments?: boolean;
}

const BARE = "{}\n";

const isBlank = (text: string | undefined): boolean => !text?.trim();

function launchOf(node: Node): Launch | undefined {
  const handler: unknown = getNodeValue(node);
  if (!isRecord(handler) || typeof handler.command !== "string") return undefined;
  return { command: handler.command, args: Array.isArray(handler.args) ? handler.args.map(String) : undefined };
}

/** Every handler in the settings, anyone's. */
export function handlersIn(root: Node, { flat }: Layout = {}): Handler[] {
  return [...membersOf(membersOf(root).get("hooks"))].flatMap(([event, groups]) =>
    itemsOf(groups).flatMap((group) =>
      (flat ? [group] : itemsOf(membersOf(group).get("hooks"))).map((node) => ({
        event,
        group,
        node,
        launch: launchOf(node),
      })),
    ),
  );
}

export const ownHandlers = (root: Node, launcher: Launcher, layout?: Layout): Handler[] =>
  handlersIn(root, layout).filter(({ launch }) => launch && launcher.owns(launch));

/** Whether a handler is what `wanted` has for its event, in a group with the same options. Others may share the group. */
export function isAsWanted({ event, group, node }: Handler, wanted: Groups): boolean {
  if (group === node) return canonical(getNodeValue(node)) === canonical(wanted[event]);
  const { matcher, ...options } = getNodeValue(group);
  const matchesAll = matcher === undefined || matcher === "" || matcher === "*";
  return (
    canonical({ ...options, matcher: matchesAll ? undefined : matcher, hooks: [getNodeValue(node)] }) ===
    canonical(wanted[event])
  );
}

/** Entries that are as wanted stay where they are: a host may trust a hook by its position. */
export function addGroups(
  original: string | undefined,
  wanted: Groups,
  launcher: Launcher,
  earlier: Receipt,
  layout: Layout = {},
): Registered {
  const own =
    original === undefined || isBlank(original) ? [] : ownHandlers(parseObject(original, layout), launcher, layout);
  const present = new Set(own.filter((found) => isAsWanted(found, wanted)).map(({ event }) => event));
  const isStray = (found: Handler, all: readonly Handler[]): boolean =>
    found !== all.find((each) => each.event === found.event && isAsWanted(each, wanted));

  const without = original === undefined ? undefined : removeGroups(original, launcher, earlier, layout, isStray);
  const receipt: Record<string, string | null> =
    present.size > 0 ? { ...earlier } : isBlank(without) ? { file: without ?? null } : {};
  let text = without === undefined || isBlank(without) ? BARE : without;

  for (const [event, group] of Object.entries(wanted)) {
    if (present.has(event)) continue;
    const root = parseObject(text, layout);
    const table = membersOf(root).get("hooks");
    if (table && table.type !== "object") throw mistakeAt(text, table.offset, '"hooks" must be an object, in { }');
    const list = membersOf(table).get(event);
    if (list && list.type !== "array") throw mistakeAt(text, list.offset, `"hooks.${event}" must be a list, in [ ]`);

    const container = list ?? table ?? root;
    if (isEmpty(container)) receipt[list ? `/hooks/${event}` : table ? "/hooks" : "/"] = sourceOf(text, container);
    if (list) text = append(text, list, group);
    else if (table) text = append(text, table, [group], event);
    else text = append(text, root, { [event]: [group] }, "hooks");
  }
  return { text, receipt };
}

/** `undefined` when there was no file before Pawl, and nothing else has been put in it since. */
export function removeGroups(
  original: string,
  launcher: Launcher,
  receipt: Receipt,
  layout: Layout = {},
  isDoomed: (found: Handler, all: readonly Handler[]) => boolean = () => true,
): string | undefined {
  if (isBlank(original)) return original;
  let text = original;
  for (;;) {
    const root = parseObject(text, layout);
    const own = ownHandlers(root, launcher, layout);
    const handler = own.find((found) => isDoomed(found, own));
    if (handler) text = removeHandler(text, root, handler, receipt);
    else if (text !== original && isEmpty(root) && "file" in receipt) return receipt.file ?? undefined;
    else return text;
  }
}

/** Registers the group that `groupFor` gives under each event. */
export const hookTable = (groupFor: (event: string, launcher: Launcher) => object, layout?: Layout): Registrar => ({
  register(text, launcher, receipt, events) {
    const wanted = Object.fromEntries(events.map((event) => [event, groupFor(event, launcher)]));
    return addGroups(text, wanted, launcher, receipt, layout);
  },
  unregister: (text, launcher, receipt) => removeGroups(text, launcher, receipt, layout),
});

/** Also removes each container that only held this handler, up to one that was there, empty, before. */
export function removeHandler(text: string, root: Node, { event, group, node }: Handler, receipt: Receipt): string {
  if (node.parent?.children?.length !== 1) return remove(text, node);
  const table = membersOf(root).get("hooks");
  const outwards = [
    [`/hooks/${event}`, group.parent],
    ["/hooks", table],
    ["/", root],
  ] as const;

  let toRemove = group;
  for (const [path, container] of outwards) {
    if (container?.children?.length !== 1) return remove(text, toRemove);
    const before = receipt[path];
    if (before) return replace(text, container, before);
    toRemove = container;
  }
  return replace(text, root, "{}");
}
