package dev.weir.datasets;

import dev.weir.access.AccessLevel;
import dev.weir.access.Rights;
import dev.weir.datasets.models.Compiled;
import dev.weir.datasets.models.ModelRuntime;
import dev.weir.datasets.parameters.Input;
import dev.weir.datasets.project.Dataset;
import dev.weir.datasets.project.Environment;
import dev.weir.datasets.project.Level;
import dev.weir.datasets.project.Manifest;
import dev.weir.datasets.project.ProjectInfo;
import dev.weir.datasets.project.User;
import dev.weir.datasets.project.UserFields;
import dev.weir.tool.Call;
import dev.weir.tool.Caller;
import dev.weir.tool.Json;
import java.io.IOException;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import tools.jackson.databind.JsonNode;

/// A workspace's datasets project, as tools and routes use it. Every method that takes a call reads
/// the caller's rights anew, and answers in the shapes that Squirrels' clients know.
///
/// A selection is any JSON. From a query string it is text, or an array of texts for a repeated
/// key.
public final class Datasets {
  private final LiveProject live;
  private final Rights rights;

  /// Reads the project in `root`, and refuses one that is broken. No data is read yet.
  public Datasets(
      Path root,
      Map<String, String> environment,
      ModelRuntime runtime,
      Rights rights,
      InstantSource clock)
      throws IOException {
    this.live =
        new LiveProject(
            root, files -> Project.load(root, files, environment, runtime, clock), clock);
    this.rights = rights;
  }

  /// The name and the major version stay as they were at the start. The rest may change with an
  /// edit.
  public ProjectInfo info() {
    return live.current().project().manifest().info();
  }

  public Environment environment() {
    return live.current().project().environment();
  }

  public UserFields userFields() {
    return live.current().project().manifest().userFields();
  }

  public boolean isElevated(Call call) {
    return visit(call).isElevated();
  }

  public Catalog catalog(Call call) throws IOException, InterruptedException {
    return visit(call).catalog();
  }

  /// Empty unless the caller is elevated.
  public Internals internals(Call call) {
    return visit(call).internals();
  }

  /// Every parameter's kind, whether or not it is enabled.
  public List<Input> inputs(Call call) {
    return visit(call).inputs();
  }

  /// The parameters of a dataset or of the whole project: all of them if nothing is selected, else
  /// the one that changed and its descendants. Among several selections, `parent` names that one.
  public Widgets parameters(
      Call call,
      Optional<String> dataset,
      Map<String, JsonNode> selections,
      Optional<String> parent)
      throws IOException, InterruptedException {
    return visit(call).parameters(dataset, selections, parent);
  }

  /// A page of a dataset, or of what `sql` makes of it as the table `result`.
  public Page result(
      Call call,
      String dataset,
      Map<String, JsonNode> selections,
      Optional<String> sql,
      Paging paging)
      throws IOException, InterruptedException {
    Visit visit = visit(call);
    return visit.result(visit.dataset(dataset), selections, sql).page(paging);
  }

  /// A page of an elevated caller's SQL over the project's models.
  public Page query(Call call, String sql, Map<String, JsonNode> selections, Paging paging)
      throws IOException, InterruptedException {
    return visit(call).query(sql, selections).page(paging);
  }

  /// A model's SQL as it would run, for an elevated caller.
  public Compiled compiled(Call call, String model, Map<String, JsonNode> selections)
      throws IOException, InterruptedException {
    return visit(call).compiled(model, selections);
  }

  /// Builds the project as its files now stand, for an elevated caller.
  public void build(Call call) throws IOException, InterruptedException {
    visit(call, live.newest()).build();
  }

  Visit visit(Call call) {
    return visit(call, live.current());
  }

  /// Whether the caller may still read the dataset, and as the same user: models show different
  /// rows to different levels and fields.
  boolean stillAdmits(Caller caller, User then, String dataset) {
    Manifest manifest = live.current().project().manifest();
    Dataset now = manifest.datasets().get(dataset);
    return now != null && now.scope().admits(then.level()) && user(caller, manifest).equals(then);
  }

  private Visit visit(Call call, LiveProject.State state) {
    return new Visit(call, user(call.caller(), state.project().manifest()), state);
  }

  private User user(Caller caller, Manifest manifest) {
    UserFields fields = manifest.userFields();
    return rights
        .profile(caller)
        .map(
            profile ->
                new User(
                    caller.name(),
                    level(profile.accessLevel()),
                    fields.complete(profile.customFields())))
        .orElseGet(() -> new User("", Level.GUEST, fields.complete(Json.object())));
  }

  private static Level level(AccessLevel stored) {
    return switch (stored) {
      case MEMBER -> Level.MEMBER;
      case ADMIN -> Level.ADMIN;
    };
  }
}
