import { recordNote } from "../records/journal/write.ts";
import * as pauses from "../system/pause.ts";
import { currentPlace, print, type Register } from "./command.ts";

export const resume: Register = (program) => {
  program
    .command("resume")
    .description("end a pause now")
    .action(() => {
      const place = currentPlace();
      if (!pauses.pausedUntil(place.state)) return print("Pawl was not paused.");
      pauses.resume(place.state);
      recordNote(place, "Resumed");
      print("Pawl is on again.");
    });
};
