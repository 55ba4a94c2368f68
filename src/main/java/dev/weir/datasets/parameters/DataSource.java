package dev.weir.datasets.parameters;

import dev.weir.datasets.models.DataOrigin;
import dev.weir.datasets.models.Models;
import dev.weir.datasets.project.Datums;
import dev.weir.datasets.project.Section;
import dev.weir.datasets.template.Datum;
import dev.weir.table.Column;
import dev.weir.table.Table;
import dev.weir.table.Value;
import dev.weir.tool.Call;
import dev.weir.tool.Caller;
import dev.weir.tool.Json;
import dev.weir.tool.Refusal;
import java.io.IOException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.databind.node.ObjectNode;

/// A parameter's `data_source`: the rows that its options come from. Rows that share an id are one
/// option, which has the first row's values and the groups and parents of them all.
final class DataSource {
  private static final Logger LOG = LoggerFactory.getLogger(DataSource.class);
  private static final List<String> COMMON_KEYS =
      List.of(
          "table_or_query", "source", "connection", "id_col", "user_group_col", "parent_id_col");
  private static final List<String> SELECT_KEYS =
      List.of("options_col", "order_by_col", "is_default_col", "custom_cols");
  private static final String COLUMN = "_col";

  private final Parameter parameter;
  private final boolean hasChildren;
  private final Section section;
  private final DataOrigin origin;

  DataSource(Parameter parameter, boolean hasChildren) {
    this.parameter = parameter;
    this.hasChildren = hasChildren;
    Kind kind = parameter.input().kind();
    List<String> own =
        kind.isSelect()
            ? SELECT_KEYS
            : Parameter.optionKeys(kind).stream()
                .map(key -> key.equals("date_format") ? key : key + COLUMN)
                .toList();
    section =
        parameter
            .arguments()
            .section("data_source")
            .allowing(Stream.concat(COMMON_KEYS.stream(), own.stream()).toList());
    origin = section.choice("source", DataOrigin.class, DataOrigin.CONNECTION);
    for (String key :
        kind.isSelect()
            ? List.of("table_or_query", "id_col", "options_col")
            : List.of("table_or_query")) {
      String _ = section.text(key);
    }
    requireColumn(parameter.parent(), "parent_name", "parent_id_col");
    requireColumn(parameter.userAttribute(), "user_attribute", "user_group_col");
  }

  private void requireColumn(Optional<String> argument, String argumentKey, String columnKey) {
    if (argument.isPresent() && !section.has(columnKey)) {
      throw section.fault(
          "'%s' is missing, so with a '%s' no option would ever apply.", columnKey, argumentKey);
    }
  }

  Options read(Models models, Call call) throws IOException, InterruptedException {
    Table table;
    try {
      table =
          models.read(
              call, origin, section.optionalText("connection"), section.text("table_or_query"));
    } catch (Refusal refusal) {
      throw refusal.next("Parameter '%s' takes its options from there.", parameter.name());
    }
    Rows rows = new Rows(table);
    if (parameter.input().kind().isSelect()) {
      return parameter.choices(rows.choices(), hasChildren);
    }
    return parameter.firstApplicable(rows.options(), this::option);
  }

  /// A row that is no valid option keeps its place, and refuses those to whom it applies. To leave
  /// it out would give them another's option, or no filter at all.
  private Function<Optional<Given>, Selection> option(Section row) {
    try {
      return parameter.option(row);
    } catch (Refusal refusal) {
      LOG.warn("{}", refusal.getMessage());
      return _ -> {
        throw new BadRow(
            refusal, section.fault("a row is not a valid option. Weir's log says which."));
      };
    }
  }

  /// Only the owner is told `detail`, as it quotes a row.
  static final class BadRow extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final Refusal detail;
    private final Refusal outline;

    BadRow(Refusal detail, Refusal outline) {
      this.detail = detail;
      this.outline = outline;
    }

