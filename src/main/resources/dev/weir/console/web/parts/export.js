// Downloads all the rows of an answer.

import { h } from "../core/dom.js";
import { tools } from "../core/tools.js";
import { attempt } from "./dialog.js";
import { button } from "./fields.js";

const LABELS = { csv: "CSV", parquet: "Parquet", jsonl: "JSON lines" };

export function exportButtons(handle) {
  if (!handle || !tools.has("export_table")) {
    return null;
  }
  const buttons = tools.argumentsOf("export_table").format.enum.map((format) => {
    const element = button(LABELS[format] ?? format, async () => {
      element.setAttribute("aria-busy", "true");
      await attempt(() => download(handle, format));
      element.removeAttribute("aria-busy");
    });
    return element;
  });
  return h(
    "div.row",
    { role: "group", "aria-label": "Export" },
    h("small", "Export"),
    h("div.joined", buttons),
  );
}

async function download(name, format) {
  const { url } = await tools.call("export_table", { name, format });
  h("a", { href: new URL(url).pathname, download: "" }).click();
}
