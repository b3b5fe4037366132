// Reads a diagram from standard input with its format's own parser, and prints what it holds.
// Usage: node parse.mjs NODE_MODULES mermaid|dbml
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { resolve } from "node:path";
import { pathToFileURL } from "node:url";

const [modules, format] = process.argv.slice(2);
const require = createRequire(resolve(modules, "index.js"));

// The diagram is drawn too, since Mermaid reads Markdown and HTML in labels only then.
async function mermaid(source) {
  const { window } = new (require("jsdom").JSDOM)("");
  Object.assign(globalThis, { window, document: window.document, CSSStyleSheet: window.CSSStyleSheet });
  // jsdom lays nothing out, so every text is given one size.
  const box = () => ({ x: 0, y: 0, width: 40, height: 10 });
  Object.assign(window.Element.prototype, { getBBox: box, getBoundingClientRect: box, getComputedTextLength: () => 40 });
  const { default: mermaid } = await import(pathToFileURL(require.resolve("mermaid")));
  await mermaid.parse(source);
  document.body.innerHTML = (await mermaid.render("diagram", source)).svg;
  const all = (selector) => [...document.querySelectorAll(selector)];
  return {
    entities: all("g.node").length,
    relationships: all(".relationshipLine").length,
    texts: all("text, foreignObject").map((label) => label.textContent),
  };
}

function dbml(source) {
  const { Parser } = require("@dbml/core");
  const { schemas } = new Parser().parse(source, "dbmlv2");
  const tables = schemas.flatMap((schema) => schema.tables);
  const texts = tables.flatMap((table) => [table.name, ...table.fields.map((field) => field.name)]);
  return { entities: tables.length, relationships: schemas.flatMap((schema) => schema.refs).length, texts };
}

try {
  console.log(JSON.stringify(await { mermaid, dbml }[format](readFileSync(0, "utf8"))));
} catch (error) {
  console.error(error.diags?.map((d) => `line ${d.location?.start.line}: ${d.message}`).join("\n") ?? error);
  process.exitCode = 1;
}
