import type { Invocation } from "../invocation.ts";

/** Every process, or one that Windows cannot run without. */
const VITAL = /^(?:\*|svchost|csrss|lsass|winlogon|wininit|smss|services|system|dwm|powershell|pwsh)$/;

/** Ends all the processes of an image, which is as broad as `killall` of the same name. */
export function stopByName(call: Invocation, image: string): void {
  const name = image.toLowerCase().replace(/\.exe$|(?<=.)\*$/g, "");
  if (VITAL.test(name)) call.destroy("processes", name);
  else call.exec(["killall", name]);
}
