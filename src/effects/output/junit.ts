// JUnit XML, which nearly every test runner can write.
import { XMLParser } from "fast-xml-parser";
import { messageOf } from "../../engine/errors.ts";
import { isRecord } from "../../system/values.ts";
import { beforeTrace, type Failure, firstFrame } from "./reader.ts";

const parser = new XMLParser({
  ignoreAttributes: false,
  attributeNamePrefix: "@",
  alwaysCreateTextNode: true,
  parseTagValue: false,
  htmlEntities: true,
  stopNodes: ["..system-out", "..system-err"],
});

type Element = Readonly<Record<string, unknown>>;

const children = (element: Element, ...tags: string[]): Element[] =>
  tags.flatMap((tag) => element[tag] ?? []).filter(isRecord);

const textAt = (element: Element, key: string): string => String(element[key] ?? "");

function failureOf(test: Element): Failure | [] {
  const [fault] = children(test, "failure", "error");
  if (!fault || children(test, "skipped").length > 0) return [];
  const [group, file, line] = [textAt(test, "@classname"), textAt(test, "@file"), textAt(test, "@line")];
  const [title, details] = [textAt(test, "@name"), textAt(fault, "#text").split("\n")];
  return {
    // node:test gives every test the class "test".
    name: ["", "test"].includes(group) || title.includes(group) ? title : `${group} > ${title}`,
    message: beforeTrace(textAt(fault, "@message").split("\n")) || beforeTrace(details) || textAt(fault, "@type"),
    at: file ? [file, line].filter(Boolean).join(":") : firstFrame(details),
  };
}

const failuresBelow = (element: Element): Failure[] => [
  ...children(element, "testcase").flatMap(failureOf),
  ...children(element, "testsuites", "testsuite").flatMap(failuresBelow),
];

/** None for XML of another kind, or for a report that was cut off. */
export function junitFailures(xml: string): Failure[] {
  if (!/<\/testsuites?>\s*$/.test(xml.slice(-1000))) return [];
  try {
    return failuresBelow(parser.parse(xml));
  } catch (error) {
    return [{ name: "the JUnit report", message: `It is not valid XML: ${messageOf(error)}` }];
  }
}
