package dev.weir.admin;

import static dev.weir.tool.Toolset.ADMIN;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.weir.access.Teams;
import dev.weir.access.Users;
import dev.weir.access.oidc.Enrolment;
import dev.weir.access.oidc.Person;
import dev.weir.store.Store;
import dev.weir.tool.CommonCode;
import dev.weir.tool.Doc;
import dev.weir.tool.Effect;
import dev.weir.tool.Range;
import dev.weir.tool.Refusal;
import dev.weir.tool.Tool;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// The tools that find and make accounts at the issuer, and link users to them.
public final class AccountTools {
  static final String NAME =
      "The user's name in Weir: 3 to 48 lower-case letters, digits, '_' or '-'.";
  private static final int LONGEST_TEXT = 254;

  record FindRequest(@Doc("A username, or a part of one.") String username) {}

  record CreateRequest(
      @Doc(NAME) String name,
      @Doc(UserTools.MEMBERSHIPS) @Range(min = 1, max = 100) List<Teams.Seat> memberships,
      @Doc("The person's e-mail address.") String email,
      @Doc("The person's first name.") String firstName,
      @Doc("The person's last name.") String lastName) {}

  record LinkRequest(
      @Doc("The account's whole username, from find_accounts.") String username,
      @Doc(NAME) String name,
      @Doc(UserTools.MEMBERSHIPS) @Range(min = 1, max = 100) List<Teams.Seat> memberships) {}

  record RetryRequest(@Doc(UserTools.USER) String user) {}

  record Matches(List<Enrolment.Found> accounts) {}

  record Linked(UserView user, Identity identity) {}

  record Identity(
      String status,
      String username,
      @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable String temporaryPassword) {}

  private final Store store;
  private final Enrolment enrolment;

  public AccountTools(Store store, Enrolment enrolment) {
    this.store = store;
    this.enrolment = enrolment;
  }

  public List<Tool> tools() {
    return List.of(
        Tool.named("find_accounts", ADMIN)
            .describedAs(
                "Finds up to 50 sign-in accounts by username, and says whether each is linked to a"
                    + " user.")
            .thatOnly(Effect.READS)
            .handling(
                FindRequest.class,
                (_, request) -> new Matches(enrolment.find(text("username", request.username)))),
        Tool.named("create_user", ADMIN)
            .describedAs(
                "Creates a user and a sign-in account of the same name. Its temporary password is"
                    + " shown only here: pass it to that person alone. For someone who has an"
                    + " account, call link_user.")
            .thatOnly(Effect.CREATES)
            .handling(
                CreateRequest.class,
                (_, request) ->
                    view(
                        enrolment.create(
                            request.name,
                            request.memberships,
                            new Person(
                                text("email", request.email),
                                text("first_name", request.firstName),
                                text("last_name", request.lastName))))),
        Tool.named("link_user", ADMIN)
            .describedAs(
                "Creates a user for a sign-in account that exists. The account and its password"
                    + " stay as they are.")
            .thatOnly(Effect.CREATES)
            .handling(
                LinkRequest.class,
                (_, request) ->
                    view(
                        enrolment.link(
                            text("username", request.username),
                            request.name,
                            request.memberships))),
        Tool.named("retry_user_setup", ADMIN)
            .describedAs(
                "Finishes a create_user that was cut short, whose user's identity is pending, and"
                    + " shows the temporary password. It changes nothing for a linked user.")
            .thatOnly(Effect.UPDATES)
            .handling(
                RetryRequest.class,
                (_, request) -> view(enrolment.resume(account(request.user).user()))));
  }

  private Linked view(Enrolment.Enrolled enrolled) {
    UserView user = UserView.of(account(enrolled.user().id()), store);
    return new Linked(
        user,
        new Identity(
            user.identity().status(),
            enrolled.username(),
            enrolled.temporaryPassword().orElse(null)));
  }

  private Users.Account account(String id) {
    return new Users(store).withId(id).orElseThrow(UserTools::unknownUser);
  }

  private static String text(String argument, String given) {
    if (given.isBlank() || given.length() > LONGEST_TEXT) {
      throw Refusal.of(
          CommonCode.INVALID_ARGUMENT,
          "'%s' must have 1 to %d characters.",
          argument,
          LONGEST_TEXT);
    }
    return given.strip();
  }
}
