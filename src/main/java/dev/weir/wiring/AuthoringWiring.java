package dev.weir.wiring;

import dev.weir.mcp.Prompt;
import dev.weir.mcp.Resource;
import dev.weir.semantic.Guide;
import java.util.List;
import java.util.Optional;

/// What MCP clients are offered to write a semantic model with: the guide and the prompt.
final class AuthoringWiring {

  private AuthoringWiring() {}

  static Resource.Document guide() {
    return new Resource.Document(
        "weir://guides/semantic-models",
        "semantic_model_guide",
        "How to write a semantic model: its parts, its expressions, and what makes agents answer"
            + " well.",
        Guide::toModels);
  }

  static Prompt prompt() {
    return new Prompt(
        "build_semantic_model",
        "Build a semantic model",
        "Drafts a model of your tables, asks you what only you know, checks it on the data and"
            + " publishes it.",
        List.of(
            new Prompt.Argument("database", "The database that holds the tables."),
            new Prompt.Argument("namespace", "Their namespace, such as sales.europe."),
            new Prompt.Argument("goal", "What you want to know from the data.")),
        given ->
            Guide.steps(
                Optional.ofNullable(given.get("database")),
                Optional.ofNullable(given.get("namespace")),
                Optional.ofNullable(given.get("goal"))),
        guide());
  }
}
