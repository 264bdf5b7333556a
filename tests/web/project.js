// A new project that has installed the packed module, beside three.js and some models.

import { cpSync, existsSync } from "node:fs";
import { join } from "node:path";

import { folder, run, sinew, source } from "../support/program.js";

export const corpus = join(source, "../shared/corpus");
export const withCorpus = { skip: !existsSync(corpus) };

run("npm", "init", "--yes", "--init-type=module");
run("npm", "pkg", "set", "name=game", "type=module");
run("npm", "install", "--offline", run("npm", "pack", "--silent", join(source, "web")).trim());
for (const name of ["three", "@pixiv/three-vrm"])
  cpSync(join(source, "node_modules", name), join(folder, "node_modules", name), {
    recursive: true,
  });
for (const format of ["glb", "fbx", "vrm"])
  sinew("convert", "mannequin", "--clip", "idle", "-o", `hero.${format}`);
for (const clip of ["walk", "kick"])
  sinew("convert", "mannequin", "--clip", clip, "-o", `${clip}.bvh`);
