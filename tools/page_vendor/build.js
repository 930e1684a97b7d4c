// Rebuilds src/conspectus/writers/page/vendor from the versions pinned in package.json.
// In this folder, run: npm install && npm run build
import { copyFile, readFile, writeFile } from "node:fs/promises";
import { build } from "esbuild";

process.chdir(import.meta.dirname);
const vendor = "../../src/conspectus/writers/page/vendor";

await build({
  entryPoints: ["libraries.js"],
  outfile: `${vendor}/libraries.js`,
  bundle: true,
  format: "esm",
  minify: true,
  banner: { js: "// D3, Preact and htm, trimmed by tools/page_vendor. See LICENSES.txt." },
});

for (const font of ["inter", "source-serif-4"]) {
  const source = `node_modules/@fontsource-variable/${font}/files/${font}-latin-wght-normal.woff2`;
  await copyFile(source, `${vendor}/${font}.woff2`);
}

const { devDependencies } = JSON.parse(await readFile("package.json", "utf8"));
const licences = [];
for (const [name, version] of Object.entries(devDependencies)) {
  if (name === "esbuild") continue;
  const text = await readFile(`node_modules/${name}/LICENSE`, "utf8");
  licences.push(`===== ${name} ${version} =====\n\n${text.trim()}\n`);
}
await writeFile(`${vendor}/LICENSES.txt`, licences.join("\n"));
