import type { Host } from "../hosts/host.ts";
import type { Checkup } from "../hosts/setup.ts";
import { messageOf } from "../model/failure.ts";
import type { Settings } from "../model/settings.ts";
import type { Version } from "../wiring/read_version.ts";

/** How things stand with a host. A file of its that cannot be read is a finding, not the end of the check. */
export async function checkHost(
  host: Host,
  { provider }: Settings,
  { asksVersion = true } = {},
): Promise<Checkup> {
  const version: Version | undefined = asksVersion ? undefined : { unknown: { level: "ok", message: "" } };
  try {
    return await (await host.setup()).check({ hasProvider: provider !== undefined, version });
  } catch (error) {
    const message = messageOf(error).replace(/ \(fix it.*/, "");
    return { installed: true, abilities: [], wiring: [{ level: "error", message, fix: "repair that file" }] };
  }
}
