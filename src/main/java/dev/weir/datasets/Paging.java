package dev.weir.datasets;

import dev.weir.datasets.project.DatasetCode;
import dev.weir.tool.Refusal;

/// Which rows of a result to send, and in what layout.
public record Paging(Orientation orientation, long offset, long limit) {
  public Paging {
    if (offset < 0) {
      throw Refusal.of(DatasetCode.INVALID_OFFSET, "The offset must be 0 or more, not %d.", offset);
    }
    if (limit < 0) {
      throw Refusal.of(DatasetCode.INVALID_LIMIT, "The limit must be 0 or more, not %d.", limit);
    }
  }

  /// How many of `total` rows are on the page.
  long rowsOf(long total) {
    return Math.clamp(total - offset, 0, limit);
  }
}
