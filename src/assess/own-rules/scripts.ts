import type { Effect } from "../../effects/effect.ts";
import type { Caller } from "../../protocol/caller.ts";
import { lstat } from "../../system/files.ts";
import { isWithin } from "../../system/paths.ts";

/** Whether an effect comes of a script or a task that the project has committed. One that the agent wrote is its own doing. */
export const isProjectsOwn = ({ scripts = [] }: Effect, { workspace, place }: Caller): boolean =>
  scripts.some((path) => {
    const repository = workspace.repositoryAt(path);
    if (!repository) return isWithin(path, place.project) && lstat(path) !== undefined;
    return repository.lines("ls-files", "-z", "--", path).length > 0;
  });
