package dev.weir.lakehouse;

import dev.weir.lakehouse.storage.Storage;
import java.util.List;
import java.util.Optional;
import org.apache.iceberg.rest.requests.CreateViewRequest;
import org.apache.iceberg.view.ViewMetadata;
import org.apache.iceberg.view.ViewMetadataParser;

/// A catalog's views. Weir keeps their definitions for other engines, and never runs them.
public final class ViewEntries extends Entries {
  ViewEntries(IcebergCatalog owner) {
    super(owner, Catalog.Kind.VIEW);
  }

  public ViewMetadata load(TableName name) {
    return ViewMetadataParser.read(owner.database().storage().io(), metadataLocation(name));
  }

  public ViewMetadata create(TableName name, CreateViewRequest request) {
    requireFree(name);
    String location = owner.homes().allot(Optional.ofNullable(request.location()));
    ViewMetadata view =
        judged(
            () ->
                ViewMetadata.builder()
                    .setLocation(location)
                    .setProperties(request.properties())
                    .setCurrentVersion(request.viewVersion(), request.schema())
                    .build());
    return commit(moves -> write(name, Optional.empty(), view, moves));
  }

  public ViewMetadata register(TableName name, String metadataLocation) {
    Storage home = owner.homes().aroundGiven(metadataLocation);
    ViewMetadata view = readMetadata(home, metadataLocation, ViewMetadataParser::read);
    requireHome(home, view.location());
    Homes.requireInside(home, view.properties());
    adopt(new Move(name, home, Optional.empty(), metadataLocation), /* mayReplace= */ false);
    return view;
  }

  public ViewMetadata commit(Change change) {
    return commit(
        moves -> {
          ViewMetadata before = load(change.name());
          ViewMetadata after =
              judged(
                  () -> {
                    change.requirements().forEach(requirement -> requirement.validate(before));
                    ViewMetadata.Builder view = ViewMetadata.buildFrom(before);
                    change.updates().forEach(update -> update.applyTo(view));
                    return view.build();
                  });

          return after.changes().isEmpty()
              ? before
              : write(change.name(), Optional.of(before), after, moves);
        });
  }

  /// A view can move to an unused folder, as it has no file but its metadata. Trino moves one
  /// whenever it replaces it.
  private ViewMetadata write(
      TableName name, Optional<ViewMetadata> before, ViewMetadata view, List<Move> moves) {
    Optional<String> from = before.map(ViewMetadata::metadataFileLocation);
    boolean isMoved = before.filter(old -> !old.location().equals(view.location())).isPresent();
    Storage home = isMoved ? owner.homes().unused(view.location()) : home(from, view.location());
    Homes.requireInside(home, view.properties());
    String file = nextFile(home, view.properties(), from);
    ViewMetadata stored =
        judged(() -> ViewMetadataParser.fromJson(file, ViewMetadataParser.toJson(view)));
    moves.add(new Move(name, home, from, file));
    ViewMetadataParser.write(stored, home.io().newOutputFile(file));
    return stored;
  }
}
