package dev.weir.access;

import dev.weir.access.share.Received;
import dev.weir.access.share.SharedObject;
import java.util.List;
import java.util.stream.Stream;

/// How much of one database a caller may see.
public sealed interface Reach {
  /// Whether the caller may see the object, and read all of its rows or its definition.
  boolean includes(SharedObject object);

  /// Whether the caller may know that the object exists.
  boolean shows(SharedObject object);

  /// All of it, for a member of the team that owns it.
  record Whole(Membership membership) implements Reach {
    @Override
    public boolean includes(SharedObject object) {
      return true;
    }

    @Override
    public boolean shows(SharedObject object) {
      return true;
    }
  }

  /// What these shares grant, for reading.
  ///
  /// @param owner the name of the team that owns the database
  record Shared(String owner, List<Received> shares) implements Reach {
    @Override
    public boolean includes(SharedObject object) {
      return naming(object).stream().anyMatch(share -> share.governance().isEmpty());
    }

    @Override
    public boolean shows(SharedObject object) {
      return !naming(object).isEmpty();
    }

    public List<Received> naming(SharedObject object) {
      return shares.stream().filter(share -> share.objects().contains(object)).toList();
    }

    public Stream<SharedObject> objects() {
      return shares.stream().flatMap(share -> share.objects().stream()).distinct();
    }
  }
}
