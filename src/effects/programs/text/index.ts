import type { Programs } from "../program.ts";
import { awks } from "./awk.ts";
import { clipboards } from "./clipboard.ts";
import { comparers } from "./compare.ts";
import { filters } from "./filters.ts";
import { greps } from "./grep.ts";
import { jqs } from "./jq.ts";
import { seds } from "./sed.ts";

export const text: Programs = { ...filters, ...greps, ...seds, ...awks, ...jqs, ...comparers, ...clipboards };
