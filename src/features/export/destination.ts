import { logsUrl } from "../../records/journal/cursor.ts";
import type { ExportSettings } from "../../system/config/services.ts";

export interface Destination extends Omit<ExportSettings, "endpoint"> {
  /** Where the logs are posted. It also names the cursor. */
  readonly url: string;
}

export const destinationOf = ({ endpoint, ...rest }: ExportSettings): Destination => ({
  ...rest,
  url: logsUrl(endpoint),
});
