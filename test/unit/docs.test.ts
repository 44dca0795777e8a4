import fs from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";

const root = fileURLToPath(new URL("../..", import.meta.url));
const read = (page) => fs.readFileSync(path.join(root, page), "utf8");
const below = (dir) => fs.readdirSync(path.join(root, dir), { recursive: true }).map((name) => path.join(dir, name));
const pages = [
  "README.md",
  "README.zh.md",
  "CHANGELOG.md",
  "CONTRIBUTING.md",
  "SECURITY.md",
  ...below("docs"),
  ...below("examples"),
].filter((name) => name.endsWith(".md"));

const anchorsOf = (page) =>
  [...read(page).matchAll(/^#+ (.+)$/gm)].map(([, title]) =>
    title
      .toLowerCase()
      .replace(/[^\p{L}\p{N} _-]/gu, "")
      .replaceAll(" ", "-"),
  );

const linksOf = (page) =>
  [
    ...read(page)
      .replace(/```.*?```|`[^`\n]*`/gs, "")
      .matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]+))?\)/g),
  ].map(([, file, anchor]) => ({ page, target: file ? path.join(path.dirname(page), file) : page, anchor }));

test("every link leads to a file, and to a heading in it", () => {
  const links = pages.flatMap(linksOf);
  const isDead = ({ target, anchor }) =>
    !fs.existsSync(path.join(root, target)) || (anchor && !anchorsOf(target).includes(anchor));
  expect(links.length).toBeGreaterThan(100);
  expect(links.filter(isDead)).toEqual([]);
});

test.each(["README.md", "README.zh.md"])("%s leads to every page", (readme) => {
  const linked = linksOf(readme).map(({ target }) => target);
  expect(pages.filter((page) => !page.startsWith("examples") && page !== readme && !linked.includes(page))).toEqual([]);
});

test("the two READMEs have the same sections, each with the same commands, figures and links", () => {
  const outlineOf = (readme) =>
    read(readme)
      .split(/^## /m)
      .map((section) => ({
        commands: section.match(/^(?:npm|cd) [^#\n]*|`[^`\n]+`/gm),
        figures: section.match(/\d+(?:[.,]\d+)*/g)?.sort(),
        links: section.match(/\]\((?!README).*?\)/g),
      }));
  expect(outlineOf("README.zh.md")).toEqual(outlineOf("README.md"));
});
