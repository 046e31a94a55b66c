import project from "../../deno.json" with { type: "json" };

/** This release's version. */
export const VERSION: string = project.version;
