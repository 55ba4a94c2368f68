// Makes or changes a share.

import { allObjects } from "../core/catalog.js";
import { h } from "../core/dom.js";
import { dotted } from "../core/format.js";
import { describeModel } from "../core/model.js";
import { tools } from "../core/tools.js";
import { askFor } from "./dialog.js";
import { checkbox, field, group, input, select } from "./fields.js";
import { load } from "./states.js";

const MODEL = "semantic-model";

/** Without `share`, a new one. What the form does not show, such as row filters, stays as it is. */
export async function editShare(database, share) {
  const [found, { teams }] = await Promise.all([
    allObjects(database.id),
    tools.call("list_share_teams", { database: database.id }),
  ]);
  const objects = found.map(({ kind, namespace, name }) => ({
    kind: kind === "model" ? MODEL : kind,
    namespace,
    name,
  }));
  const end = share?.expiresAt ? localTime(share.expiresAt) : "";
  askFor({
    title: share ? `Edit ${share.name}` : `Share part of ${database.name}`,
    fields: [
      !share && recipientFields(teams),
      contentFields(database.id, objects, share),
      field(
        "Ends",
        input("end", { type: "datetime-local", value: end }),
        "Leave it empty for a share that lasts.",
      ),
    ],
    action: share ? "Save" : "Create share",
    async submit(values) {
      const isGoverned = share?.governedOnly ?? values.has("governed");
      const terms = {
        database: database.id,
        objects: values.getAll("object").map((index) => objects[index]),
        include_model_tables: values.has("tables") || isGoverned,
        dimensions: isGoverned ? values.getAll("dimension") : undefined,
        expires_at:
          values.get("end") && values.get("end") !== end
            ? new Date(values.get("end")).toISOString()
            : undefined,
      };
      if (share) {
        await tools.call("update_share", { ...terms, share: share.id, remove_expiry: !values.get("end") });
        return null;
      }
      const party = { name: values.get("name"), recipient_team: values.get("team") || undefined };
      return credentialSecrets(
        await tools.call("create_share", { ...terms, ...party, governed_only: isGoverned }),
      );
    },
  });
}

/** What an outside party must be given, if the answer has one. */
export function credentialSecrets({ credentials, connection }) {
  return (
    credentials && {
      "Client id": credentials.clientId,
      Secret: credentials.clientSecret,
      Connection: JSON.stringify(connection, null, 2),
    }
  );
}

function recipientFields(teams) {
  const recipients = [
    ...teams.map(({ id, name }) => [id, `Team ${name}`]),
    ["", "An outside party, with a secret"],
  ];
  return [
    field("Name", input("name", { required: true }), tools.argumentsOf("create_share").name.description),
    field("With", select(recipients, null, { name: "team" })),
  ];
}

function contentFields(database, objects, share) {
  const isShared = (object) =>
    [...(share?.objects ?? []), ...(share?.extraGrants ?? [])].some((each) => sameObject(each, object));
  const boxes = objects.map((object, index) =>
    checkbox(
      dotted(object),
      { name: "object", value: index, checked: isShared(object) },
      object.kind === MODEL ? "model" : object.kind,
    ),
  );
  const governed = checkbox("Only the models' metrics, and no rows", {
    name: "governed",
    checked: share?.governedOnly,
    disabled: Boolean(share),
  });
  const tables = checkbox("Add the tables that the models read", { name: "tables", checked: !share });
  const dimensions = h("div");
  const chosen = new Set(share?.dimensions);

  function update() {
    const isGoverned = governed.control.checked;
    const models = objects.filter(({ kind }, index) => kind === MODEL && boxes[index].control.checked);
    objects.forEach(({ kind }, index) => (boxes[index].control.disabled = isGoverned && kind !== MODEL));
    tables.hidden = isGoverned || models.length === 0;
    load(dimensions, () => isGoverned && models.length > 0 && dimensionsGroup(database, models, chosen));
  }

  update();
  return [
    h(
      "div.stack",
      { onchange: update },
      group("What", h("div.choices", boxes)),
      h("div.choices", governed, tables),
    ),
    dimensions,
  ];
}

async function dimensionsGroup(database, models, chosen) {
  const described = await Promise.all(models.map((model) => describeModel({ database, ...model })));
  const fields = new Set([
    ...chosen,
    ...described.flatMap((model) => model.dimensions.map((dimension) => dimension.field)),
  ]);
  const boxes = [...fields].map((name) =>
    checkbox(name, {
      name: "dimension",
      value: name,
      checked: chosen.has(name),
      onchange: () => chosen.delete(name) || chosen.add(name),
    }),
  );
  return group("They may group and filter by", h("div.choices", boxes));
}

function sameObject(left, right) {
  return left.kind === right.kind && dotted(left) === dotted(right);
}

/** As a `datetime-local` input takes it. */
function localTime(instant) {
  const time = new Date(instant);
  return new Date(time - time.getTimezoneOffset() * 60_000).toISOString().slice(0, 16);
}
