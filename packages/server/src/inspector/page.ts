import { hash } from "node:crypto";
import type { Protocol } from "../http/route.js";
import { SCRIPT, STYLE } from "./bundle.generated.js";

const ICON = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 16 16"><circle cx="8" cy="8" r="5" fill="none" stroke="#5568e8" stroke-width="4"/></svg>`;

const PAGE = `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Inspector · casemem</title>
<link rel="icon" href="data:image/svg+xml,${encodeURIComponent(ICON)}">
<style>${STYLE}</style>
<script type="module">${SCRIPT}</script>
<body><noscript>The inspector needs JavaScript.</noscript></body>
</html>`;

const only = (text: string): string => `'sha256-${hash("sha256", text, "base64")}'`;

/** With trusted types required and none allowed, the browser refuses to read any string as markup. */
const POLICY = [
  "default-src 'none'",
  `script-src ${only(SCRIPT)}`,
  `style-src ${only(STYLE)}`,
  "connect-src 'self'",
  "img-src data:",
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
  "require-trusted-types-for 'script'",
  "trusted-types 'none'",
].join("; ");

/** One document, free of data. It asks for a key, and calls the native API with it. */
export const inspector: Protocol = {
  routes: [
    {
      method: "GET",
      path: "/",
      needs: "nothing",
      handle: (c) =>
        c.html(PAGE, 200, { "Content-Security-Policy": POLICY, "Referrer-Policy": "same-origin" }),
    },
  ],
};
