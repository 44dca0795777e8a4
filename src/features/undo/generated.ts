import { basename, relative, sep } from "node:path";
import { isLockFile } from "../../assess/losses.ts";
import { isDocument, isIrreplaceable } from "../../workspace/documents.ts";
import type { Objects } from "../../workspace/recorder/objects.ts";
import type { Change } from "../../workspace/recorder/version.ts";
import { hasSecretName } from "../../workspace/secrets/names.ts";
import { isExecutableHeader } from "../../workspace/unsaved.ts";

/** Only at the top of a project. Further down, `coverage` or `target` is as likely to be source. */
const BUILD_FOLDER = /^(?:dist|_?build|out|target|coverage|htmlcov|venv|\.cache|\.gradle)$/;
const RESULTS_FOLDER = /^(?:output|reports)$/;

const PASSING_FILE = /\.(?:log|tmp|pid|lock|swp)$/;
const GENERATED_NAME = /[._-](?:gen|generated|pb|pb2|g)\.\w+$/;
const GENERATED_HEADER = /@generated\b|\bDO NOT EDIT\b|^(?:\/\/|\/\*|<!--).*\b[Aa]uto-?generated\b/m;

/** People keep these in a folder called `build` too. */
const SCRIPT = /\.(?:sh|bash|ps1|py|rb|ya?ml|md)$/;

/** Whether a file that git does not track, and that was there before the session, is some program's output. */
export function looksGenerated({ path, before, after }: Change, project: string, objects: Objects): boolean {
  if (hasSecretName(path)) return false;
  const steps = relative(project, path).split(sep);
  const [top = "", name] = [steps[0], basename(path)];
  const header = before.type === "file" ? objects.headerOf(before) : Buffer.alloc(0);
  if (isLockFile(path) || PASSING_FILE.test(name) || isExecutableHeader(header)) return true;
  if (steps.length > 1 && BUILD_FOLDER.test(top) && !isDocument(steps) && !SCRIPT.test(name)) return true;
  // These signs count only where the file has been made anew.
  const isResult = RESULTS_FOLDER.test(top) && !isIrreplaceable(name);
  return (
    after.type === "file" &&
    after.size > 0 &&
    (isResult || GENERATED_NAME.test(name) || GENERATED_HEADER.test(header.toString()))
  );
}
