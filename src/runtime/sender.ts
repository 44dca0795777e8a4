// Delivers what `notify` has to tell: sender.cjs <home>
import { RULE_IDS } from "../assess/rules/index.ts";
import { messageOf } from "../engine/errors.ts";
import { Outbox, removeOldNews } from "../features/notify/outbox.ts";
import { empty } from "../features/notify/send.ts";
import { loadUserConfig } from "../system/config/load.ts";
import { recordFailure } from "../system/failures.ts";
import { placeAt } from "../system/place.ts";

const [home = ""] = process.argv.slice(2);
const place = placeAt({ cwd: home, env: process.env, home });

removeOldNews(place.state);
for (const channel of loadUserConfig(place, RULE_IDS).notify)
  empty(new Outbox(place.state, channel)).catch((error) => recordFailure(place.state, "notify", messageOf(error)));
