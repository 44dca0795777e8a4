// Pawl itself under Windows' Node. Wine stands in for Windows.
import fs from "node:fs";
import { beforeAll, describe, expect, test } from "vitest";
import { createFixture } from "../support/fixture.ts";
import { bashCall, settingsFile, toolCall } from "../support/product.ts";
import { windowsMachine } from "./wine.ts";

const machine = windowsMachine();

describe.each(["dev", "张 伟 (R&D)"])("in the home of %s", (name) => {
  let user;
  let settingsBefore;
  beforeAll(() => {
    user = machine.user(name, createFixture());
    settingsBefore = fs.readFileSync(settingsFile(user.files));
    user.init();
  });

  test("the registered command denies, asks and passes", () => {
    const replies = user.hooks([
      toolCall(user, "Read", { file_path: `${user.project}\\.env` }),
      toolCall(user, "PowerShell", { command: "Remove-Item -Recurse ..\\Documents" }),
      bashCall(user, "ls src"),
    ]);
    expect(replies.map(({ verdict }) => verdict)).toEqual(["deny", "ask", "pass"]);
    expect(replies.map(({ stderr }) => stderr)).toEqual(["", "", ""]);
  });

  test("uninstall brings the settings back, byte for byte", () => {
    expect(fs.readFileSync(settingsFile(user.files))).not.toEqual(settingsBefore);
    expect(user.pawl(["uninstall", "--yes"])).toMatchObject({ status: 0, stderr: "" });
    expect(fs.readFileSync(settingsFile(user.files))).toEqual(settingsBefore);
  });
});
