// How the inbox's page looks. With PAWL_SCREENSHOTS set to a folder, each inspection leaves pictures there.
import path from "node:path";
import { expect } from "vitest";
import { LANGUAGES } from "../../src/assess/explain/languages/index.ts";

const WIDTHS = { wide: { width: 1280, height: 860 }, narrow: { width: 375, height: 760 } };

/** For `describe.each`: each language's words, and the options that open a page in it at a phone's width. */
export const PHONES = LANGUAGES.map((language) => ({
  code: language.code,
  language,
  t: language.page,
  phone: { locale: language.code, viewport: WIDTHS.narrow },
}));

/** Runs in the page: what a reader could not see or use. */
function flaws() {
  const canvas = document.createElement("canvas").getContext("2d", { willReadFrequently: true });
  const luminance = (colours) => {
    for (const colour of colours) Object.assign(canvas, { fillStyle: colour }).fillRect(0, 0, 1, 1);
    const [r, g, b] = [...canvas.getImageData(0, 0, 1, 1).data].map((value) => ((value / 255 + 0.055) / 1.055) ** 2.4);
    return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05;
  };
  const behind = (node) => (node ? [...behind(node.parentElement), getComputedStyle(node).backgroundColor] : []);
  const all = [...document.querySelectorAll("body *")].filter((node) => node.checkVisibility());
  const hasText = (node) => [...node.childNodes].some((child) => child.nodeType === 3 && child.data.trim());
  const faint = all.filter(hasText).filter((node) => {
    const [ink, paper] = [luminance([getComputedStyle(node).color]), luminance(behind(node))];
    return Math.max(ink / paper, paper / ink) < 4.5;
  });
  const nameless = all.filter(
    (node) => node.matches("a, button, input, select") && !(node.ariaLabel || node.textContent.trim()),
  );
  return [
    ...faint.map((node) => `too faint: ${node.outerHTML.slice(0, 80)}`),
    ...nameless.map((node) => `no name: ${node.outerHTML.slice(0, 80)}`),
    ...(document.documentElement.scrollWidth > innerWidth ? ["wider than the screen"] : []),
    ...all
      .filter((node) => node.matches("dialog, .panel, .card") && node.scrollWidth > node.clientWidth)
      .map((node) => `cut off: ${node.outerHTML.slice(0, 80)}`),
  ];
}

/** Checks what is on the page now, in both themes and at both widths. */
export async function inspect(page, name) {
  const original = page.viewportSize();
  for (const colorScheme of ["dark", "light"]) {
    for (const [width, size] of Object.entries(WIDTHS)) {
      await page.emulateMedia({ colorScheme });
      await page.setViewportSize(size);
      const label = [name, colorScheme, width].join("-");
      const folder = process.env.PAWL_SCREENSHOTS;
      if (folder)
        await page.screenshot({ path: path.join(folder, `${label}.png`), fullPage: !(await page.$("dialog")) });
      expect.soft(await page.evaluate(flaws), label).toEqual([]);
    }
  }
  await page.setViewportSize(original);
}
