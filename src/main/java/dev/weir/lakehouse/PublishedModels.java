package dev.weir.lakehouse;

import dev.weir.access.share.Governance;
import dev.weir.access.share.SharedObject;
import dev.weir.tool.Call;
import java.io.IOException;
import java.util.List;

/// What shares and administrators need to know of a database's semantic models.
public interface PublishedModels {
  List<String> names(Database database, Namespace namespace);

  /// The tables that a model reads. Refuses a model that is not there.
  List<TableName> tables(Database database, SharedObject model)
      throws IOException, InterruptedException;

  /// Refuses terms that do not fit the models, and returns warnings.
  List<String> check(Call call, Database database, List<SharedObject> models, Governance terms)
      throws IOException, InterruptedException;
}
