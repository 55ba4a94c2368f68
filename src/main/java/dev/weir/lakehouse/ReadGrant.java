package dev.weir.lakehouse;

import dev.weir.access.Reach;
import dev.weir.access.share.Governance;
import dev.weir.access.share.SharedObject;
import dev.weir.scratch.Grant;
import dev.weir.tool.Caller;
import dev.weir.tool.Json;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import tools.jackson.databind.JsonNode;

/// A caller's right to read these objects, on which scratch tables made from them rest. What was
/// read under a share ends with that share, even if another grants the same later.
///
/// @param sharesByObject empty for a member of the owning team
record ReadGrant(
    Lakehouse lakehouse,
    Caller caller,
    String databaseId,
    Map<SharedObject, Set<Basis>> sharesByObject)
    implements Grant {

  /// A share, on the terms that it had.
  record Basis(String share, Optional<Governance> governance) {
    static Set<Basis> of(Reach.Shared reach, SharedObject object) {
      return reach.naming(object).stream()
          .map(share -> new Basis(share.id(), share.governance()))
          .collect(Collectors.toUnmodifiableSet());
    }
  }

  /// The grant without who holds it.
  record Terms(String database, List<Shared> objects) {}

  record Shared(SharedObject object, Set<Basis> shares) {}

  static ReadGrant read(Lakehouse lakehouse, Caller caller, JsonNode written) {
    Terms terms = Json.MAPPER.treeToValue(written, Terms.class);
    return new ReadGrant(
        lakehouse,
        caller,
        terms.database(),
        terms.objects().stream().collect(Collectors.toMap(Shared::object, Shared::shares)));
  }

  @Override
  public Optional<Written> written() {
    List<Shared> objects =
        sharesByObject.entrySet().stream()
            .map(each -> new Shared(each.getKey(), each.getValue()))
            .toList();
    return Optional.of(
        new Written(Lakehouse.GRANT, Json.MAPPER.valueToTree(new Terms(databaseId, objects))));
  }

  @Override
  public boolean holds() {
    return lakehouse.reach(caller, databaseId).filter(this::isWithin).isPresent();
  }

  private boolean isWithin(Reach now) {
    return switch (now) {
      case Reach.Whole _ -> true;
      case Reach.Shared shared ->
          !sharesByObject.isEmpty()
              && sharesByObject.entrySet().stream()
                  .noneMatch(
                      then ->
                          Collections.disjoint(then.getValue(), Basis.of(shared, then.getKey())));
    };
  }
}
