import project from "../../deno.json" with { type: "json" };

declare const SOURCE_DIGEST: string | undefined;

/** This release's version. */
export const VERSION: string = project.version;

/** Tells builds apart, so that each folds a transcript by its own rules. `deno task build` defines the digest. */
export const BUILD: string = typeof SOURCE_DIGEST === "string" ? SOURCE_DIGEST : VERSION;
