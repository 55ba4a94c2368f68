package dev.weir.lakehouse.storage;

import java.net.URI;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import org.apache.iceberg.io.FileIO;

/// The files under one location: a database's, or a table's. Metadata can name any location, so
/// each one is checked, and one that lies outside is refused.
///
/// S3 can be slow, so use none of this inside a transaction of the control database.
public sealed interface Storage permits LocalStorage, S3Storage {
  /// What a client is to do with a table's files.
  enum Access {
    READ,
    WRITE
  }

  /// As Iceberg writes it, with no slash at the end.
  String location();

  /// The S3 bucket. On local storage it is the database's id.
  String bucket();

  /// Where clients find S3, if that is not AWS.
  Optional<URI> s3Endpoint();

  /// A file that was written through this survives a power cut once it is closed.
  FileIO io();

  /// Whether a location lies strictly inside, and has no `.`, `..`, empty part or link.
  default boolean contains(String location) {
    return location.startsWith(location() + "/")
        && Locations.isPlain(location.substring(location().length() + 1));
  }

  /// The same storage, confined to a location inside this one.
  Storage within(String location);

  /// Stores a file of this machine, durably. The original may be gone afterwards.
  void put(Path file, String location);

  /// Makes files that a client has written survive a power cut.
  void sync(Collection<String> locations);

  /// Every file inside, at any depth, but for links.
  List<StoredFile> list();

  /// Whether no file lies under a location.
  boolean isEmpty(String location);

  /// Removes all files under a location, which may be this storage's own. Calling it again finishes
  /// an interrupted removal.
  void deleteUnder(String location);

  /// What a client needs to reach one table's files, and no others.
  ///
  /// @param holder the caller's id, by which S3's own log names the client
  Vended vend(String tableLocation, Access access, String holder);

  /// The folder that holds all that workers read of the database.
  Path folder();

  /// Where under [#folder] a worker opens a file.
  Path path(String location);
}
