package dev.weir.engine;

import java.io.IOException;

/// Something set up in an instance, such as a table or an attached file, that later sessions find
/// there.
///
/// @param version differs whenever it has to be set up anew
/// @param undo the statement that removes it
public record Fixture(String name, Object version, Sql undo, Tenure tenure) {
  /// How long a fixture stays.
  public enum Tenure {
    UNTIL_REPLACED,
    /// For a lock on a file that others want to write: it is given up soon after its last use.
    WHILE_IN_USE
  }

  /// Puts a fixture in place.
  @FunctionalInterface
  public interface SetUp {
    void run() throws IOException, InterruptedException;
  }
}
