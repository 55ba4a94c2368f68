package dev.weir.lakehouse;

import java.util.List;
import org.apache.iceberg.MetadataUpdate;
import org.apache.iceberg.UpdateRequirement;

/// What an engine asks to have done to one table or view, provided that the requirements hold.
public record Change(
    TableName name, List<UpdateRequirement> requirements, List<MetadataUpdate> updates) {
  boolean creates() {
    return requirements.stream()
        .anyMatch(UpdateRequirement.AssertTableDoesNotExist.class::isInstance);
  }
}
