package dev.weir.access.oidc;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.weir.config.Settings;
import dev.weir.store.Store;
import dev.weir.store.Transaction;
import dev.weir.tool.Caller;
import dev.weir.tool.CommonCode;
import dev.weir.tool.Json;
import dev.weir.tool.Refusal;
import java.util.Map;
import java.util.Optional;

/// Which of an issuer's accounts is which user. Only the issuer and the subject count: people can
/// choose their own names and e-mail addresses.
public final class Identities {
  /// @param groupsAsOf when the newest token whose groups were applied was issued
  record Link(Caller.User user, long groupsAsOf) {}

  private final Store store;
  private final String issuer;

  public Identities(Store store, Settings settings) {
    this.store = store;
    issuer = OidcSettings.requireIssuer(settings);
  }

  /// Refuses an account or a user that is linked to another. A link to a former issuer is replaced.
  public void link(Caller.User user, String subject) {
    if (subject.isBlank() || subject.length() > TokenCheck.LONGEST_SUBJECT) {
      throw Refusal.of(
          CommonCode.INVALID_ARGUMENT,
          "A subject has 1 to %d characters.",
          TokenCheck.LONGEST_SUBJECT);
    }
    store.write(
        control -> {
          if (!subject(control, user).equals(Optional.of(subject))) {
            link(control, user, subject);
          }
          return user;
        });
  }

  /// The roles that the account's groups gave go too.
  public void unlink(Caller.User user) {
    if (store.write(control -> unlink(control, user)) == 0) {
      throw Refusal.of(CommonCode.NOT_FOUND, "'%s' is linked to no account.", user.name());
    }
  }

  void link(Transaction control, Caller.User user, String subject) {
    requireFree(control, subject);
    if (subject(control, user).isPresent()) {
      throw Refusal.of(CommonCode.CONFLICT, "'%s' is linked to another account.", user.name())
          .next("End that link first, with 'weir user unlink'.");
    }
    unlink(control, user);
    control.update(
        "INSERT INTO identities (user_id, issuer, subject, is_managed) VALUES (?, ?, ?, false)",
        user.id(),
        issuer,
        subject);
  }

  /// Notes that an account is about to be made for the user.
  void expect(Transaction control, Caller.User user, Person person) {
    control.update(
        "INSERT INTO identities (user_id, issuer, is_managed, person) VALUES (?, ?, true, ?)",
        user.id(),
        issuer,
        Json.MAPPER.writeValueAsString(person));
  }

  /// Who the user's account is for, if it has yet to be made.
  Optional<Person> expected(Transaction control, Caller.User user) {
    return control.first(
        row -> Json.MAPPER.readValue(row.getString(1), Person.class),
        "SELECT person FROM identities WHERE user_id = ? AND issuer = ? AND subject IS NULL",
        user.id(),
        issuer);
  }

  /// Links the account that was expected.
  void fulfil(Caller.User user, String subject) {
    store.write(
        control -> {
          requireFree(control, subject);
          return control.update(
              "UPDATE identities SET subject = ?, person = NULL WHERE user_id = ? AND subject IS"
                  + " NULL",
              subject,
              user.id());
        });
  }

  Optional<Link> find(Transaction control, String subject) {
    return control.first(
        row -> new Link(new Caller.User(row.getString(1), row.getString(2)), row.getLong(3)),
        "SELECT id, name, groups_as_of FROM identities JOIN users ON id = user_id WHERE issuer = ?"
            + " AND subject = ?",
        issuer,
        subject);
  }

  Optional<String> subject(Transaction control, Caller.User user) {
    return control.first(
        row -> row.getString(1),
        "SELECT subject FROM identities WHERE user_id = ? AND issuer = ? AND subject IS NOT NULL",
        user.id(),
        issuer);
  }

  void requireFree(Transaction control, String subject) {
    find(control, subject)
        .ifPresent(
            link -> {
              throw Refusal.of(
                  CommonCode.CONFLICT,
                  "That account is linked to the user '%s' already.",
                  link.user().name());
            });
  }

  @CanIgnoreReturnValue
  private static int unlink(Transaction control, Caller.User user) {
    GroupSeats.of(control, user).under(Map.of()).save(control, user);
    return control.update("DELETE FROM identities WHERE user_id = ?", user.id());
  }
}
