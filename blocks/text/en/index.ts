import { cli } from "./cli.js";
import { common } from "./common.js";
import { help } from "./help.js";
import { incident } from "./incident.js";
import { oncall } from "./oncall.js";
import { request } from "./request.js";
import { screens } from "./screens.js";
import { status } from "./status.js";
import { window } from "./window.js";

export const en = {
  cli,
  common,
  help,
  incident,
  oncall,
  request,
  screens,
  status,
  window,
};

export type Text = typeof en;
