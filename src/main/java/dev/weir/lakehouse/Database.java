package dev.weir.lakehouse;

import static dev.weir.tool.CommonCode.INVALID_ARGUMENT;
import static dev.weir.tool.CommonCode.NOT_FOUND;

import dev.weir.access.Reach;
import dev.weir.access.Role;
import dev.weir.access.share.Received;
import dev.weir.access.share.SharedObject;
import dev.weir.engine.Sandbox;
import dev.weir.lakehouse.Catalog.Kind;
import dev.weir.lakehouse.storage.Storage;
import dev.weir.scratch.Grant;
import dev.weir.tool.Caller;
import dev.weir.tool.Refusal;
import dev.weir.tool.Spelling;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.iceberg.view.ViewMetadata;

/// A database as one caller may see it, for the length of one call.
public final class Database {
  private final Lakehouse lakehouse;
  private final DatabaseRow row;
  private final Caller caller;
  private final Reach reach;

  Database(Lakehouse lakehouse, DatabaseRow row, Caller caller, Reach reach) {
    this.lakehouse = lakehouse;
    this.row = row;
    this.caller = caller;
    this.reach = reach;
  }

  public String id() {
    return row.id();
  }

  public String name() {
    return row.name();
  }

  public Reach reach() {
    return reach;
  }

  /// Whether this is an outside catalog, whose tables and files are not Weir's.
  public boolean isAttached() {
    return row.isAttached();
  }

  /// Refuses for an attached catalog.
  public Storage storage() {
    return lakehouse.storage(row);
  }

  public DatabaseRow row() {
    return row;
  }

  /// The caller's right to these objects, for as long as it lasts.
  public Grant grant(Collection<SharedObject> objects) {
    Map<SharedObject, Set<ReadGrant.Basis>> shares = new HashMap<>();
    if (reach instanceof Reach.Shared shared) {
      objects.forEach(object -> shares.put(object, ReadGrant.Basis.of(shared, object)));
    }
    return new ReadGrant(lakehouse, caller, id(), shares);
  }

  /// The caller's right to a model's answers, on the present terms of one share.
  public Grant grant(SharedObject model, Received share) {
    return new ReadGrant(
        lakehouse,
        caller,
        id(),
        Map.of(model, Set.of(new ReadGrant.Basis(share.id(), share.governance()))));
  }

  /// Refuses once a grant has ended, so that the rows read meanwhile are discarded.
  public void requireStill(Grant grant) {
    if (!grant.holds()) {
      lakehouse.open(caller, id(), Role.READER);
      throw notShared();
    }
  }

  /// The one answer for what lies outside the caller's shares, and for what is not there.
  public Refusal notShared() {
    return Refusal.of(NOT_FOUND, "That is not shared with you from database '%s'.", name())
        .next("Call list_namespaces, list_tables and list_semantic_models to see what is.");
  }

  /// The folders that a worker needs to run this caller's scans.
  public Sandbox sandbox() {
    return Sandbox.of(contents().folder());
  }

  /// Refuses a namespace that is not there, and the root, which holds nothing itself.
  public void requireNamespace(Namespace namespace) {
    if (namespace.isRoot()) {
      throw Refusal.of(INVALID_ARGUMENT, "The argument 'namespace' needs at least one part.")
          .next("Call list_namespaces to see them.");
    }
    List<List<String>> all = namespaces(contents -> contents.namespacesLike(namespace));
    if (all.stream().noneMatch(namespace::contains)) {
      if (reach instanceof Reach.Shared) {
        throw notShared();
      }
      throw Refusal.of(
              NOT_FOUND, "Database '%s' has no namespace '%s'.", name(), namespace.dotted())
          .suggesting(
              Spelling.closest(
                  namespace.dotted(),
                  all.stream().map(levels -> String.join(".", levels)).toList()))
          .next("Call list_namespaces to see them.");
    }
  }

