package dev.weir.http;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/// A small datasets project, with a dataset of each scope.
final class Bakery {
  static final String PROJECT = "/project/corner-bakery/v2";
  static final String BASE = "/api/squirrels/v0" + PROJECT;

  private static final String MANIFEST =
      """
      project_variables: {name: corner_bakery, major_version: 2, description: Bread, auth_type: AUTH_TYPE}
      configurables:
        - {name: money_unit, default: EUR}
      user_fields:
        - {name: shop, default: north, choices: [north, south]}
        - {name: years, type: integer, default: 0}
      parameters:
        - type: SingleSelectParameter
          factory: CreateWithOptions
          arguments:
            name: kind
            label: Kind
            all_options: [{id: bread, label: Bread}, {id: cake, label: Cake}]
        - type: MultiSelectParameter
          factory: CreateWithOptions
          arguments:
            name: item
            label: Items
            parent_name: kind
            all_options:
              - {id: rye, label: Rye, parent_option_ids: bread}
              - {id: spelt, label: Spelt, parent_option_ids: bread}
              - {id: tart, label: Tart, parent_option_ids: cake}
        - type: NumberParameter
          factory: CreateSimple
          arguments: {name: how_many, label: How many, min_value: 0, max_value: 200000, default_value: 3}
        - type: DateParameter
          factory: CreateSimple
          arguments: {name: day, label: Day, default_date: 2025-01-01}
        - type: TextParameter
          factory: CreateSimple
          arguments: {name: month, label: Month, input_type: month, default_text: 2025-01}
      datasets:
        - {name: price_list, parameters: [kind, item, day, month]}
        - {name: loaves, parameters: [how_many]}
        - {name: my_shop, scope: protected, parameters: []}
        - {name: takings, scope: private, parameters: []}
      """;

  private Bakery() {}

  /// `authType` is `optional` or `required`, and `environment` the text of `.env`.
  static Path in(Path folder, String authType, String environment) throws IOException {
    write(folder, "squirrels.yml", MANIFEST.replace("AUTH_TYPE", authType));
    write(folder, ".env", environment);
    write(folder, "seeds/prices.csv", "item,cents\nrye,310\nspelt,420\ntart,250\n");
    write(
        folder,
        "models/builds/total.sql",
        "SELECT sum(cents)::INTEGER AS cents FROM {{ ref('prices') }}");
    write(
        folder,
        "models/federates/price_list.sql",
        "SELECT * FROM {{ ref('prices') }} WHERE item IN ({{"
            + " prms.item.get_selected_ids_quoted_joined() }}) ORDER BY item");
    write(
        folder,
        "models/federates/loaves.sql",
        "SELECT range AS loaf FROM range({{ prms.how_many.get_selected_value() | int }})");
    write(
        folder,
        "models/federates/my_shop.sql",
        "SELECT {{ user.username | quote }} AS who, {{ user.custom_fields.shop | quote }} AS shop");
    write(
        folder,
        "models/federates/takings.sql",
        "SELECT cents, {{ configurables.money_unit | quote }} AS unit FROM {{ ref('total') }}");
    return folder;
  }

  private static void write(Path folder, String name, String text) throws IOException {
    Files.createDirectories(folder.resolve(name).getParent());
    Files.writeString(folder.resolve(name), text);
  }
}
