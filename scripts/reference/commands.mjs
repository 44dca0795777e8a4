import { code, descriptionOf, oneOf, page, table } from "./markdown.mjs";

/** Help texts start in lower case and have no full stop, as is usual in a terminal. */
const sentence = (text) => `${text[0].toUpperCase()}${text.slice(1)}.`;

const nameOf = (command) => (command.parent ? `${nameOf(command.parent)} ${command.name()}` : command.name());

const summaryOf = (command) => sentence(descriptionOf(nameOf(command), command.description()));

function usageOf(argument) {
  const name = `${argument.name()}${argument.variadic ? "..." : ""}`;
  return argument.required ? `<${name}>` : `[${name}]`;
}

function parameterRow(command, usage, { description, argChoices, defaultValue }) {
  const sentences = [
    descriptionOf(`${nameOf(command)} ${usage}`, description),
    argChoices && `it is one of ${oneOf(argChoices.map(code))}`,
    defaultValue !== undefined && `the default is ${code(defaultValue)}`,
  ];
  return [code(usage), sentences.filter(Boolean).map(sentence).join(" ")];
}

function sectionsOf(command, level = "##") {
  const { registeredArguments: args, options, commands } = command;
  const rows = [
    ...args.map((argument) => parameterRow(command, usageOf(argument), argument)),
    ...options.map((option) => parameterRow(command, option.flags, option)),
  ];
  const usage = [nameOf(command), ...(options.length > 0 ? ["[options]"] : []), ...args.map(usageOf)].join(" ");
  return [
    `${level} ${nameOf(command)}`,
    summaryOf(command),
    ...(rows.length > 0 ? [`\`\`\`\n${usage}\n\`\`\``, table(["Argument or option", "Meaning"], rows)] : []),
    ...commands.flatMap((below) => sectionsOf(below, `${level}#`)),
  ];
}

/** Leaves out the hidden commands, and the `help` that commander adds. */
const shownIn = (program) =>
  program.commands.filter((command) => program.createHelp().visibleCommands(program).includes(command));

const link = (command) => `[${code(command.name())}](#${nameOf(command).replaceAll(" ", "-")})`;

/** `program` is commander's. */
export const commandsPage = (program) =>
  page({ source: "src/cli/", title: "Commands" }, [
    "`pawl <command> --help` prints the same text, and `pawl --version` prints the version. Without a terminal, a command that would ask you something needs `--yes`.",
    table(
      ["Command", "What it does"],
      shownIn(program).map((command) => [link(command), summaryOf(command)]),
    ),
    ...shownIn(program).flatMap((command) => sectionsOf(command)),
  ]);
