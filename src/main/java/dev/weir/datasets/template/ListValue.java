package dev.weir.datasets.template;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/// A Python list.
public final class ListValue implements Datum {
  private final List<Datum> items;
  private final boolean isShared;

  ListValue(List<? extends Datum> items) {
    this(items, false);
  }

  private ListValue(List<? extends Datum> items, boolean isShared) {
    this.items = new ArrayList<>(items);
    this.isShared = isShared;
  }

  static ListValue shared(List<? extends Datum> items) {
    return new ListValue(items, true);
  }

  public List<Datum> items() {
    return Collections.unmodifiableList(items);
  }

  List<Datum> editable() {
    if (isShared) {
      throw TemplateError.of("This list belongs to the project. Change a copy, made by '| list'.");
    }
    return items;
  }
}
