import { expect, test } from "vitest";
import { startPawl } from "../support/product.ts";
import { request, shown, withInbox } from "../support/requests.ts";

test("a killed hook's card goes, and an answer to a stuck one is reported as lost", async () => {
  const fixture = withInbox();
  const killed = request(fixture);
  await shown(fixture);
  killed.child.kill("SIGKILL");
  await shown(fixture, 0);

  const stuck = request(fixture);
  const [{ id }] = await shown(fixture);
  stuck.child.kill("SIGSTOP");
  const answered = await startPawl(fixture, ["approve", id]).done;
  stuck.child.kill("SIGCONT");
  expect(answered).toMatchObject({ status: 1, stderr: expect.stringContaining("did not take") });
  expect(await stuck.decision).toBeUndefined();
});