    Refusal toldTo(Caller caller) {
      return caller instanceof Caller.Owner ? detail : outline;
    }
  }

  /// The rows of one option.
  private record Merged(List<Value> first, Set<String> userGroups, Set<String> parentIds) {}

  private final class Rows {
    private final List<String> columns;
    private final List<Merged> merged;

    Rows(Table table) {
      columns = table.columns().stream().map(Column::name).toList();
      Function<List<Value>, Value> id = cell(section, "id_col");
      Function<List<Value>, Value> group = cell(section, "user_group_col");
      Function<List<Value>, Value> parent = cell(section, "parent_id_col");
      Map<Value, Merged> byId = new LinkedHashMap<>();
      for (long index = 0; index < table.rowCount(); index++) {
        List<Value> row = table.row(index);
        Merged option =
            byId.computeIfAbsent(
                section.has("id_col") ? id.apply(row) : Value.of(index),
                _ -> new Merged(row, new HashSet<>(), new HashSet<>()));
        texts(group.apply(row)).forEach(option.userGroups()::add);
        texts(parent.apply(row)).forEach(option.parentIds()::add);
      }
      // Nothing can select a row that has no id.
      byId.remove(Value.NULL);
      Comparator<List<Value>> order =
          Comparator.comparing(cell(section, "order_by_col"), ValueOrder::compare)
              .thenComparing(id, ValueOrder::compare);
      merged = byId.values().stream().sorted(Comparator.comparing(Merged::first, order)).toList();
    }

    List<Choice> choices() {
      Function<List<Value>, Value> id = cell(section, "id_col");
      Function<List<Value>, Value> label = cell(section, "options_col");
      Function<List<Value>, Value> isDefault = cell(section, "is_default_col");
      Section custom = section.section("custom_cols");
      Map<String, Function<List<Value>, Value>> fields = new LinkedHashMap<>();
      custom.json().propertyNames().forEach(field -> fields.put(field, cell(custom, field)));
      List<Choice> choices = new ArrayList<>();
      for (Merged option : merged) {
        List<Value> row = option.first();
        Map<String, Datum> values = new LinkedHashMap<>();
        fields.forEach((field, cell) -> values.put(field, Datums.of(cell.apply(row))));
        choices.add(
            new Choice(
                new Widget.Item(text(id.apply(row)), text(label.apply(row))),
                isDefault.apply(row).text().matches("(?i)1(\\.0*)?|true"),
                new Audience(option.userGroups(), option.parentIds()),
                values.isEmpty() ? Map.of() : values));
      }
      return choices;
    }

    /// Each option as the file would have listed it.
    List<Section> options() {
      List<Section> options = new ArrayList<>();
      for (Merged each : merged) {
        ObjectNode option = Json.object();
        for (String key : Parameter.optionKeys(parameter.input().kind())) {
          Value value = cell(section, key + COLUMN).apply(each.first());
          option.put(
              key, value.isNull() ? section.optionalText(key).orElse(null) : field(key, value));
        }
        each.userGroups().forEach(option.putArray("user_groups")::add);
        each.parentIds().forEach(option.putArray("parent_option_ids")::add);
        options.add(new Section(section.place() + ", row " + (options.size() + 1), option));
      }
      return options;
    }

    /// Reads the column that `key` names, or NULL if it names none.
    private Function<List<Value>, Value> cell(Section where, String key) {
      if (!where.has(key)) {
        return _ -> Value.NULL;
      }
      String name = where.text(key);
      int position =
          IntStream.range(0, columns.size())
              .filter(index -> columns.get(index).equalsIgnoreCase(name))
              .findFirst()
              .orElseThrow(
                  () ->
                      where.fault(
                          "'%s' names '%s', but the columns are: %s.",
                          key, name, String.join(", ", columns)));
      return row -> row.get(position);
    }
  }

  /// A timestamp gives a date its day, as in `SELECT min(created_at)`.
  private static String field(String key, Value value) {
    return switch (value) {
      case Value.Timestamp(LocalDateTime time) when key.endsWith("_date") ->
          time.toLocalDate().toString();
      case Value.Moment(Instant time) when key.endsWith("_date") ->
          LocalDate.ofInstant(time, ZoneOffset.UTC).toString();
      default -> value.text();
    };
  }

  private static Stream<String> texts(Value value) {
    List<Value> items = value instanceof Value.Items list ? list.values() : List.of(value);
    return items.stream().filter(item -> !item.isNull()).map(DataSource::text);
  }

  /// As Python's `str` spells it, since clients have stored those ids.
  private static String text(Value value) {
    return value instanceof Value.Decimal ? value.text() : Datums.of(value).print();
  }
}
