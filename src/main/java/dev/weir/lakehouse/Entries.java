package dev.weir.lakehouse;

import static dev.weir.tool.CommonCode.INVALID_ARGUMENT;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.weir.lakehouse.Catalog.Kind;
import dev.weir.lakehouse.storage.Locations;
import dev.weir.lakehouse.storage.Storage;
import dev.weir.store.StoreCode;
import dev.weir.tool.CommonCode;
import dev.weir.tool.Refusal;
import dev.weir.tool.TimeLimit;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.iceberg.RetryableValidationException;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.exceptions.NotFoundException;
import org.apache.iceberg.io.InputFile;

/// What a catalog does alike for its tables and its views: each is a name that points at a metadata
/// file.
///
/// A change first writes a new file, durably and with no lock held. One transaction then moves the
/// pointers, if they still are where the change found them.
public abstract sealed class Entries permits TableEntries, ViewEntries {
  private static final int MOST_ATTEMPTS = 50;
  private static final long LARGEST_METADATA = 64 << 20;

  /// A name's next metadata file. `from` is empty for a new entry.
  record Move(TableName name, Storage home, Optional<String> from, String to) {
    boolean isChange() {
      return !from.equals(Optional.of(to));
    }
  }

  final IcebergCatalog owner;
  private final Kind kind;

  Entries(IcebergCatalog owner, Kind kind) {
    this.owner = owner;
    this.kind = kind;
  }

  /// Those directly in a namespace, by name.
  public final List<TableName> list(Namespace namespace) {
    owner.namespaces().require(namespace);
    return owner.database().list(kind, namespace);
  }

  /// A hidden entry and an absent one get the same refusal.
  @CanIgnoreReturnValue
  public final String metadataLocation(TableName name) {
    return owner.read(catalog -> find(catalog, name)).orElseThrow(() -> missing(name));
  }

  /// The files stay where they are.
  public final void rename(TableName from, TableName to) {
    owner.change(
        catalog -> {
          if (find(catalog, from).isEmpty()) {
            throw missing(from);
          }
          requireFree(catalog, to);
          catalog.rename(from, to);
        });
  }

  /// Leaves the files, which can be registered again.
  public final void drop(TableName name) {
    owner.change(
        catalog -> {
          if (find(catalog, name).isEmpty()) {
            throw missing(name);
          }
          catalog.remove(name);
        });
  }

  final void requireFree(TableName name) {
    boolean _ =
        owner.read(
            catalog -> {
              requireFree(catalog, name);
              return true;
            });
  }

  /// Stores the moves, all or none. False if another change came first.
  private boolean apply(List<Move> moves) {
    Homes homes = owner.homes();
    return moves.isEmpty()
        || owner.write(
            catalog -> {
              if (moves.stream()
                  .anyMatch(
                      move ->
                          move.from.isPresent() && !move.from.equals(find(catalog, move.name)))) {
                return false;
              }
              for (Move move : moves) {
                if (move.from.isEmpty()) {
                  requireFree(catalog, move.name);
                }
                if (move.isChange()) {
                  point(catalog, homes, move);
                }
              }
              return true;
            });
  }

  /// Points a name at a file that a client wrote. With `mayReplace`, an entry of that name gives
  /// way, and keeps its shares only if the folder is the same.
  final void adopt(Move move, boolean mayReplace) {
    Homes homes = owner.homes();
    owner.change(
        catalog -> {
          Optional<String> replaced = find(catalog, move.name).filter(_ -> mayReplace);
          if (replaced.isEmpty()) {
            requireFree(catalog, move.name);
          } else if (!homes.isAround(move.home, replaced.get())) {
            catalog.remove(move.name);
          }
          point(catalog, homes, move);
        });
  }

  /// Has `attempt` work out a change and write its files, and stores that. If another change came
  /// first, it is worked out again. `attempt` notes each move before it writes that file.
  final <T> T commit(Function<List<Move>, T> attempt) {
    for (int attempts = 0; attempts < MOST_ATTEMPTS; attempts++) {
      List<Move> moves = new ArrayList<>();
      try {
        T result = attempt.apply(moves);
        if (apply(moves)) {
          return result;
        }
      } catch (Refusal refusal) {
        // After any other failure the pointers may have moved, so the files stay.
        if (refusal.code() != StoreCode.OUTCOME_UNKNOWN) {
          discard(moves);
        }
        throw refusal;
      }
      discard(moves);
    }
    throw Refusal.of(CatalogCode.COMMIT_FAILED, "Other commits kept coming first.")
        .next("Try again.");
  }

