package dev.weir.tool;

/// An answer of which the agent reads a part, while its host program gets the whole.
///
/// @param structured is written to the connection after the call has ended, so it must not change
public record TwoForms(Object text, Object structured) {}
