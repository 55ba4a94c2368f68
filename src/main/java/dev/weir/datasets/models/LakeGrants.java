package dev.weir.datasets.models;

import static java.util.Objects.requireNonNull;

import dev.weir.engine.Session;
import dev.weir.engine.Workload;
import dev.weir.tool.Call;
import dev.weir.tool.CommonCode;
import dev.weir.tool.Refusal;
import java.io.IOException;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/// A dataset reads the lakehouse on its author's authority, and shows only what its author chose. A
/// caller who queries the models themselves needs a grant of their own on every database that the
/// rows come from, also by way of a build.
final class LakeGrants {
  private final ModelRuntime runtime;
  private final Call call;
  private final ModelSet set;
  private final Map<String, Rendered> builds;
  private final Set<String> reached = new HashSet<>();
  private boolean reachesBuild;

  LakeGrants(ModelRuntime runtime, Call call, ModelSet set, Map<String, Rendered> builds) {
    this.runtime = runtime;
    this.call = call;
    this.set = set;
    this.builds = builds;
  }

  void require(Collection<Rendered> queries) throws IOException, InterruptedException {
    queries.forEach(this::reachFrom);
    if (reachesBuild && runtime.live().stamp().isPresent()) {
      requireAsBuilt();
    }
  }

  /// An author may name a built model without `ref`, so any mention of one counts.
  private void reachFrom(Rendered query) {
    query.uses().forEach(this::reach);
    if (query.connection().isEmpty()) {
      set.byName().values().stream()
          .filter(model -> query.query().mentions(model.name()))
          .forEach(this::reach);
    }
  }

  private void reach(Model model) {
    if (!reached.add(model.name())) {
      return;
    }
    if (model instanceof Model.Source source) {
      reachesBuild |= source.isLoaded();
      if (source.origin() instanceof Model.Origin.Lake(String database)) {
        require(model.name(), runtime.lake().databaseId(database));
      }
    } else if (model instanceof Model.Build) {
      reachesBuild = true;
      reachFrom(requireNonNull(builds.get(model.name())));
    }
  }

  /// The files may have been edited since the build.
  private void requireAsBuilt() throws IOException, InterruptedException {
    Map<String, LiveBuild.Entry> contents;
    try (Session session =
        runtime.engine().open(call, runtime.live().sandbox(List.of(), List.of()), Workload.QUERY)) {
      runtime.live().attachTo(session);
      contents = LiveBuild.contents(session, Relations.BUILT);
    }
    contents.forEach(
        (model, entry) -> {
          if (reached.stream().anyMatch(model::equalsIgnoreCase)) {
            entry.lakeDatabases().forEach(database -> require(model, database));
          }
        });
  }

  private void require(String model, String databaseId) {
    if (!runtime.lake().mayRead(call.caller(), databaseId)) {
      throw Refusal.of(
              CommonCode.FORBIDDEN,
              "The model '%s' holds rows of a lakehouse database that you may not read.",
              model)
          .next("Use a dataset, or ask an administrator for that database.");
    }
  }
}
