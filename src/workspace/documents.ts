// A folder called `output` is taken for disposable, and a thesis or a week of training may still be all that is in it.
import { join } from "node:path";
import { listEntries, lstat } from "../system/files.ts";
import { wordSet } from "../system/values.ts";
import { isAlwaysDisposableName } from "./disposable.ts";

const OFFICE = "docx?|xlsx?|pptx?|od[tspg]|pages|numbers|rtf";
const ARTWORK = "psd|sketch|fig|blend|xcf|kra";
const WEIGHTS = "pth?|ckpt|safetensors|gguf|onnx|h5|keras";
const DOCUMENT = new RegExp(`\\.(?:${OFFICE}|${ARTWORK}|${WEIGHTS})$|^pytorch_model.*\\.bin$`, "i");

/** Builds make these too, so they count only in a folder that people choose for their results. */
const RESULT = /\.(?:pdf|ipynb|sqlite3?|db|txt|[ct]sv)$/i;
const FOR_RESULTS = wordSet("output reports");

/** And these wherever people leave things. */
const PROSE = /\.(?:md|markdown|tex|rst|org)$/i;
const FOR_ANYTHING = wordSet("output reports tmp temp");

/** Below the top of a build's own folder, a document is a copy of one of its sources. */
const SEARCHED_THROUGHOUT = wordSet("output out reports tmp temp log logs");

const MAX_NAMES = 2000;

/** Whether a name is that of an office document, a piece of artwork or model weights. */
export const isIrreplaceable = (name: string): boolean => DOCUMENT.test(name);

/** `steps` lead from the folder with the disposable name down to a file. */
export function isDocument(steps: readonly string[]): boolean {
  const [top = "", name = ""] = [steps[0], steps.at(-1)];
  if (steps.some(isAlwaysDisposableName) || (steps.length > 2 && !SEARCHED_THROUGHOUT.has(top))) return false;
  return (
    isIrreplaceable(name) || (FOR_RESULTS.has(top) && RESULT.test(name)) || (FOR_ANYTHING.has(top) && PROSE.test(name))
  );
}

/** Whether a path is a document or a folder with one in it. It looks at the names nearest the top. */
export function holdsDocument(path: string, steps: readonly string[]): boolean {
  if (!lstat(path)?.isDirectory()) return isDocument(steps);
  const isThorough = SEARCHED_THROUGHOUT.has(steps[0] ?? "");
  const folders = isThorough || steps.length === 1 ? [{ path, steps }] : [];
  let seen = 0;
  for (const folder of folders) {
    for (const entry of seen < MAX_NAMES ? listEntries(folder.path) : []) {
      const below = [...folder.steps, entry.name];
      seen++;
      if (entry.isFile() && isDocument(below)) return true;
      if (isThorough && entry.isDirectory() && !isAlwaysDisposableName(entry.name))
        folders.push({ path: join(folder.path, entry.name), steps: below });
    }
  }
  return false;
}
