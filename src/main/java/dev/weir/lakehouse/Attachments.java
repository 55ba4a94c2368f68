package dev.weir.lakehouse;

import dev.weir.lakehouse.attached.Attachment;
import dev.weir.store.Names;
import dev.weir.tool.Caller;
import dev.weir.tool.CommonCode;
import dev.weir.tool.Refusal;

/// Makes outside catalogs databases. Only an operator may, as it has the server send requests and
/// read secrets.
public record Attachments(Lakehouse lakehouse) {
  /// `team` is an id.
  public record Place(String team, String name, Environment environment, String description) {}

  /// Returns the new database's id.
  public String attach(Place place, Attachment attachment) {
    Names.check("database", place.name);
    DatabaseRow row =
        lakehouse
            .newDatabase(place.team, place.name, place.environment, place.description)
            .attachedAs(attachment.json());
    probe(row, attachment);
    return lakehouse.store().write(control -> row.insert(control).id());
  }

  /// Changes how a database's catalog is reached. Its id and its models stay.
  public String update(String name, Attachment attachment) {
    DatabaseRow row = lakehouse.named(Caller.OWNER, name).row();
    if (!row.isAttached()) {
      throw Refusal.of(
              CommonCode.CONFLICT,
              "Database '%s' is Weir's own, not an attached catalog.",
              row.name())
          .next("Choose another name, and leave out --update.");
    }
    probe(row, attachment);
    lakehouse
        .store()
        .write(
            control ->
                control.update(
                    "UPDATE databases SET attachment = ? WHERE id = ?",
                    attachment.json(),
                    row.id()));
    return row.id();
  }

  /// Finds a wrong address or credential now. An exchange needs a user's token, so it cannot be
  /// tried.
  private void probe(DatabaseRow row, Attachment attachment) {
    if (!attachment.appliesUsersGrants()) {
      lakehouse.catalogs().open(row.id(), attachment, Caller.OWNER).requireReachable();
    }
  }
}
