import { type DoctorFinding, fine, warning } from "../../hosts/install/installer.ts";
import { homePath } from "../../system/paths.ts";
import type { Place } from "../../system/place.ts";
import { gitFor, pinnedGit } from "../../workspace/git/program.ts";
import { isUsable } from "../../workspace/git/run.ts";

export function gitFinding(place: Place): DoctorFinding {
  const git = gitFor(place);
  const pinned = pinnedGit(place)?.program;
  const gone = pinned && pinned !== git?.program ? `Git is no longer at ${homePath(pinned, place)}. ` : "";
  if (!git) {
    const loss = "so Pawl cannot tell what is committed";
    return warning("git", `${gone}No git was found, ${loss}. Put one on PATH, then run \`pawl init\`.`);
  }
  const program = homePath(git.program, place);
  if (gone) return warning("git", `${gone}Pawl runs ${program} instead. Run \`pawl init\` to pin another.`);
  if (isUsable(git, place)) return fine("git", `Pawl runs ${program}.`);
  return warning("git", `${program} fails, or is older than 2.31. Put another on PATH, then run \`pawl init\`.`);
}
