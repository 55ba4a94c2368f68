package dev.weir.datasets;

import dev.weir.table.Column;
import dev.weir.table.Table;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import tools.jackson.core.JsonGenerator;
import tools.jackson.databind.JacksonSerializable;
import tools.jackson.databind.SerializationContext;
import tools.jackson.databind.jsontype.TypeSerializer;

/// Some rows of a result, in Squirrels' shape. Jackson writes it row by row, so a large page is
/// never held as text.
public final class Page extends JacksonSerializable.Base {
  static final String ROW_NUMBER = "_row_num";

  private record Field(String name, String type, String description, String category) {}

  private final Result result;
  private final Paging paging;
  private final Optional<String> handle;

  Page(Result result, Paging paging, Optional<String> handle) {
    this.result = result;
    this.paging = paging;
    this.handle = handle;
  }

  @Override
  public void serialize(JsonGenerator json, SerializationContext context) {
    Table table = result.table();
    json.writeStartObject();
    json.writeObjectPropertyStart("schema").writePOJOProperty("fields", fields()).writeEndObject();
    json.writeNumberProperty("total_num_rows", table.rowCount());
    json.writeObjectPropertyStart("data_details")
        .writeNumberProperty("num_rows", paging.rowsOf(table.rowCount()))
        .writeStringProperty("orientation", paging.orientation().label())
        .writeEndObject();
    json.writeName("data");
    new PageData(table, paging, json).write();
    handle.ifPresent(name -> json.writeStringProperty("table_handle", name));
    if (!result.warnings().isEmpty()) {
      json.writePOJOProperty("warnings", result.warnings());
    }
    json.writeEndObject();
  }

  @Override
  public void serializeWithType(
      JsonGenerator json, SerializationContext context, TypeSerializer types) {
    serialize(json, context);
  }

  private List<Field> fields() {
    List<Field> fields = new ArrayList<>();
    fields.add(new Field(ROW_NUMBER, "integer", "The row's number, from 1", "misc"));
    for (Column column : result.table().columns()) {
      fields.add(
          result.declared().stream()
              .filter(each -> each.name().equals(column.name()))
              .findFirst()
              .map(each -> new Field(each.name(), each.type(), each.description(), each.category()))
              .orElseGet(() -> new Field(column.name(), "unknown", "", "misc")));
    }
    return fields;
  }
}
