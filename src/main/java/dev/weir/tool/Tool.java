package dev.weir.tool;

import java.io.IOException;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/// A tool: its name, what it tells agents, and what it does.
///
/// ```java
/// Tool.named("list_dimension_values", SEMANTIC)
///     .describedAs("Lists a dimension's exact spellings. Call it before filtering.")
///     .thatOnly(Effect.READS)
///     .handling(ValuesRequest.class, dimensions::values);
/// ```
public record Tool(
    String name,
    Toolset toolset,
    String description,
    Effect effect,
    Audience audience,
    ObjectNode inputSchema,
    Optional<ObjectNode> outputSchema,
    Optional<App> app,
    Handler<JsonNode> handler) {
  private static final Pattern NAME = Pattern.compile("[a-z][A-Za-z0-9_-]*");

  /// Claude Code cuts a description at 2,048 characters, and does not say so.
  private static final int LONGEST_DESCRIPTION = 2000;

  /// Answers a request with a record that is sent as JSON, or throws a [Refusal].
  @FunctionalInterface
  public interface Handler<R> {
    Object handle(Call call, R request) throws IOException, InterruptedException;
  }

  /// An MCP App: a page that shows the answers, and requests nothing from anywhere.
  public record App(String uri, Supplier<String> html) {}

  public Tool {
    if (!NAME.matcher(name).matches()
        || description.isBlank()
        || description.length() >= LONGEST_DESCRIPTION) {
      throw new IllegalArgumentException(
          "Clients would not take the name or description of " + name);
    }
  }

  public static Declaration named(String name, Toolset toolset) {
    return new Declaration(name, toolset, "", Effect.DELETES);
  }

  /// The name as people read it, such as "List tables".
  public String title() {
    String words = name.replace('_', ' ').replace("sql", "SQL");
    return Character.toUpperCase(words.charAt(0)) + words.substring(1);
  }

  /// Clients check each answer against the schema, so it must hold for all of them.
  public Tool withOutputSchema(ObjectNode schema) {
    return new Tool(
        name,
        toolset,
        description,
        effect,
        audience,
        inputSchema,
        Optional.of(schema),
        app,
        handler);
  }

  /// For a tool whose toolset and effect do not tell who can use it.
  public Tool listedTo(Audience users) {
    return new Tool(
        name, toolset, description, effect, users, inputSchema, outputSchema, app, handler);
  }

  /// The app alone then gets the whole of an answer in [TwoForms].
  public Tool shownBy(App page) {
    return new Tool(
        name,
        toolset,
        description,
        effect,
        audience,
        inputSchema,
        outputSchema,
        Optional.of(page),
        handler);
  }

  /// One tool with two meanings: this one's when `argument` is given, else that of `other`.
  public Tool orWithout(String argument, Tool other) {
    ObjectNode schema = inputSchema.deepCopy().without("required");
    schema
        .withObjectProperty("properties")
        .setAll(other.inputSchema.deepCopy().withObjectProperty("properties"));
    String both =
        "With `%s`: %s Without it: %s".formatted(argument, description, other.description);
    return new Tool(
        name,
        toolset,
        both,
        effect,
        audience,
        schema,
        Optional.empty(),
        app,
        (call, arguments) -> {
          Tool meant = isFilledIn(arguments.path(argument)) ? this : other;
          ObjectNode own = Json.object();
          arguments.forEachEntry(
              (key, value) -> {
                if (isFilledIn(value) || meant.inputSchema.path("properties").has(key)) {
                  own.set(key, value);
                }
              });
          return meant.handler.handle(call, own);
        });
  }

  private static boolean isFilledIn(JsonNode value) {
    return value.isContainer()
        ? !value.isEmpty()
        : !value.isNull() && !value.asString("").isEmpty();
  }

  /// A tool that still lacks its handler. It is destructive unless declared otherwise.
  public record Declaration(String name, Toolset toolset, String description, Effect effect) {
    public Declaration describedAs(String text) {
      return new Declaration(name, toolset, text.strip().replaceAll("\\s+", " "), effect);
    }

    public Declaration thatOnly(Effect declared) {
      return new Declaration(name, toolset, description, declared);
    }

    /// The record's components are the arguments: see [Doc], [Default] and [Range]. `Optional` ones
    /// may be left out.
    public <R extends Record> Tool handling(Class<R> request, Handler<R> handler) {
      RequestType<R> type = new RequestType<>(request);
      return new Tool(
          name,
          toolset,
          description,
          effect,
          Audience.usualFor(toolset, effect),
          type.schema(),
          Optional.empty(),
          Optional.empty(),
          (call, arguments) -> handler.handle(call, type.decode(arguments)));
    }
  }
}
