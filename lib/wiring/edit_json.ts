import { findNodeAtLocation, type JSONPath, type Node, parseTree } from "jsonc-parser";

// jsonc-parser's own `modify` reformats the lines around an edit. These touch no byte but the element's.

/** A value, and where in a JSON text it goes. */
export interface Placement {
  at: JSONPath;
  value: unknown;
}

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

function styleOf(text: string): { newline: string; unit: string } {
  return { newline: text.includes("\r\n") ? "\r\n" : "\n", unit: /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  " };
}

/** Puts a value in a node's place, over several lines if the node was. */
function replace(text: string, { node, value }: { node: Node; value: unknown }): string {
  const { newline, unit } = styleOf(text);
  const json = JSON.stringify(value, null, text.slice(node.offset, endOf(node)).includes("\n") ? unit : "");
  return text.slice(0, node.offset) + json.replaceAll("\n", newline + indentAt(text, node.offset)) +
    text.slice(endOf(node));
}

/** Adds an element, or with a `key` a property, at the end of a container, in the file's own style. */
function append(
  text: string,
  { container, key, value }: { container: Node; key?: string; value: unknown },
): string {
  const last = container.children?.at(-1);
  const { newline, unit } = styleOf(text);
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
function removeAt(text: string, path: JSONPath): string {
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

/** Gives the property at a path a value, making the objects that lead to it. */
export function setAt(text: string, { at, value }: Placement): string {
  const node = nodeAt(text, at);
  if (node) return replace(text, { node, value });
  if (!nodeAt(text, [])) return setAt(`${text}${/[^\n]$/.test(text) ? "\n" : ""}{}\n`, { at, value });
  const [parent, key] = [at.slice(0, -1), String(at.at(-1))];
  const container = nodeAt(text, parent);
  return container
    ? append(text, { container, key, value })
    : setAt(text, { at: parent, value: { [key]: value } });
}

/** Adds a value at the end of the list at a path, making the list if there is none. */
export function pushAt(text: string, { at, value }: Placement): string {
  const container = nodeAt(text, at);
  return container ? append(text, { container, value }) : setAt(text, { at, value: [value] });
}

/** Takes out what is at a path, and the containers that held nothing else. */
export function pruneAt(text: string, path: JSONPath): string {
  const parent = path.slice(0, -1);
  const isAlone = parent.length > 0 && nodeAt(text, parent)?.children?.length === 1;
  return isAlone ? pruneAt(text, parent) : removeAt(text, path);
}
