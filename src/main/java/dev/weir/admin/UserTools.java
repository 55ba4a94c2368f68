package dev.weir.admin;

import static dev.weir.tool.Toolset.ADMIN;

import dev.weir.access.Teams;
import dev.weir.access.Users;
import dev.weir.store.Store;
import dev.weir.tool.Call;
import dev.weir.tool.CommonCode;
import dev.weir.tool.Doc;
import dev.weir.tool.Effect;
import dev.weir.tool.Range;
import dev.weir.tool.Refusal;
import dev.weir.tool.Tool;
import java.util.List;
import java.util.function.Predicate;

/// The tools that list and remove users and service accounts, and set their roles.
public final class UserTools {
  public static final String USER = "A user's id (portal-…), from list_users.";
  public static final String MEMBERSHIPS =
      "All of the user's teams, each once, with the role in it.";

  record ListRequest() {}

  record AccessRequest(
      @Doc(USER) String user,
      @Doc(MEMBERSHIPS) @Range(min = 1, max = 100) List<Teams.Seat> memberships) {}

  record DeleteRequest(@Doc(USER) String user) {}

  record RevokeRequest(@Doc("An id (svc-…), from list_automation_principals.") String principal) {}

  record People(List<UserView> users) {}

  record Services(List<UserView> automationPrincipals) {}

  record Deleted(boolean deleted, String user) {}

  record Revoked(boolean revoked, String principal) {}

  private final Store store;
  private final Users users;

  public UserTools(Store store) {
    this.store = store;
    this.users = new Users(store);
  }

  public List<Tool> tools() {
    return List.of(
        Tool.named("list_users", ADMIN)
            .describedAs("Lists all users, with their teams, roles and sign-in accounts.")
            .thatOnly(Effect.READS)
            .handling(ListRequest.class, (_, _) -> new People(people())),
        Tool.named("update_user_access", ADMIN)
            .describedAs(
                "Replaces all memberships of a user or service account, from their next call."
                    + " Name the teams that should stay, too.")
            .thatOnly(Effect.UPDATES)
            .handling(AccessRequest.class, (_, request) -> seat(request)),
        Tool.named("delete_user", ADMIN)
            .describedAs(
                "Deletes a user with all keys and memberships. The sign-in account at the issuer"
                    + " stays. A platform administrator cannot be deleted here.")
            .thatOnly(Effect.DELETES)
            .handling(DeleteRequest.class, this::delete),
        Tool.named("list_automation_principals", ADMIN)
            .describedAs("Lists the service accounts, with which programs sign in.")
            .thatOnly(Effect.READS)
            .handling(ListRequest.class, (_, _) -> new Services(views(Users.Account::isService))),
        Tool.named("revoke_automation_principal", ADMIN)
            .describedAs("Deletes a service account. Its keys stop working at once.")
            .thatOnly(Effect.DELETES)
            .handling(RevokeRequest.class, (_, request) -> revoke(request)));
  }

  List<UserView> people() {
    return views(account -> !account.isService());
  }

  private List<UserView> views(Predicate<Users.Account> wanted) {
    return users.list().stream().filter(wanted).map(each -> UserView.of(each, store)).toList();
  }

  private UserView seat(AccessRequest request) {
    Users.Account account = users.withId(request.user).orElseThrow(UserTools::unknownUser);
    new Teams(store).seat(account.user(), request.memberships);
    return UserView.of(account, store);
  }

  private Deleted delete(Call call, DeleteRequest request) {
    Users.Account account =
        users
            .withId(request.user)
            .filter(found -> !found.isService())
            .orElseThrow(UserTools::unknownUser);
    if (account.isPlatformAdmin() || request.user.equals(call.caller().id())) {
      throw Refusal.of(
              CommonCode.FORBIDDEN, "'%s' is a platform administrator.", account.user().name())
          .next("Only the operator can remove one, with 'weir user remove'.");
    }
    users.remove(account.user());
    return new Deleted(true, request.user);
  }

  private Revoked revoke(RevokeRequest request) {
    users.remove(
        users
            .withId(request.principal)
            .filter(Users.Account::isService)
            .orElseThrow(
                () ->
                    Refusal.of(CommonCode.NOT_FOUND, "No service account has that id.")
                        .next("Call list_automation_principals to see them."))
            .user());
    return new Revoked(true, request.principal);
  }

  static Refusal unknownUser() {
    return Refusal.of(CommonCode.NOT_FOUND, "No user has that id.")
        .next("Call list_users, and pass a user's id (portal-…), not the name.");
  }
}
