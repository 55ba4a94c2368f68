package dev.weir.semantic.draft;

import java.util.List;
import tools.jackson.databind.node.ObjectNode;

/// A starter model that can be published as it is, and what its owner should know about it.
public record Draft(ObjectNode model, List<String> notes) {
  /// Leads each statement that only the data's owner can confirm.
  public static final String GUESS = "Guess:";
}
