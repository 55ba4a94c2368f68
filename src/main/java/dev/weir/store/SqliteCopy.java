package dev.weir.store;

import dev.weir.config.Workspace;
import java.io.IOException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;

/// Copies the control database of a workspace while others use it.
public final class SqliteCopy {
  private SqliteCopy() {}

  /// Gives `to` the control database as it stands at one moment. Writers do not wait.
  public static void make(Workspace from, Workspace to) throws IOException {
    to.createState();
    Sqlite original = new Sqlite(from);
    try (Connection source = original.connect();
        PreparedStatement copy = source.prepareStatement("VACUUM INTO ?")) {
      copy.setString(1, to.controlDatabase().toString());
      copy.execute();
    } catch (SQLException e) {
      throw original.explain(new StoreException(e));
    }
  }
}
