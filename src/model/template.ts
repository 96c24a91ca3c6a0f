export type Json = null | boolean | number | string | readonly Json[] | { readonly [key: string]: Json };

/**
 * An evaluated template that still tells the author's own `text` from each `value` put into it,
 * so that a query can bind the values and a path can check them.
 */
export type TemplatePart = { readonly text: string } | { readonly value: Json };
