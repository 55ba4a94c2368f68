package dev.weir.access.oidc;

import java.util.List;
import java.util.Optional;

/// The account whose token has passed every check.
///
/// @param issued when the issuer said so, in epoch milliseconds
record Bearer(
    String subject,
    Optional<String> name,
    List<String> groups,
    boolean isPlatformAdmin,
    long issued) {}
