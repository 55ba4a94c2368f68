package dev.weir.lakehouse;

import com.google.common.collect.Sets;
import dev.weir.access.Reach;
import dev.weir.tool.CommonCode;
import dev.weir.tool.Refusal;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/// A catalog's namespaces, and their properties.
public final class NamespaceEntries {
  private static final int MOST_PROPERTIES = 1000;
  private static final int LONGEST_KEY = 255;
  private static final int LONGEST_VALUE = 65_536;

  /// Where a namespace's tables go, which for all of them is the database's own location. Trino
  /// makes up a new table's location from it, and fails to create one without.
  private static final String LOCATION = "location";

  private final IcebergCatalog owner;

  NamespaceEntries(IcebergCatalog owner) {
    this.owner = owner;
  }

  /// Those directly below `parent`, by name.
  public List<Namespace> list(Namespace parent) {
    if (!parent.isRoot()) {
      require(parent);
    }
    return owner.database().children(parent);
  }

  /// A hidden namespace and an absent one get the same refusal.
  public void require(Namespace namespace) {
    if (!owner.database().hasNamespace(namespace)) {
      throw missing(namespace);
    }
  }

  /// A share holds objects, and not the properties of the namespaces above them.
  public Map<String, String> properties(Namespace namespace) {
    require(namespace);
    Map<String, String> properties = new TreeMap<>();
    if (owner.database().reach() instanceof Reach.Whole) {
      properties.putAll(owner.read(catalog -> catalog.properties(namespace)));
      properties.put(LOCATION, owner.database().storage().location());
    }
    return properties;
  }

  /// The namespaces above it come into being too.
  public void create(Namespace namespace, Map<String, String> properties) {
    if (namespace.isRoot()) {
      throw Refusal.of(CommonCode.INVALID_ARGUMENT, "A namespace needs at least one part.");
    }
    requireLocation(properties);
    owner.change(
        catalog -> {
          if (catalog.hasNamespace(namespace)) {
            throw Refusal.of(
                CatalogCode.ALREADY_EXISTS, "Namespace '%s' already exists.", namespace.dotted());
          }
          set(catalog, namespace, properties);
        });
  }

  /// Returns those of `removals` that were there.
  public Set<String> update(
      Namespace namespace, Map<String, String> updates, Collection<String> removals) {
    requireLocation(updates);
    return owner.write(
        catalog -> {
          require(catalog, namespace);
          Set<String> removed = new TreeSet<>(catalog.properties(namespace).keySet());
          removed.retainAll(new HashSet<>(removals));
          removed.forEach(key -> catalog.removeProperty(namespace, key));
          set(catalog, namespace, updates);
          return removed;
        });
  }

  public void drop(Namespace namespace) {
    owner.change(
        catalog -> {
          require(catalog, namespace);
          if (catalog.holdsAnything(namespace)) {
            throw Refusal.of(
                    CatalogCode.NAMESPACE_NOT_EMPTY,
                    "Namespace '%s' is not empty.",
                    namespace.dotted())
                .next("Drop its tables, views, semantic models and namespaces first.");
          }
          catalog.removeNamespace(namespace);
          List<String> levels = namespace.levels();
          if (levels.size() > 1) {
            // The parent may have existed through this child alone.
            catalog.keep(new Namespace(levels.subList(0, levels.size() - 1)));
          }
        });
  }

  private void requireLocation(Map<String, String> properties) {
    String location = properties.get(LOCATION);
    if (location != null && !owner.homes().isRoot(location)) {
      throw Refusal.of(
              CommonCode.FORBIDDEN,
              "A namespace has no location of its own: tables go directly under '%s'.",
              owner.database().storage().location())
          .next("Leave the location out.");
    }
  }

  static void require(Catalog catalog, Namespace namespace) {
    if (namespace.isRoot() || !catalog.hasNamespace(namespace)) {
      throw missing(namespace);
    }
  }

  private static Refusal missing(Namespace namespace) {
    return Refusal.of(
        CatalogCode.NO_SUCH_NAMESPACE,
        "There is no namespace '%s' that you may see.",
        namespace.dotted());
  }

  private static void set(Catalog catalog, Namespace namespace, Map<String, String> properties) {
    if (Sets.union(properties.keySet(), catalog.properties(namespace).keySet()).size()
        > MOST_PROPERTIES) {
      throw Refusal.of(
          CommonCode.INVALID_ARGUMENT, "A namespace has at most %d properties.", MOST_PROPERTIES);
    }
    catalog.keep(namespace);
    properties.forEach(
        (key, value) -> {
          if (key.equals(Catalog.MARK)
              || key.length() > LONGEST_KEY
              || value == null
              || value.length() > LONGEST_VALUE) {
            throw Refusal.of(
                CommonCode.INVALID_ARGUMENT,
                "A namespace's property has a name of at most %d characters, other than '%s', and a"
                    + " text of at most %d.",
                LONGEST_KEY,
                Catalog.MARK,
                LONGEST_VALUE);
          }
          catalog.setProperty(namespace, key, value);
        });
  }
}
