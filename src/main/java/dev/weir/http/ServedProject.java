package dev.weir.http;

import dev.weir.access.Accounts;
import dev.weir.access.Profile;
import dev.weir.access.audit.Audit;
import dev.weir.datasets.Datasets;
import dev.weir.tool.Caller;
import dev.weir.tool.Json;
import java.time.Duration;
import tools.jackson.databind.node.ObjectNode;

/// A datasets project, with what its REST API needs besides.
public record ServedProject(Datasets datasets, Accounts accounts, Audit audit, Duration timeLimit) {
  static final String API = "/api/squirrels/v0";

  /// Under which the MCP endpoint and the documentation lie. With [#API] before it, the REST
  /// routes.
  String path() {
    return pathOf(datasets);
  }

  public static String pathOf(Datasets datasets) {
    return "/project/" + datasets.info().slug() + "/v" + datasets.info().majorVersion();
  }

  /// A user in Squirrels' shape: the custom fields stand beside the others.
  ObjectNode describe(Caller.User user, Profile profile) {
    return Json.object()
        .put("username", user.name())
        .put("access_level", profile.accessLevel().label())
        .setAll(datasets.userFields().complete(profile.customFields()));
  }

  boolean admitsGuests() {
    return !datasets.info().requiresSignIn();
  }
}
