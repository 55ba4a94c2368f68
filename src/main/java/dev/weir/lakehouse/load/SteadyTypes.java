package dev.weir.lakehouse.load;

import static dev.weir.tool.CommonCode.CONFLICT;

import dev.weir.tool.Refusal;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;

/// Holds a source that is read again to the columns that its table has, as models depend on them.
/// Columns may be added, and numbers may gain digits. None may go, or become another kind.
public final class SteadyTypes {
  private SteadyTypes() {}

  /// Returns a note of each change that is allowed.
  public static List<String> hold(Source source, Reading reading, Schema earlier)
      throws IOException, InterruptedException {
    List<NestedField> columns = source.columns();
    for (NestedField column : earlier.columns()) {
      if (columns.stream().noneMatch(now -> now.name().equalsIgnoreCase(column.name()))) {
        throw Refusal.of(CONFLICT, "The source no longer has the column '%s'.", column.name())
            .next("Put it back, or use 'weir load --replace' to drop it from the table.");
      }
    }
    Map<String, Type> kept = new LinkedHashMap<>();
    List<String> notes = new ArrayList<>();
    for (int index = 0; index < columns.size(); index++) {
      NestedField now = columns.get(index);
      NestedField before = earlier.asStruct().caseInsensitiveField(now.name());
      if (before == null) {
        notes.add("'%s' is new, as %s.".formatted(now.name(), now.type()));
      } else if (!now.type().isNestedType() && !now.type().equals(before.type())) {
        if (!source.isOpen(index) && widens(before.type(), now.type())) {
          notes.add("'%s' was %s, and is now %s.".formatted(now.name(), before.type(), now.type()));
        } else {
          kept.put(now.name(), before.type());
        }
      }
    }
    if (!kept.isEmpty()) {
      source.retype(reading.inheriting(kept));
    }
    return notes;
  }

  private static boolean widens(Type before, Type now) {
    if (before instanceof Types.DecimalType old && now instanceof Types.DecimalType decimal) {
      return decimal.scale() > old.scale() || decimal.precision() > old.precision();
    }
    return UnionSource.wider(before, now).filter(both -> both.typeId() == now.typeId()).isPresent();
  }
}
