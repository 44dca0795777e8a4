import type { DoctorFinding } from "../hosts/install/installer.ts";
import { loadInstallers } from "../hosts/load.ts";
import { diagnose } from "../runtime/doctor/diagnose.ts";
import { thisBuild } from "../runtime/install/build.ts";
import type { Place } from "../system/place.ts";
import { pawlCommand } from "../system/self.ts";
import { count, visible } from "../system/text.ts";
import { currentPlace, print, printJson, type Register, UserError } from "./command.ts";
import { paint } from "./style.ts";

const COLOURS = { ok: "green", warning: "yellow", error: "red" } as const;

const errorsIn = (findings: readonly DoctorFinding[]): number =>
  findings.filter(({ level }) => level === "error").length;

function printFindings(findings: readonly DoctorFinding[], place: Place): void {
  for (const { level, message } of findings) {
    const text = visible(message).replaceAll("`pawl ", `\`${pawlCommand(place)} `);
    print(`${paint(COLOURS[level], level.padEnd(7))} ${text}`);
  }
}

/** Ends an install, and throws if it does not work. A step that a host leaves to the person is no failure. */
export function printInstallFindings(findings: readonly DoctorFinding[], place: Place): void {
  const steps = findings.filter(({ check, level }) => check === "trust" && level !== "ok");
  const others = findings.filter((finding) => !steps.includes(finding));
  printFindings(others, place);
  if (steps.length > 0) print(`\nYours to do:\n${steps.map(({ message }) => `  - ${visible(message)}`).join("\n")}`);
  const pawl = pawlCommand(place);
  if (errorsIn(others) > 0) {
    throw new UserError(
      `Installed, but not working yet. Fix the above and run \`${pawl} doctor\`, or \`${pawl} uninstall\`.`,
    );
  }
}

export const doctor: Register = (program) => {
  program
    .command("doctor")
    .description("check that each installed hook answers and is active, and exit with 1 if one is not")
    .option("--json", "print the findings as JSON")
    .action(async ({ json }: { json?: boolean }) => {
      const place = currentPlace();
      const findings = diagnose(place, thisBuild(), await loadInstallers());
      const errors = errorsIn(findings);
      if (errors > 0) process.exitCode = 1;
      if (json) return printJson({ ok: errors === 0, findings });
      printFindings(findings, place);
      print(errors > 0 ? `\n${count(errors, "error")} to fix.` : "\nPawl is installed and active.");
    });
};
