package dev.weir.cli;

import dev.weir.lakehouse.Database;
import dev.weir.lakehouse.Namespace;
import dev.weir.semantic.ossie.Findings;
import dev.weir.semantic.ossie.Ossie;
import dev.weir.semantic.ossie.OssieReader;
import dev.weir.tool.Caller;
import dev.weir.tool.CommonCode;
import dev.weir.tool.Refusal;
import dev.weir.wiring.Weir;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import picocli.CommandLine.Option;
import tools.jackson.databind.JsonNode;

/// Where a model's tables are. Either flag is needed only where there is a choice.
final class PlaceOptions {
  /// A namespace of a database.
  record Place(Database database, Namespace namespace) {
    String label() {
      return database.name() + "." + namespace.dotted();
    }

    String flags() {
      return "--database " + database.name() + " --namespace " + namespace.dotted();
    }
  }

  @Option(
      names = "--database",
      paramLabel = "NAME",
      description = "The database, if there are several.")
  Optional<String> database = Optional.empty();

  @Option(
      names = "--namespace",
      paramLabel = "NS",
      description = "The namespace, such as sales.europe, if there are several.")
  Optional<String> namespace = Optional.empty();

  boolean isGiven() {
    return database.isPresent() || namespace.isPresent();
  }

  /// Every namespace that the flags allow.
  List<Place> all(Weir weir) {
    List<Database> databases =
        database
            .map(name -> List.of(weir.lakehouse().named(Caller.OWNER, name)))
            .orElseGet(() -> weir.lakehouse().databases(Caller.OWNER));
    Optional<Namespace> wanted = namespace.map(Namespace::parse);
    if (databases.size() == 1) {
      wanted.ifPresent(databases.getFirst()::requireNamespace);
    }
    return databases.stream()
        .flatMap(
            each ->
                each.everyNamespace().stream()
                    .filter(found -> wanted.map(found::equals).orElse(true))
                    .map(found -> new Place(each, found)))
        .toList();
  }

  Place withTables(Weir weir) {
    return only(all(weir), place -> !place.database().tables(place.namespace()).isEmpty());
  }

  /// By default a model belongs beside the table of its first dataset.
  Place of(JsonNode document, Weir weir) {
    Optional<Ossie.Dataset> first =
        OssieReader.read(OssieReader.models(document).getFirst(), new Findings())
            .datasets()
            .stream()
            .filter(dataset -> !dataset.sourceParts().contains(""))
            .findFirst();
    return only(
        all(weir),
        place ->
            first
                .map(dataset -> dataset.table(place.namespace()))
                .filter(
                    table ->
                        (namespace.isPresent() || table.namespace().equals(place.namespace()))
                            && place.database().table(table).isPresent())
                .isPresent());
  }

  private Place only(List<Place> allowed, Predicate<Place> isLikely) {
    List<Place> likely = allowed.stream().filter(isLikely).toList();
    List<Place> places = likely.isEmpty() ? allowed : likely;
    if (places.isEmpty()) {
      throw Refusal.of(
              CommonCode.NOT_FOUND,
              "This workspace has no %s.",
              namespace.map(name -> "namespace '" + name + "'").orElse("tables"))
          .next("'weir load' makes tables, and -w names another workspace.");
    }
    if (places.size() > 1) {
      throw Refusal.of(
          CommonCode.INVALID_ARGUMENT,
          "Say where the tables are, with one of:\n  %s",
          places.stream().map(Place::flags).collect(Collectors.joining("\n  ")));
    }
    return places.getFirst();
  }
}