  /// The table as it is now. Empty if the caller can read no table of that name.
  public Optional<LakeTable> table(TableName name) {
    return reach.includes(name.asShared(Kind.TABLE)) ? tableForGovernedUse(name) : Optional.empty();
  }

  /// The table, whether or not it is shared. Only a question under a share's governance may read
  /// it.
  public Optional<LakeTable> tableForGovernedUse(TableName name) {
    return contents().table(name);
  }

  /// What an answer from the table's current rows must say if its source file has changed since.
  public Optional<String> staleNotice(TableName name) {
    return lakehouse
        .store()
        .read(control -> Provenance.find(control, id(), name))
        .flatMap(Provenance::staleNotice);
  }

  /// The tables directly in a namespace, by name.
  public List<TableName> tables(Namespace namespace) {
    return list(Kind.TABLE, namespace);
  }

  public List<TableName> views(Namespace namespace) {
    return list(Kind.VIEW, namespace);
  }

  List<TableName> list(Kind kind, Namespace namespace) {
    return contents().list(kind, namespace).stream()
        .filter(name -> reach.includes(name.asShared(kind)))
        .toList();
  }

  /// Those that hold something the caller may see. The ones above them exist too.
  private List<List<String>> namespaces(Function<Contents, List<List<String>>> question) {
    return switch (reach) {
      case Reach.Whole _ -> question.apply(contents());
      case Reach.Shared shared -> shared.objects().map(SharedObject::namespace).distinct().toList();
    };
  }

  /// Those at any depth, each before the ones within it.
  public List<Namespace> everyNamespace() {
    return namespaces(Contents::namespaces).stream()
        .flatMap(
            levels ->
                IntStream.rangeClosed(1, levels.size())
                    .mapToObj(depth -> new Namespace(levels.subList(0, depth))))
        .distinct()
        .sorted(Comparator.comparing(Namespace::dotted))
        .toList();
  }

  public List<Namespace> children(Namespace parent) {
    if (!parent.isRoot()) {
      requireNamespace(parent);
    }
    int depth = parent.levels().size() + 1;
    return namespaces(contents -> contents.namespacesUnder(parent)).stream()
        .filter(levels -> levels.size() >= depth && parent.contains(levels))
        .map(levels -> new Namespace(levels.subList(0, depth)))
        .distinct()
        .sorted(Comparator.comparing(child -> child.levels().getLast()))
        .toList();
  }

  public LakeTable requireTable(TableName name) {
    return table(name).orElseThrow(() -> missing(Kind.TABLE, name));
  }

  public ViewMetadata requireView(TableName name) {
    return Optional.of(name)
        .filter(_ -> reach.includes(name.asShared(Kind.VIEW)))
        .flatMap(contents()::view)
        .orElseThrow(() -> missing(Kind.VIEW, name));
  }

  private Refusal missing(Kind kind, TableName name) {
    requireNamespace(name.namespace());
    if (kind == Kind.TABLE && list(Kind.VIEW, name.namespace()).contains(name)) {
      return Refusal.of(NOT_FOUND, "'%s' is a view, not a table.", name.dotted())
          .next("Call describe_view for its definition.");
    }
    if (reach instanceof Reach.Shared) {
      return notShared();
    }
    return Refusal.of(
            NOT_FOUND,
            "Namespace '%s' has no %s '%s'.",
            name.namespace().dotted(),
            kind.name().toLowerCase(Locale.ROOT),
            name.name())
        .suggesting(
            Spelling.closest(
                name.name(), list(kind, name.namespace()).stream().map(TableName::name).toList()))
        .next("Call list_tables to see what it holds.");
  }

  boolean hasNamespace(Namespace namespace) {
    return !namespace.isRoot()
        && namespaces(contents -> contents.namespacesLike(namespace)).stream()
            .anyMatch(namespace::contains);
  }

  private Contents contents() {
    return lakehouse.contents(row, caller);
  }
}
