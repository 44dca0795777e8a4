import { spawn } from "node:child_process";
import { join } from "node:path";
import { findLanguage, languageFor, wantedLanguage } from "../assess/explain/languages/index.ts";
import { RULE_IDS } from "../assess/rules/index.ts";
import { loadConfig } from "../system/config/load.ts";
import { system32 } from "../system/self.ts";
import { currentPlace, print, type Register } from "./command.ts";

const OPENERS: Partial<Record<NodeJS.Platform, readonly string[]>> = {
  darwin: ["open"],
  win32: [join(system32(process.env), "rundll32.exe"), "url.dll,FileProtocolHandler"],
};

function openBrowser(address: string, onFailure: () => void): void {
  const [program = "xdg-open", ...args] = OPENERS[process.platform] ?? [];
  spawn(program, [...args, address], { detached: true, stdio: "ignore" })
    .on("error", onFailure)
    .on("exit", (code) => code && onFailure())
    .unref();
}

export const inbox: Register = (program) => {
  program
    .command("inbox")
    .description("serve a local page where you answer all your agents and see what they did, until you press Ctrl-C")
    .option("--no-open", "print the page's address, and open no browser")
    .option("--sign-out", "do not let in the pages that are still open from earlier runs")
    .action(async ({ open, signOut }: { open: boolean; signOut?: boolean }) => {
      const place = currentPlace();
      const wanted = wantedLanguage(loadConfig(place, RULE_IDS).config, place.env);
      const { serving } = languageFor(wanted);
      const { startInbox } = await import("../inbox/server.ts");
      const { address, oneTimeAddress, close } = await startInbox(place, {
        language: findLanguage(wanted)?.code,
        signOut,
      });
      for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) {
        process.once(signal, () => {
          close();
          process.exit(0);
        });
      }
      print(`${address}\n${serving.running}`);
      if (open) openBrowser(oneTimeAddress(), () => print(serving.noBrowser));
    });
};
