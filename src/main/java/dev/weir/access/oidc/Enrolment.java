package dev.weir.access.oidc;

import dev.weir.access.AccessLevel;
import dev.weir.access.Secrets;
import dev.weir.access.Teams;
import dev.weir.access.Users;
import dev.weir.config.Settings;
import dev.weir.store.Names;
import dev.weir.store.Store;
import dev.weir.store.Transaction;
import dev.weir.tool.Caller;
import dev.weir.tool.CommonCode;
import dev.weir.tool.Refusal;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;

/// Adds users together with their accounts at the issuer.
///
/// No transaction spans both. So the user is stored first, as pending, and the account is marked as
/// made for that user. Whatever step is cut short, [#resume] can tell that account from a
/// stranger's of the same name, and finish.
public final class Enrolment {
  public record Found(String id, String username, String email, boolean enabled, boolean linked) {}

  /// A user who is linked now.
  ///
  /// @param username the account's, which a realm may take from the e-mail address
  /// @param temporaryPassword of an account that this very call set up
  public record Enrolled(Caller.User user, String username, Optional<String> temporaryPassword) {}

  private static final int PASSWORD_BYTES = 16;

  /// So that a realm's rules on capitals, digits and signs are met too.
  private static final String PASSWORD_ENDING = "-Wr7";

  private final Store store;
  private final Identities identities;
  private final KeycloakAccounts accounts;

  /// Of two set-ups at once, one would hand out a password that the other has replaced.
  private final Lock settingUp = new ReentrantLock();

  public Enrolment(Store store, Settings settings) {
    this.store = store;
    identities = new Identities(store, settings);
    accounts = new KeycloakAccounts(settings);
  }

  public List<Found> find(String text) throws InterruptedException {
    List<KeycloakAccounts.Account> found = accounts.search(text);
    return store.read(
        control ->
            found.stream()
                .map(
                    account ->
                        new Found(
                            account.id(),
                            account.username(),
                            account.email(),
                            account.isEnabled(),
                            identities.find(control, account.id()).isPresent()))
                .toList());
  }

  /// Adds a user for an account that there is, and leaves the account as it is.
  public Enrolled link(String username, String name, List<Teams.Seat> seats)
      throws InterruptedException {
    Names.check("user", name);
    KeycloakAccounts.Account account =
        accounts
            .named(username)
            .orElseThrow(
                () ->
                    Refusal.of(CommonCode.NOT_FOUND, "No account has that username.")
                        .next("Call find_accounts, or make one with create_user."));
    return store.write(
        control -> {
          identities.requireFree(control, account.id());
          Caller.User user = add(control, name, seats);
          identities.link(control, user, account.id());
          return new Enrolled(user, account.username(), Optional.empty());
        });
  }

  /// Adds a user, and an account of the same name.
  public Enrolled create(String name, List<Teams.Seat> seats, Person person)
      throws InterruptedException {
    Names.check("user", name);
    // Asked first, so that an issuer which is down leaves nothing half done.
    boolean isTaken = accounts.named(name).isPresent();
    Caller.User user =
        store.write(
            control -> {
              Caller.User added = add(control, name, seats);
              if (isTaken) {
                throw taken(name)
                    .next("Call link_user if it is this person's, or choose another name.");
              }
              identities.expect(control, added, person);
              return added;
            });
    try {
      return resume(user);
    } catch (Refusal refusal) {
      if (refusal.code() == CommonCode.CONFLICT || refusal.code() == CommonCode.INVALID_ARGUMENT) {
        new Users(store).remove(user);
        throw refusal;
      }
      throw refusal.next("The user %s is pending: call retry_user_setup to finish it.", user.id());
    }
  }

  /// Finishes what [#create] began. A user who is linked already stays as is.
  public Enrolled resume(Caller.User user) throws InterruptedException {
    settingUp.lockInterruptibly();
    try {
      Optional<Person> person = store.read(control -> identities.expected(control, user));
      if (person.isPresent()) {
        return setUp(user, person.get());
      }
    } finally {
      settingUp.unlock();
    }
    String subject =
        store
            .read(control -> identities.subject(control, user))
            .orElseThrow(
                () ->
                    Refusal.of(
                            CommonCode.CONFLICT,
                            "No account was being set up for '%s'.",
                            user.name())
                        .next("Weir's operator can link one, with 'weir user link'."));
    return new Enrolled(user, accounts.withId(subject).username(), Optional.empty());
  }

  private Enrolled setUp(Caller.User user, Person person) throws InterruptedException {
    Optional<KeycloakAccounts.Account> earlier = accounts.named(user.name());
    if (earlier.filter(account -> !account.madeFor().equals(Optional.of(user.id()))).isPresent()) {
      throw taken(user.name()).next("If it is this person's, call delete_user and then link_user.");
    }
    String subject = earlier.isPresent() ? earlier.get().id() : accounts.add(user, person);
    String username = accounts.withId(subject).username();
    String password = Secrets.random(PASSWORD_BYTES) + PASSWORD_ENDING;
    accounts.setTemporaryPassword(subject, password);
    identities.fulfil(user, subject);
    return new Enrolled(user, username, Optional.of(password));
  }

  private static Caller.User add(Transaction control, String name, List<Teams.Seat> seats) {
    return Users.add(control, new Users.NewUser(name, seats, AccessLevel.MEMBER, false));
  }

  private static Refusal taken(String name) {
    return Refusal.of(
        CommonCode.CONFLICT,
        "There is an account '%s' already, which Weir did not make for this user.",
        name);
  }
}
