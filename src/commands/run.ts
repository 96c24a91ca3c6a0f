import type { Instruction } from "./command.js";
import { readPipeline } from "./target.js";

export const run: Instruction = {
  name: "run",
  usage: "<pipeline> [name=value...] [--allow-fewer]",
  async orders(args, turn) {
    const { name } = await readPipeline(args, turn);
    return [{ kind: "run", pipeline: name, parameters: args.assignments, allowFewer: args.options.has("allow-fewer") }];
  },
};
