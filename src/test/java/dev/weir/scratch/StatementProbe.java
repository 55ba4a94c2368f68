package dev.weir.scratch;

/// Lets the fuzzer reach [Statement].
public final class StatementProbe {
  private StatementProbe() {}

  public static void parse(String sql) {
    Statement.parse(sql);
  }
}
