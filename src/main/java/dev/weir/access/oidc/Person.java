package dev.weir.access.oidc;

/// Who a new account is for.
public record Person(String email, String firstName, String lastName) {}
