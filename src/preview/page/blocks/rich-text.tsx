import type { RichTextBlock, RichTextBlockElement, RichTextElement } from "@slack/types";
import { emojify } from "node-emoji";
import type { ReactNode } from "react";
import { each } from "./each.js";
import { Link, Mention } from "./text.js";

function content(element: RichTextElement): ReactNode {
  switch (element.type) {
    case "link":
      return <Link url={element.url} label={element.text} />;
    case "emoji":
      return emojify(`:${element.name}:`);
    case "user":
      return <Mention id={element.user_id} />;
    case "usergroup":
      return <Mention id={element.usergroup_id} />;
    case "broadcast":
      return <Mention id={element.range} />;
    case "channel":
      return <Mention id={element.channel_id} sign="#" />;
    case "date":
      return element.fallback ?? new Date(element.timestamp * 1000).toLocaleString();
    default:
      return "text" in element ? element.text : `[${element.type}]`;
  }
}

function span(element: RichTextElement): ReactNode {
  const { bold, italic, strike, code } = element.style ?? {};
  let node = content(element);
  if (code) node = <code>{node}</code>;
  if (strike) node = <s>{node}</s>;
  if (italic) node = <i>{node}</i>;
  return bold ? <b>{node}</b> : node;
}

function paragraph(element: RichTextBlockElement): ReactNode {
  switch (element.type) {
    case "rich_text_section":
      return <div className="text">{each(element.elements, span)}</div>;
    case "rich_text_preformatted":
      return <pre>{each(element.elements, span)}</pre>;
    case "rich_text_quote":
      return <blockquote className="text">{each(element.elements, span)}</blockquote>;
    case "rich_text_list": {
      const List = element.style === "ordered" ? "ol" : "ul";
      const items = each(element.elements, (item) => <li>{paragraph(item)}</li>);
      return <List style={{ marginLeft: 24 * (element.indent ?? 0) }}>{items}</List>;
    }
  }
}

export function RichText({ block }: { block: RichTextBlock }): ReactNode {
  return <div>{each(block.elements, paragraph)}</div>;
}
