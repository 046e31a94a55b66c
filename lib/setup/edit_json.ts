import { findNodeAtLocation, type JSONPath, type Node, parseTree } from "jsonc-parser";

// jsonc-parser's own `modify` reformats the lines around an edit. These touch no byte but the element's.

function nodeAt(text: string, path: JSONPath): Node | undefined {
  const root = parseTree(text.replace(/^\ufeff/, " "), [], { allowTrailingComma: true });
  return root && findNodeAtLocation(root, path);
}

function endOf(node: Node): number {
  return node.offset + node.length;
}

function indentAt(text: string, offset: number): string {
  return /^[ \t]*/.exec(text.slice(text.lastIndexOf("\n", offset - 1) + 1))?.[0] ?? "";
}

/** Adds an element, or with a `key` a property, at the end of a container, in the file's own style. */
export function append(
  text: string,
  { at, key, value }: { at: JSONPath; key?: string; value: unknown },
): string {
  const container = nodeAt(text, at);
  if (!container) return text;
  const last = container.children?.at(-1);
  const newline = text.includes("\r\n") ? "\r\n" : "\n";
  const unit = /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  ";
  const name = key === undefined ? "" : `${JSON.stringify(key)}: `;
  const splice = (offset: number, insertion: string): string =>
    text.slice(0, offset) + insertion + text.slice(offset);
  if (last && !text.slice(container.offset, last.offset).includes("\n")) {
    return splice(endOf(last), `, ${name}${JSON.stringify(value)}`);
  }
  const outer = indentAt(text, container.offset);
  const indent = last ? indentAt(text, last.offset) : outer + unit;
  const element = newline + indent + name +
    JSON.stringify(value, null, unit).replaceAll("\n", newline + indent);
  if (last) {
    // A comment after the last value stays on that value's line.
    const [comment = "", comma] = /^(?: *(,))?[ \t]*\/\/[^\r\n]*/.exec(text.slice(endOf(last))) ?? [];
    const end = endOf(last) + comment.length;
    return text.slice(0, endOf(last)) + (comma ? "" : ",") + comment + element + text.slice(end);
  }
  const closesBelow = text.slice(container.offset, endOf(container)).includes("\n");
  return splice(container.offset + 1, element + (closesBelow ? "" : newline + outer));
}

/** Takes an element or a property out of its container, with its comma. */
export function removeAt(text: string, path: JSONPath): string {
  const value = nodeAt(text, path);
  const node = value?.parent?.type === "property" ? value.parent : value;
  const container = node?.parent;
  if (!node || !container) return text;
  const siblings = container.children ?? [];
  const [previous, next] = [siblings[siblings.indexOf(node) - 1], siblings[siblings.indexOf(node) + 1]];
  const [start, end] = previous
    ? [endOf(previous), endOf(node)]
    : next
    ? [node.offset, next.offset]
    : [container.offset + 1, endOf(container) - 1];
  return text.slice(0, start) + text.slice(end);
}

/** Gives a top-level key a value. */
export function setKey(text: string, key: string, value: unknown): string {
  const old = nodeAt(text, [key]);
  if (old) return text.slice(0, old.offset) + JSON.stringify(value) + text.slice(endOf(old));
  return append(nodeAt(text, []) ? text : `${text}${/[^\n]$/.test(text) ? "\n" : ""}{}\n`, {
    at: [],
    key,
    value,
  });
}
