/** Whether we run on Windows. What a transcript holds never depends on this: see `lib/text/paths.ts`. */
export const IS_WINDOWS: boolean = process.platform === "win32";