  /// Where the metadata file that follows `previous` goes. Iceberg numbers them in their names.
  static String nextFile(Storage home, Map<String, String> properties, Optional<String> previous) {
    long number =
        previous
            .map(location -> Pattern.compile("/(\\d{1,15})-[^/]*$").matcher(location))
            .filter(Matcher::find)
            .map(name -> Long.parseLong(name.group(1)) + 1)
            .orElse(0L);
    return String.format(
        Locale.ROOT,
        "%s/%05d-%s.metadata.json",
        properties
            .getOrDefault(TableProperties.WRITE_METADATA_LOCATION, home.location() + "/metadata")
            .replaceFirst("/$", ""),
        number,
        UUID.randomUUID());
  }

  /// Runs Iceberg's own checks of what a client sent. `work` touches no file, so any failure is the
  /// request's.
  static <T> T judged(Supplier<T> work) {
    try {
      return Objects.requireNonNull(work.get());
    } catch (CommitFailedException | RetryableValidationException e) {
      throw Refusal.of(CatalogCode.COMMIT_FAILED, "%s.", e.getMessage())
          .next("Load it again, and retry.");
    } catch (NullPointerException _) {
      throw Refusal.of(
          INVALID_ARGUMENT,
          "The metadata would lack a part that it needs, or refer to one that it lacks.");
    } catch (RuntimeException e) {
      throw Refusal.of(INVALID_ARGUMENT, "%s.", e.getMessage());
    }
  }

  /// Reads files that a client wrote. The reader's own words are not passed on, as they quote the
  /// file.
  static <T> T readGiven(String what, String location, TimeLimit.Work<T> reading) {
    try {
      return reading.run();
    } catch (Refusal refusal) {
      throw refusal;
    } catch (NotFoundException _) {
      throw absent(location);
    } catch (IOException | InterruptedException | RuntimeException _) {
      throw Refusal.of(INVALID_ARGUMENT, "'%s' cannot be read as a %s.", location, what);
    }
  }

  static Refusal absent(String file) {
    return Refusal.of(INVALID_ARGUMENT, "The file '%s' does not exist.", file)
        .next("On local storage, an engine has to run on Weir's own machine.");
  }

  /// Reads a metadata file that is to be registered, and makes it durable.
  final <T> T readMetadata(Storage home, String location, Function<InputFile, T> parser) {
    return readGiven(
        kind.label() + "'s metadata file",
        location,
        () -> {
          home.sync(List.of(location));
          InputFile file = home.io().newInputFile(location);
          if (file.getLength() > LARGEST_METADATA) {
            throw Refusal.of(
                CommonCode.TOO_LARGE,
                "A metadata file may have %d MB at most.",
                LARGEST_METADATA >> 20);
          }
          return parser.apply(file);
        });
  }

  /// The folder for an entry's next metadata file. Whoever may write in a folder can rewrite the
  /// metadata in it, so only a new entry is taken at its word.
  final Storage home(Optional<String> metadataLocation, String location) {
    Storage home =
        metadataLocation.map(owner.homes()::around).orElseGet(() -> owner.homes().at(location));
    requireHome(home, location);
    return home;
  }

  /// Refuses metadata whose location is another folder than the one that holds its file.
  final void requireHome(Storage home, String location) {
    if (!owner.homes().at(location).location().equals(home.location())) {
      throw Refusal.of(
          CommonCode.FORBIDDEN,
          "The metadata file lies outside its %s's location, '%s'.",
          kind.label(),
          location);
    }
  }

  private static void discard(List<Move> moves) {
    moves.stream().filter(Move::isChange).forEach(move -> move.home.io().deleteFile(move.to));
  }

  /// Refuses a folder that is another entry's, or that upkeep is deleting.
  private void point(Catalog catalog, Homes homes, Move move) {
    boolean isOwn =
        find(catalog, move.name).filter(now -> homes.isAround(move.home, now)).isPresent();
    if (!isOwn
        && (homes.isHeld(catalog, move.home)
            || !new Strays(catalog.control(), catalog.database())
                .release(Locations.fileName(move.home.location())))) {
      throw Homes.taken(move.home);
    }
    catalog.point(kind, move.name, move.to);
  }

  private Optional<String> find(Catalog catalog, TableName name) {
    return catalog
        .metadataLocation(kind, name)
        .filter(_ -> owner.database().reach().includes(name.asShared(kind)));
  }

  private static void requireFree(Catalog catalog, TableName name) {
    NamespaceEntries.require(catalog, name.namespace());
    for (Kind holder : Kind.values()) {
      if (catalog.metadataLocation(holder, name).isPresent()) {
        throw Refusal.of(
            CatalogCode.ALREADY_EXISTS,
            "The %s '%s' already exists.",
            holder.label(),
            name.dotted());
      }
    }
  }

  final Refusal missing(TableName name) {
    return Refusal.of(
        kind == Kind.TABLE ? CatalogCode.NO_SUCH_TABLE : CatalogCode.NO_SUCH_VIEW,
        "There is no %s '%s' that you may see.",
        kind.label(),
        name.dotted());
  }
}
