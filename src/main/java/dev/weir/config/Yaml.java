package dev.weir.config;

import static dev.weir.tool.CommonCode.INVALID_ARGUMENT;
import static dev.weir.tool.CommonCode.NOT_FOUND;

import com.google.common.collect.Maps;
import dev.weir.tool.Code;
import dev.weir.tool.CommonCode;
import dev.weir.tool.Json;
import dev.weir.tool.Refusal;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.snakeyaml.engine.v2.api.ConstructNode;
import org.snakeyaml.engine.v2.api.Load;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.exceptions.Mark;
import org.snakeyaml.engine.v2.exceptions.MarkedYamlEngineException;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.ScalarNode;
import org.snakeyaml.engine.v2.nodes.Tag;
import org.snakeyaml.engine.v2.resolver.ScalarResolver;
import org.snakeyaml.engine.v2.schema.CoreSchema;
import org.snakeyaml.engine.v2.schema.Schema;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/// Reads the YAML or JSON that people write, with anchors, aliases and merge keys resolved.
public final class Yaml {
  private static final int MOST_ALIASES = 10_000;
  private static final int MOST_NODES = 1_000_000;
  private static final int MOST_CHARACTERS = 16_000_000;
  private static final int DEEPEST_NESTING = 100;
  private static final int LONGEST_NUMBER = 1000;
  private static final int NEARBY = 200;

  private final String file;
  private int nodes;
  private long characters;

  private Yaml(String file) {
    this.file = file;
  }

  /// The file's document; a null node if it is empty.
  public static JsonNode read(Path file) throws IOException {
    if (!Files.isRegularFile(file)) {
      throw Refusal.of(NOT_FOUND, "There is no file %s.", file)
          .next("Check the path, which is taken from the current folder.");
    }
    try (InputStream bytes = Files.newInputStream(file)) {
      return new Yaml(file.toString())
          .load(new CoreSchema(), load -> load.loadFromInputStream(bytes));
    }
  }

  /// The document in `text`, which messages call `file`, with its scalars typed by `schema`.
  public static JsonNode parse(String file, String text, Schema schema) {
    return new Yaml(file).load(schema, load -> load.loadFromString(text));
  }

  private JsonNode load(Schema schema, Function<Load, @Nullable Object> document) {
    LoadSettings settings =
        LoadSettings.builder()
            .setSchema(new ShortNumbers(schema, file))
            .setMaxAliasesForCollections(MOST_ALIASES)
            .build();
    try {
      return tree(document.apply(new Load(settings)), 0);
    } catch (MarkedYamlEngineException e) {
      String place = e.getProblemMark().map(Yaml::place).orElse("");
      Refusal refusal =
          Refusal.of(INVALID_ARGUMENT, "%s is not valid YAML%s: %s.", file, place, e.getProblem());
      throw e.getProblemMark().filter(Yaml::followsNoBreakSpace).isPresent()
          ? refusal.next(
              "There is a no-break space there or just above, where YAML needs a plain one.")
          : refusal;
    } catch (YamlEngineException e) {
      if (e.getCause() instanceof Refusal refusal) {
        throw refusal;
      }
      throw Refusal.of(
          INVALID_ARGUMENT,
          "%s cannot be read as YAML: %s.",
          file,
          e.getCause() instanceof CharacterCodingException ? "save it as UTF-8" : e.getMessage());
    } catch (StackOverflowError _) {
      throw tooLarge();
    }
  }

  /// Reading a number takes time in the square of its length.
  private record ShortNumbers(Schema schema, String file) implements Schema {
    @Override
    public ScalarResolver getScalarResolver() {
      return schema.getScalarResolver();
    }

    @Override
    public Map<Tag, ConstructNode> getSchemaTagConstructors() {
      return Maps.transformValues(
          schema.getSchemaTagConstructors(), usual -> node -> usual.construct(checked(node)));
    }

    private Node checked(Node node) {
      if (node instanceof ScalarNode scalar && scalar.getValue().length() > LONGEST_NUMBER) {
        throw Refusal.of(
                CommonCode.TOO_LARGE,
                "%s has a number of over %,d digits%s.",
                file,
                LONGEST_NUMBER,
                node.getStartMark().map(Yaml::place).orElse(""))
            .next("Put it in quotes, to have it read as text.");
      }
      return node;
    }
  }

  /// Whether there is a file of this name, which ends in `.yml`. One that is only nearly so named
  /// is refused, as passing over it would surprise whoever wrote it.
  public static boolean exists(Path file, Code code) {
    if (Files.exists(file)) {
      return true;
    }
    String name = String.valueOf(file.getFileName());
    String stem = name.substring(0, name.lastIndexOf('.'));
    for (String start :
        List.of(
            stem,
            Character.toUpperCase(stem.charAt(0)) + stem.substring(1),
            stem.toUpperCase(Locale.ROOT))) {
      for (String ending : List.of(".yml", ".yaml", ".YML", ".YAML", ".yml.txt")) {
        if (Files.exists(file.resolveSibling(start + ending))) {
          throw Refusal.of(code, "The workspace has a %s, which is not read.", start + ending)
              .next("Rename it to %s.", name);
        }
      }
    }
    return false;
  }

  /// Text that was copied from a web page has them, and they look like any space.
  private static boolean followsNoBreakSpace(Mark mark) {
    return Arrays.stream(
            mark.getBuffer(),
            Math.max(0, mark.getPointer() - NEARBY),
            Math.min(mark.getPointer(), mark.getBuffer().length))
        .anyMatch(character -> character == '\u00A0');
  }

  private static String place(Mark mark) {
    return " at line %d, column %d".formatted(mark.getLine() + 1, mark.getColumn() + 1);
  }

  /// Aliases are written out here, so this is where their growth is bounded.
  private JsonNode tree(@Nullable Object value, int depth) {
    characters += value instanceof String text ? text.length() : 0;
    if (++nodes > MOST_NODES || characters > MOST_CHARACTERS || depth > DEEPEST_NESTING) {
      throw tooLarge();
    }
    return switch (value) {
      case null -> Json.MAPPER.nullNode();
      case Map<?, ?> map -> {
        ObjectNode object = Json.object();
        map.forEach((key, item) -> object.set(name(key), tree(item, depth + 1)));
        yield object;
      }
      case Collection<?> items -> {
        ArrayNode array = Json.MAPPER.createArrayNode();
        items.forEach(item -> array.add(tree(item, depth + 1)));
        yield array;
      }
      default -> Json.MAPPER.valueToTree(value);
    };
  }

  private String name(@Nullable Object key) {
    String name = String.valueOf(key);
    characters += name.length();
    return name;
  }

  private Refusal tooLarge() {
    return Refusal.of(
        CommonCode.TOO_LARGE,
        "With its aliases written out, %s holds over %,d values or %,d characters, or nests deeper"
            + " than %d levels.",
        file,
        MOST_NODES,
        MOST_CHARACTERS,
        DEEPEST_NESTING);
  }
}
