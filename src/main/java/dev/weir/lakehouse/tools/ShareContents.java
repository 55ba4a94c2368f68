package dev.weir.lakehouse.tools;

import static dev.weir.tool.CommonCode.INVALID_ARGUMENT;

import dev.weir.access.share.Governance;
import dev.weir.access.share.SharedObject;
import dev.weir.access.share.SharedObject.Kind;
import dev.weir.lakehouse.Database;
import dev.weir.lakehouse.Namespace;
import dev.weir.lakehouse.PublishedModels;
import dev.weir.lakehouse.TableName;
import dev.weir.tool.Call;
import dev.weir.tool.CommonCode;
import dev.weir.tool.Refusal;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.SequencedSet;
import java.util.Set;
import java.util.stream.Stream;

/// What a share is to hold, worked out from the objects that its owner chose.
record ShareContents(
    List<SharedObject> objects, List<SharedObject> addedTables, List<String> warnings) {
  static final int MOST_OBJECTS = 50;

  /// A share of answers holds models alone.
  static ShareContents governed(
      Call call,
      Database database,
      PublishedModels models,
      List<SharedObject> chosen,
      Governance terms)
      throws IOException, InterruptedException {
    requireWellFormed(chosen);
    if (chosen.stream().anyMatch(object -> object.kind() != Kind.SEMANTIC_MODEL)) {
      throw Refusal.of(INVALID_ARGUMENT, "A governed_only share gives no right to tables or views.")
          .next("Put only semantic models in 'objects'.");
    }
    return new ShareContents(chosen, List.of(), models.check(call, database, chosen, terms));
  }

  static ShareContents plain(
      Database database, PublishedModels models, List<SharedObject> chosen, boolean addsTables)
      throws IOException, InterruptedException {
    requireWellFormed(chosen);
    SequencedSet<SharedObject> added = new LinkedHashSet<>();
    List<String> warnings = new ArrayList<>();
    for (SharedObject model : chosen) {
      List<TableName> read =
          model.kind() == Kind.SEMANTIC_MODEL ? models.tables(database, model) : List.of();
      for (TableName table :
          read.stream().filter(each -> !chosen.contains(each.asSharedTable())).toList()) {
        boolean exists = database.tables(table.namespace()).contains(table);
        if (addsTables && exists) {
          added.add(table.asSharedTable());
        } else {
          warnings.add(
              "Model '%s' reads the table '%s', which %s, so questions that need it are refused."
                  .formatted(
                      model.dotted(), table.dotted(), exists ? "is not shared" : "does not exist"));
        }
      }
    }
    List<SharedObject> all = Stream.concat(chosen.stream(), added.stream()).toList();
    if (all.size() > MOST_OBJECTS) {
      throw Refusal.of(
              CommonCode.TOO_LARGE,
              "With the tables that its models read, the share would hold %d objects, and the limit"
                  + " is %d.",
              all.size(),
              MOST_OBJECTS)
          .next("Split it into several.");
    }
    if (all.stream().noneMatch(object -> object.kind() == Kind.TABLE)) {
      throw Refusal.of(INVALID_ARGUMENT, "'objects' needs at least one table.")
          .next("To share a model's answers without its tables, set governed_only.");
    }
    return new ShareContents(all, List.copyOf(added), warnings);
  }

  private static void requireWellFormed(List<SharedObject> chosen) {
    Set<SharedObject> seen = new HashSet<>();
    for (SharedObject object : chosen) {
      TableName name = new TableName(new Namespace(object.namespace()), object.name());
      if (!seen.add(object)) {
        throw Refusal.of(
            INVALID_ARGUMENT, "'objects' names the %s '%s' twice.", object.kind(), name.dotted());
      }
    }
  }
}
