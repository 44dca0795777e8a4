// One bundle for all that runs gates, which gate.ts loads on need.
export { judgeDepartures } from "./departure.ts";
export { judgeStop } from "./stop.ts";
