package dev.weir.tool;

/// Who is asking. It carries no rights: those are read anew on each call.
public sealed interface Caller {
  Caller OWNER = new Owner();
  Caller GUEST = new Guest();

  String id();

  String name();

  /// The person whose workspace this is, on stdio or the command line.
  record Owner() implements Caller {
    @Override
    public String id() {
      return "portal-" + "0".repeat(32);
    }

    @Override
    public String name() {
      return "owner";
    }
  }

  /// Anyone who calls over HTTP without signing in, where a datasets project allows that.
  record Guest() implements Caller {
    @Override
    public String id() {
      return "guest";
    }

    @Override
    public String name() {
      return "";
    }
  }

  /// Someone who signed in over HTTP.
  record User(String id, String name) implements Caller {}
}
