// Prints the path, line and name of each type and function in the scripts of the given Vue and Svelte files.
// Each framework's compiler finds the scripts, and TypeScript's parses them.

const fs = require("node:fs");
const svelte = require("svelte/compiler");
const ts = require("typescript");
const vue = require("@vue/compiler-sfc");

/** @type {(path: string, text: string) => {start: number, end: number}[]} */
function scripts(path, text) {
  if (path.endsWith(".vue")) {
    const { script, scriptSetup } = vue.parse(text).descriptor;
    return [script, scriptSetup].filter(Boolean).map(({ loc }) => ({ start: loc.start.offset, end: loc.end.offset }));
  }
  const { module, instance } = svelte.parse(text, { modern: true });
  return [module, instance].filter(Boolean).map((script) => script.content);
}

/** @type {(node: ts.Node) => boolean} */
function isDefinition(node) {
  const value = node.initializer;
  if (value && (ts.isVariableDeclaration(node) || ts.isPropertyAssignment(node) || ts.isPropertyDeclaration(node))) {
    return ts.isArrowFunction(value) || ts.isFunctionExpression(value);
  }
  const tests = [
    ts.isFunctionDeclaration,
    ts.isMethodDeclaration,
    ts.isAccessor,
    ts.isClassDeclaration,
    ts.isInterfaceDeclaration,
    ts.isTypeAliasDeclaration,
    ts.isEnumDeclaration,
  ];
  return tests.some((test) => test(node));
}

for (const path of process.argv.slice(2)) {
  const text = fs.readFileSync(path, "utf8");
  for (const { start, end } of scripts(path, text)) {
    /** @type {(node: ts.Node) => void} */
    const visit = (node) => {
      if (isDefinition(node) && node.name?.text) {
        const line = text.slice(0, start + node.name.getStart()).split("\n").length;
        console.log(`${path}\t${line}\t${node.name.text}`);
      }
      ts.forEachChild(node, visit);
    };
    // Only the name of a TypeScript file rules out JSX.
    const name = /lang=.ts["']/.test(text) ? "script.ts" : "script.tsx";
    visit(ts.createSourceFile(name, text.slice(start, end), ts.ScriptTarget.Latest, true));
  }
}
