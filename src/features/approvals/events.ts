// One bundle for all that approvals.ts loads on need.
export { onAsk } from "./asks.ts";
export { onBatchOver, onCallOver, onGateResult, onRefusal, onSessionOver, onTurnOver } from "./evidence.ts";
export { onPermissionRequest } from "./hold.ts";
