/// Signing in with the access tokens of an OpenID Connect issuer.
@NullMarked
package dev.weir.access.oidc;

import org.jspecify.annotations.NullMarked;
