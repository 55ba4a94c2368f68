package dev.weir.access.share;

import com.fasterxml.jackson.annotation.JsonValue;
import dev.weir.tool.Doc;
import dev.weir.tool.Range;
import java.util.List;
import java.util.Locale;

/// A table, view or semantic model of one database.
public record SharedObject(
    @Doc("What it is.") Kind kind,
    @Doc("Its namespace's levels.") @Range(min = 1, max = 20) List<String> namespace,
    @Doc("Its name.") String name) {

  /// What can be shared.
  public enum Kind {
    TABLE,

    VIEW,

    SEMANTIC_MODEL;

    @JsonValue
    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    static Kind labelled(String label) {
      return valueOf(label.toUpperCase(Locale.ROOT).replace('-', '_'));
    }
  }

  public SharedObject {
    namespace = List.copyOf(namespace);
  }

  String dottedNamespace() {
    return String.join(".", namespace);
  }

  public String dotted() {
    return dottedNamespace() + "." + name;
  }
}
