import { escapeRegExp } from "../../glob.ts";
import { known } from "../../marks.ts";
import { foreignRegex, matches } from "../../partial-text.ts";
import { sendMail } from "../../programs/network/messages.ts";
import { clipboardText, copy } from "../../programs/text/clipboard.ts";
import { callMethod, freshName } from "./dotnet.ts";
import { operate } from "./operators.ts";
import type { Cmdlets, Parameters } from "./parameters.ts";
import type { PowerShellState } from "./state.ts";
import {
  ANYTHING,
  fromOutput,
  fromText,
  type Item,
  pair,
  property,
  record,
  textOf,
  textsOf,
  truthOf,
  type Value,
} from "./values.ts";

const subjectOf = (given: Parameters): Value => given.input ?? given.take("inputobject") ?? [];

function where(given: Parameters, session: PowerShellState): Value {
  const [test] = given.take("filterscript property") ?? [];
  const [operator] = given.switches;
  const operand = given.take("value") ?? [];
  const outcome = (item: Value): Value => {
    if (test?.block) return session.apply(test.block, item);
    const value = property(item, test?.text ?? "", session.call);
    return operator ? operate(`-${operator}`, value, operand, session) : value;
  };
  return session.each(given.input ?? [], (item) => {
    const truth = truthOf(outcome(item));
    // A name that stands for many processes no longer does once they are narrowed down.
    return truth === false ? [] : truth === undefined && item[0]?.isProcess ? ANYTHING : item;
  });
}

function forEach(given: Parameters, session: PowerShellState): Value {
  const [action] = given.take("process parallel membername") ?? [];
  const name = action?.text.toLowerCase() ?? "";
  return session.each(given.input ?? [], (item) => {
    if (action?.block) return session.apply(action.block, item);
    const isMethod = /^(?:delete|split|trim|replace)$/.test(name);
    return isMethod ? callMethod(item, name, given.positional, session) : property(item, name, session.call);
  });
}

function select(given: Parameters, session: PowerShellState): Value {
  const expanded = given.get("expandproperty");
  const columns = given.take("property");
  const first = Number(known(textOf(given.get("first"))) || Number.NaN);
  // Files may have been sorted in a way that was not followed, so any of them can come first.
  const items = (given.input ?? []).filter(({ isFile }, index) => isFile || !(index >= first));
  if (expanded) return property(items, textOf(expanded), session.call);
  if (!columns || textOf(columns) === "*") return items;
  const column = (item: Item, { text, fields }: Item): [string, Value] => {
    const block = (fields?.get("expression") ?? fields?.get("e"))?.[0]?.block;
    return [text, block ? session.apply(block, [item]) : property([item], text, session.call)];
  };
  return items.map((item) => record(columns.map((each) => column(item, each))));
}

function search(given: Parameters, { files, call }: PowerShellState): Value {
  const patterns = textsOf(given.take("pattern")).map((text) => (given.has("simplematch") ? escapeRegExp(text) : text));
  const regex = foreignRegex(patterns.join("|"), given.has("casesensitive") ? "" : "i");
  const sources = given.take("path literalpath")?.map(({ text }) => ({ text, isFile: true })) ?? subjectOf(given);
  const { taint } = call.analysis;
  const lines = sources.flatMap(({ text, isFile }) => {
    const content = isFile ? files.read(text) : text;
    return isFile && taint.secretsIn(content).length === 0 ? ANYTHING : fromOutput(content);
  });
  const found = lines.filter(({ text }) => matches(text, taint, regex) !== given.has("notmatch"));
  if (given.has("quiet")) return ANYTHING;
  return found.map(({ text }) => {
    const part = taint.filter(text, (clear) => regex && (regex.exec(clear)?.[0] ?? ""));
    return { text, fields: new Map([["matches", fromText(part)]]) };
  });
}

function request(given: Parameters, { files, call }: PowerShellState): Value {
  const url = textOf(given.take("uri"));
  const file = given.get("infile");
  const form = [...(given.get("form")?.[0]?.fields?.values() ?? [])].flat();
  const body = [...(given.get("body") ?? given.input ?? []), ...form].map(({ text, isFile }) =>
    isFile ? files.read(text) : text,
  );
  const data = [...body, ...(file ? [files.read(textOf(file))] : [])].join("\n");
  const method = textOf(given.get("method")).toUpperCase() || "GET";
  const output = given.get("outfile");
  // The same request by curl, which knows what each method and address mean.
  const argv = ["curl", "-X", method, ...(data ? ["--data-binary", "@-"] : []), url];
  const response = call.capture((stdout) => call.exec(argv, { stdin: data, stdout }));
  if (output) files.write(textOf(output), response);
  return output ? [] : fromOutput(response);
}

/** Cmdlets that filter, reshape, show or send the objects in a pipeline. */
export const objectCmdlets: Cmdlets = {
  "where-object where ?": where,
  "foreach-object foreach %": forEach,
  "select-object select format-table ft format-list fl format-wide fw": select,
  "select-string sls": search,
  "invoke-webrequest iwr invoke-restmethod irm": request,
  "sort-object sort get-unique out-host oh out-default more": (given) => given.input,
  "out-string": (given) => (given.has("stream") ? given.input : fromText(textOf(subjectOf(given), "\n"))),
  "write-output write echo": (given) => given.input ?? given.get("inputobject") ?? given.positional.flat(),
  "write-host write-warning write-error write-information throw": (given, { call }) => {
    call.print(`${textOf(given.get("object message") ?? given.input ?? given.positional.flat())}\n`);
  },
  "convertto-json convertfrom-json convertto-csv convertfrom-csv group-object group": (given, session) =>
    session.blur(subjectOf(given)),
  "compare-object compare diff": (given, session) =>
    session.blur([...given.named.values(), ...given.positional].flat()),
  "convertfrom-stringdata": (given) =>
    fromOutput(textOf(subjectOf(given), "\n")).map(({ text }) =>
      pair(text.replace(/=.*/s, ""), text.replace(/^[^=]*=/, "")),
    ),
  "set-clipboard scb": (given, { call }) => void copy(call, textOf(subjectOf(given), "\n")),
  "get-clipboard gcb": (_, { call }) => fromOutput(clipboardText(call)),
  "out-null start-sleep sleep write-verbose write-debug set-strictmode": () => undefined,
  "measure-object measure get-date get-filehash get-member gm get-command gcm get-help help convertto-securestring":
    () => ANYTHING,
  "new-guid get-random": (_, session) => freshName(session),
  "set-variable sv new-variable": (given, session) => {
    session.set(textOf(given.take("name")), given.take("value") ?? given.input ?? []);
  },
  "set-item si": (given, session) => {
    const path = textOf(given.take("path"));
    if (/^env:/i.test(path)) session.set(path.replace(/:[\\/]/, ":"), given.take("value") ?? []);
  },
  "send-mailmessage": (given, { files, call }) => {
    const attached = textsOf(given.get("attachments")).map((path) => files.read(path));
    call.send([textOf(given.get("body")), ...attached].join("\n"), textOf(given.get("to")));
    sendMail(call, textsOf(given.get("to")), textOf(given.get("smtpserver")));
  },
};
