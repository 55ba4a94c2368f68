package dev.weir.access.oidc;

import com.google.common.base.Ascii;
import dev.weir.access.AccessLevel;
import dev.weir.access.Users;
import dev.weir.store.Transaction;
import dev.weir.tool.Caller;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import java.util.regex.Pattern;

/// Adds the user of an account that signs in for the first time.
final class Newcomers {
  private static final Pattern FIT = Pattern.compile("[a-z0-9][a-z0-9_.@+'-]{0,253}");

  /// The user `admin` is promoted when a datasets project sets its password, and the other two
  /// would mislead in the audit trail.
  private static final Set<String> RESERVED = Set.of("admin", "owner", "guest");

  private static final int LONGEST_STEM = 32;

  private Newcomers() {}

  /// The user has the account's own name if that is fit and free. Any other name gets a random
  /// ending, so that none can be made to look like somebody else's.
  static Caller.User add(Transaction control, Bearer bearer) {
    String wanted = Ascii.toLowerCase(bearer.name().orElse(""));
    boolean isFree =
        FIT.matcher(wanted).matches()
            && !RESERVED.contains(wanted)
            && control
                .first(
                    row -> row.getString(1),
                    "SELECT id FROM users WHERE lower(name) = lower(?)",
                    wanted)
                .isEmpty();
    String name =
        isFree ? wanted : "%s-%08x".formatted(stem(wanted), ThreadLocalRandom.current().nextInt());
    return Users.add(control, new Users.NewUser(name, List.of(), AccessLevel.MEMBER, false));
  }

  private static String stem(String name) {
    String plain = name.replaceAll("[^a-z0-9]+", "-").replaceAll("^[^a-z]+|-$", "");
    return plain.isEmpty() ? "user" : Ascii.truncate(plain, LONGEST_STEM, "");
  }
}
