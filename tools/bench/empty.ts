// The floor: what the compiler's runtime costs before any code of ours runs.
export {};
