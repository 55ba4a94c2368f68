package dev.weir.http;

import static dev.weir.http.Route.Audience.PLATFORM_ADMINS;
import static dev.weir.http.Route.Extras.USER_FIELDS;

import dev.weir.access.AccessLevel;
import dev.weir.access.Profile;
import dev.weir.access.Users;
import dev.weir.http.Route.NoFields;
import dev.weir.tool.Caller;
import dev.weir.tool.CommonCode;
import dev.weir.tool.Default;
import dev.weir.tool.Doc;
import dev.weir.tool.Json;
import dev.weir.tool.Refusal;
import java.util.List;
import java.util.Optional;
import tools.jackson.databind.node.ObjectNode;

/// The routes with which platform administrators manage users.
final class UserRoutes {
  static final String USERS = AccountRoutes.AUTH + "/user-management/users";

  static final String LEVEL = "Which datasets the user may read.";

  record AddRequest(
      @Doc("A name, or an e-mail address.") String username,
      @Doc("The user's first password.") String password,
      @Doc(LEVEL) @Default("member") AccessLevel accessLevel) {}

  record ChangeRequest(
      @Doc("If given, the same as in the path.") Optional<String> username,
      @Doc("A new password, which ends the user's log-ins.") Optional<String> password,
      @Doc(LEVEL) Optional<AccessLevel> accessLevel) {}

  private final ServedProject project;
  private final Users users;

  UserRoutes(ServedProject project) {
    this.project = project;
    users = project.accounts().users();
  }

  List<Route> routes() {
    String one = USERS + "/{username}";
    return List.of(
        Route.at("GET", USERS, PLATFORM_ADMINS)
            .describedAs("List the users")
            .handling(
                NoFields.class,
                (_, _) -> new Reply.Body(users.list().stream().map(this::about).toList())),
        Route.at("POST", USERS, PLATFORM_ADMINS)
            .describedAs("Add a user")
            .alsoTaking(USER_FIELDS)
            .handling(AddRequest.class, this::add),
        Route.at("GET", one, PLATFORM_ADMINS)
            .describedAs("Describe a user")
            .handling(NoFields.class, (rest, _) -> new Reply.Body(about(subject(rest)))),
        Route.at("PUT", one, PLATFORM_ADMINS)
            .describedAs("Change the given fields of a user")
            .alsoTaking(USER_FIELDS)
            .handling(ChangeRequest.class, this::change),
        Route.at("DELETE", one, PLATFORM_ADMINS)
            .describedAs("Remove a user")
            .handling(NoFields.class, (rest, _) -> remove(rest)));
  }

  private Reply add(RestCall rest, AddRequest request) {
    Profile profile = new Profile(request.accessLevel(), customFields(rest));
    return new Reply.Body(
        project.describe(users.enrol(request.username(), profile, request.password()), profile));
  }

  private Reply change(RestCall rest, ChangeRequest request) {
    Caller.User user = subject(rest).user();
    if (request.username().filter(name -> !name.equalsIgnoreCase(user.name())).isPresent()) {
      throw Refusal.of(
          CommonCode.INVALID_ARGUMENT, "A user cannot be renamed. Leave 'username' out.");
    }
    ObjectNode fields = customFields(rest);
    request.password().ifPresent(password -> project.accounts().passwords().set(user, password));
    users.amend(user, request.accessLevel(), fields);
    return new Reply.Body(about(subject(rest)));
  }

  private Reply remove(RestCall rest) {
    Caller.User user = subject(rest).user();
    if (user.id().equals(rest.user().id())) {
      throw Refusal.of(
          CommonCode.FORBIDDEN, "You cannot remove yourself. Ask another platform administrator.");
    }
    users.remove(user);
    return Reply.NO_CONTENT;
  }

  /// Squirrels' clients send them beside the other fields, or inside `custom_fields`.
  private ObjectNode customFields(RestCall rest) {
    ObjectNode given = Json.object().setAll(rest.extras());
    if (given.path("custom_fields") instanceof ObjectNode nested) {
      given.without("custom_fields").setAll(nested);
    }
    return project.datasets().userFields().checked(given);
  }

  private Users.Account subject(RestCall rest) {
    return users
        .find(rest.subject())
        .orElseThrow(
            () -> Refusal.of(CommonCode.NOT_FOUND, "There is no user '%s'.", rest.subject()));
  }

  private ObjectNode about(Users.Account account) {
    return project.describe(account.user(), account.profile());
  }
}
