/** The text between `<name>` and `</name>`, or "". */
export function tagged(text: string, name: string): string {
  const start = text.indexOf(`<${name}>`);
  const end = start === -1 ? -1 : text.indexOf(`</${name}>`, start);
  return end === -1 ? "" : text.slice(start + name.length + 2, end).trim();
}
