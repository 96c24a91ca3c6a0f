import type { Context, Method } from "../context.js";
import { refuse, refuseInvalid } from "../refusal.js";
import { validateMessage, validateView } from "../validate.js";
import type { Fields } from "../walk.js";
import { chatMethods } from "./chat.js";
import { conversationMethods } from "./conversations.js";
import { identityMethods } from "./identity.js";
import { viewMethods } from "./views.js";

const METHODS = new Map<string, Method>(
  Object.entries({ ...chatMethods, ...conversationMethods, ...identityMethods, ...viewMethods }),
);

function validateBlocks({ blocks, message, view }: Fields): Fields {
  refuseInvalid(view ? validateView(view) : validateMessage(message ?? { blocks: blocks as [] }), "invalid_blocks");
  return {};
}

export function callMethod(name: string, token: unknown, args: Fields, context: Context): Fields {
  if (name === "blocks.validate") return validateBlocks(args);
  const method = METHODS.get(name) ?? refuse("unknown_method");
  const { appToken, botToken } = context.secrets;
  if (!token) refuse("not_authed");
  if (token !== appToken && token !== botToken) refuse("invalid_auth");
  if (token !== (name === "apps.connections.open" ? appToken : botToken)) refuse("not_allowed_token_type");
  return method(args, context);
}
