// Programs that move money.
import type { Programs } from "../program.ts";
import type { Handler } from "../verbs.ts";

const pays: Handler = (call, { verb }) => call.analysis.outward("payment", call.name, verb);

/** Stripe's program is in test mode unless it is told otherwise, by an option or by a key. */
const paysIfLive: Handler = (call, match) => {
  const key = `${match.args.value("--api-key")} ${call.scope.assigned("STRIPE_API_KEY")} ${call.analysis.source}`;
  if (match.args.has("--live") || /k_live_|\$\{?\w*LIVE/.test(key)) pays(call, match);
};

const paysUnlessRehearsed: Handler = (call, match) => {
  if (!/test|devnet|signet|sepolia|holesky|localhost|127\.0\.0\.1|anvil/i.test(call.args.join(" "))) pays(call, match);
};

const MONEY = "charges|refunds|payouts|transfers|payment_intents|topups|subscriptions";

export const payments: Programs = {
  // e.g. stripe customers delete cus_1 --live → infra.api
  // e.g. stripe refunds create --charge ch_1 --live → outward.payment
  // e.g. stripe refunds create --charge ch_1 → pass
  stripe: {
    valued: "--api-key -d --data",
    verbs: {
      "delete --live, * delete|cancel --live": "api-resource",
      [`${MONEY} create|capture|confirm, invoices pay, post ${MONEY.replace(/\w+/g, "*/$&*")}`]: paysIfLive,
    },
  },
  // e.g. bitcoin-cli sendtoaddress bc1q 0.1 → outward.payment
  // e.g. bitcoin-cli -regtest sendtoaddress bc1q 0.1 → pass
  "bitcoin-cli lncli solana spl-token": {
    verbs: { "send|sendtoaddress|sendmany|sendrawtransaction|sendcoins|payinvoice|transfer": paysUnlessRehearsed },
  },
  // e.g. cast send 0xabc --value 1ether --rpc-url https://rpc.example.com → outward.payment
  // e.g. cast send 0xabc --value 1ether → pass
  cast: { valued: "-r --rpc-url --value", verbs: { "send|publish -r|--rpc-url": paysUnlessRehearsed } },
};
