import { renderWords as en, type RenderWords } from "../text/en/render.js";
import type { Locale } from "../text/explain.js";
import { renderWords as ja } from "../text/ja/render.js";

export const WORDS: Readonly<Record<Locale, RenderWords>> = { en, ja };
