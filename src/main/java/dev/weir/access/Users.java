package dev.weir.access;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.weir.store.Ids;
import dev.weir.store.Names;
import dev.weir.store.Store;
import dev.weir.store.Transaction;
import dev.weir.tool.Caller;
import dev.weir.tool.CommonCode;
import dev.weir.tool.Json;
import dev.weir.tool.Refusal;
import dev.weir.tool.Spelling;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import tools.jackson.databind.node.ObjectNode;

/// The people and services that may sign in over HTTP. Names are told apart without regard to case.
public final class Users {
  /// As long as an e-mail address may be.
  static final int LONGEST_NAME = 254;

  private static final Pattern LOG_IN_NAME = Pattern.compile("[A-Za-z0-9_][A-Za-z0-9_.@+'-]*");
  private static final String PERSON = "portal";
  private static final String SERVICE = "svc";
  private static final String ADMINISTRATOR = "admin";
  private static final String ACCOUNTS =
      "SELECT id, name, access_level, custom_fields, is_platform_admin, created_at FROM users";
  private static final Transaction.RowReader<Account> ACCOUNT =
      row ->
          new Account(
              new Caller.User(row.getString(1), row.getString(2)),
              Profile.stored(row.getString(3), row.getString(4)),
              row.getBoolean(5),
              row.getLong(6));

  /// A user to be.
  public record NewUser(
      String name, List<Teams.Seat> seats, AccessLevel accessLevel, boolean isPlatformAdmin) {
    /// One who will have `role` in the default team.
    public NewUser(String name, Role role, AccessLevel accessLevel, boolean isPlatformAdmin) {
      this(
          name,
          List.of(new Teams.Seat(Membership.DEFAULT_TEAM, role)),
          accessLevel,
          isPlatformAdmin);
    }
  }

  public record Account(
      Caller.User user, Profile profile, boolean isPlatformAdmin, long createdAt) {
    /// Whether it is a program's, and not a person's.
    public boolean isService() {
      return user.id().startsWith(SERVICE);
    }
  }

  private final Store store;

  public Users(Store store) {
    this.store = store;
  }

  @CanIgnoreReturnValue
  public Caller.User add(NewUser user) {
    Names.check("user", user.name());
    return store.write(database -> add(database, user));
  }

  /// Adds the account of a program, such as a scheduled job.
  @CanIgnoreReturnValue
  public Caller.User addService(NewUser user) {
    Names.check("service account", user.name());
    return store.write(database -> add(database, SERVICE, user));
  }

  /// Adds a user of the datasets, who is in no team and so cannot read the tables behind them.
  public Caller.User enrol(String name, Profile profile, String password) {
    if (name.length() > LONGEST_NAME || !LOG_IN_NAME.matcher(name).matches()) {
      throw Refusal.of(CommonCode.INVALID_ARGUMENT, "That cannot be a user's name.")
          .next(
              "Use letters, digits and '_', or an e-mail address, of at most %d characters.",
              LONGEST_NAME);
    }
    PasswordHash hash = PasswordHash.of(password);
    return store.write(
        database -> {
          Caller.User user = insert(database, PERSON, name, profile);
          database.update(
              "UPDATE users SET password_hash = ? WHERE id = ?", hash.stored(), user.id());
          return user;
        });
  }

  /// The user `admin`, who is added if need be, and made an administrator of Weir and its datasets.
  public Caller.User administrator() {
    return store.write(
        database -> {
          Caller.User admin =
              find(database, ADMINISTRATOR)
                  .map(Account::user)
                  .orElseGet(
                      () ->
                          add(
                              database,
                              new NewUser(ADMINISTRATOR, Role.ADMIN, AccessLevel.ADMIN, true)));
          database.update(
              "UPDATE users SET access_level = 'admin', is_platform_admin = true WHERE id = ?",
              admin.id());
          return admin;
        });
  }

  /// By name.
  public List<Account> list() {
    return store.read(database -> database.list(ACCOUNT, ACCOUNTS + " ORDER BY lower(name)"));
  }

  public Optional<Account> find(String name) {
    return store.read(database -> find(database, name));
  }

  public Optional<Account> withId(String id) {
    return store.read(database -> database.first(ACCOUNT, ACCOUNTS + " WHERE id = ?", id));
  }

  /// Refuses a name that no user has, in words for the operator.
  public Caller.User named(String name) {
    return find(name)
        .map(Account::user)
        .orElseThrow(
            () ->
                Refusal.of(CommonCode.NOT_FOUND, "There is no user '%s'.", name)
                    .suggesting(
                        Spelling.closest(
                            name, list().stream().map(each -> each.user().name()).toList()))
                    .next("See 'weir user list', or make one with 'weir user add'."));
  }

  /// Replaces what a datasets project knows of the user.
  public void describe(Caller.User user, Profile profile) {
    store.write(database -> describe(database, user, profile));
  }

  /// Changes what is given, and keeps the rest.
  public void amend(Caller.User user, Optional<AccessLevel> level, ObjectNode customFields) {
    store.write(
        database ->
            find(database, user.name())
                .map(Account::profile)
                .map(
                    old ->
                        describe(
                            database,
                            user,
                            new Profile(
                                level.orElse(old.accessLevel()),
                                old.customFields().setAll(customFields)))));
  }

  /// The user's keys, sessions and memberships go too.
  public void remove(Caller.User user) {
    store.write(database -> database.update("DELETE FROM users WHERE id = ?", user.id()));
  }

  private static int describe(Transaction database, Caller.User user, Profile profile) {
    return database.update(
        "UPDATE users SET access_level = ?, custom_fields = ? WHERE id = ?",
        profile.accessLevel().label(),
        profile.customFields().toString(),
        user.id());
  }

  private static Optional<Account> find(Transaction database, String name) {
    return database.first(ACCOUNT, ACCOUNTS + " WHERE lower(name) = lower(?)", name);
  }

  /// Adds a person as part of a larger change. The name has been checked.
  public static Caller.User add(Transaction database, NewUser given) {
    return add(database, PERSON, given);
  }

  private static Caller.User add(Transaction database, String kind, NewUser given) {
    Caller.User user =
        insert(database, kind, given.name(), new Profile(given.accessLevel(), Json.object()));
    database.update(
        "UPDATE users SET is_platform_admin = ? WHERE id = ?", given.isPlatformAdmin(), user.id());
    Teams.seat(database, user, given.seats());
    return user;
  }

  private static Caller.User insert(
      Transaction database, String kind, String name, Profile profile) {
    String id = Ids.next(kind);
    int added =
        database.update(
            "INSERT INTO users (id, name, access_level, custom_fields, is_platform_admin,"
                + " created_at) VALUES (?, ?, ?, ?, false, ?) ON CONFLICT DO NOTHING",
            id,
            name,
            profile.accessLevel().label(),
            profile.customFields().toString(),
            System.currentTimeMillis());
    if (added == 0) {
      throw Refusal.of(AccountCode.USERNAME_ALREADY_EXISTS, "There is a user '%s' already.", name)
          .next("Choose another name.");
    }
    return new Caller.User(id, name);
  }
}
