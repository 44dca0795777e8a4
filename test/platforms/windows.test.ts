// Pawl itself under Windows' Node. Wine stands in for Windows.
import fs from "node:fs";
import { describe, expect, test } from "vitest";
import { lazy } from "../../src/system/values.ts";
import { createFixture } from "../support/fixture.ts";
import { bashCall, settingsFile, toolCall } from "../support/product.ts";
import { windowsMachine } from "./wine.ts";

const machine = windowsMachine();

describe.each(["dev", "张 伟 (R&D)"])("in the home of %s", (name) => {
  const fixture = createFixture();
  const settingsBefore = fs.readFileSync(settingsFile(fixture));
  const installed = lazy(() => machine.user(name, fixture).init());

  test("the registered command denies, asks and passes", () => {
    const user = installed();
    const replies = user.hooks([
      toolCall(user, "Read", { file_path: `${user.project}\\.env` }),
      toolCall(user, "PowerShell", { command: "Remove-Item -Recurse ..\\Documents" }),
      bashCall(user, "ls src"),
    ]);
    expect(replies.map(({ verdict }) => verdict)).toEqual(["deny", "ask", "pass"]);
    expect(replies.map(({ stderr }) => stderr)).toEqual(["", "", ""]);
  });

  test("uninstall brings the settings back, byte for byte", () => {
    const user = installed();
    expect(fs.readFileSync(settingsFile(user.files))).not.toEqual(settingsBefore);
    expect(user.pawl(["uninstall", "--yes"])).toMatchObject({ status: 0, stderr: "" });
    expect(fs.readFileSync(settingsFile(user.files))).toEqual(settingsBefore);
  });
});
