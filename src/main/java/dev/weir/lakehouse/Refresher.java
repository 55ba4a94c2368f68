package dev.weir.lakehouse;

import static dev.weir.tool.CommonCode.NOT_FOUND;

import dev.weir.access.Role;
import dev.weir.lakehouse.load.Input;
import dev.weir.lakehouse.load.Recipe;
import dev.weir.tool.Call;
import dev.weir.tool.Caller;
import dev.weir.tool.CommonCode;
import dev.weir.tool.Refusal;
import java.io.IOException;
import java.util.List;
import java.util.Optional;

/// Loads tables again from the sources that they remember.
public final class Refresher {
  /// A table that remembers its source.
  public static final class Tracked {
    private final String databaseName;
    private final Provenance provenance;
    private final Recipe recipe;

    private Tracked(String databaseName, Provenance provenance) {
      this.databaseName = databaseName;
      this.provenance = provenance;
      recipe = Recipe.parse(provenance.recipe());
    }

    public String databaseName() {
      return databaseName;
    }

    public TableName table() {
      return provenance.table();
    }

    public Input input() {
      return recipe.input();
    }

    public State state() {
      Optional<String> now = input().stamp();
      if (now.isEmpty()) {
        return State.UNKNOWN;
      }
      if (now.get().equals(Input.MISSING)) {
        return State.MISSING;
      }
      return now.equals(provenance.stamp()) ? State.UNCHANGED : State.CHANGED;
    }

    /// Whether the table holds just what this request would load.
    public boolean isResultOf(Loader.Request request) {
      return table().equals(request.table())
          && new Recipe(request.input(), request.reading()).toJson().equals(provenance.recipe())
          && state() == State.UNCHANGED;
    }
  }

  /// Of a source, as far as it shows without being read.
  public enum State {
    UNCHANGED,
    CHANGED,
    MISSING,
    /// A server's table.
    UNKNOWN
  }

  private final Lakehouse lakehouse;

  public Refresher(Lakehouse lakehouse) {
    this.lakehouse = lakehouse;
  }

  /// In every database of the caller's, or in the one with this name or id.
  public List<Tracked> tables(Caller caller, Optional<String> database) {
    return lakehouse.databases(caller).stream()
        .filter(
            each ->
                database
                    .map(name -> name.equals(each.name()) || name.equals(each.id()))
                    .orElse(true))
        .flatMap(
            each ->
                lakehouse
                    .store()
                    .read(control -> Provenance.ofDatabase(control, each.id()))
                    .stream()
                    .map(provenance -> new Tracked(each.name(), provenance)))
        .toList();
  }

  /// Empty if the source has the same rows as before, and then no snapshot is made.
  public Optional<Loader.Loaded> refresh(Call call, Loader loader, Tracked table)
      throws IOException, InterruptedException {
    return switch (table.state()) {
      case UNCHANGED -> Optional.empty();
      case MISSING ->
          throw Refusal.of(NOT_FOUND, "Its source is no longer at %s.", table.input().label())
              .next(
                  "Load it from its new place with --replace, or run 'weir refresh --forget %s'.",
                  table.table().dotted());
      case CHANGED, UNKNOWN -> {
        if (table.recipe.reading().lastLine().isPresent()) {
          throw Refusal.of(
                  CommonCode.CONFLICT,
                  "It was loaded up to --last-line %d, where the changed file may not end.",
                  table.recipe.reading().lastLine().get())
              .next("Load it again with --replace. '--totals skip' holds as a file grows.");
        }
        yield loader.reload(call, table.recipe, table.provenance);
      }
    };
  }

  /// The table stays as it is, and is no longer compared with its source.
  public void forget(Caller caller, Tracked table) {
    lakehouse.open(caller, table.provenance.database(), Role.WRITER);
    boolean _ = lakehouse.store().write(table.provenance::forget);
  }
}
