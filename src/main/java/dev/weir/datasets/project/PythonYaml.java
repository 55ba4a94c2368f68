package dev.weir.datasets.project;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.snakeyaml.engine.v2.api.ConstructNode;
import org.snakeyaml.engine.v2.nodes.ScalarNode;
import org.snakeyaml.engine.v2.nodes.Tag;
import org.snakeyaml.engine.v2.resolver.CoreScalarResolver;
import org.snakeyaml.engine.v2.resolver.ScalarResolver;
import org.snakeyaml.engine.v2.schema.CoreSchema;

/// Squirrels reads YAML 1.1, where a bare `no` is false and `1_000` is a number. Read as text, the
/// first would be true in a template.
final class PythonYaml extends CoreSchema {
  private static final Tag WORD = new Tag("!word");
  private static final Tag GROUPED = new Tag("!grouped");
  private static final Pattern TRUE = Pattern.compile("yes|Yes|YES|on|On|ON");
  private static final Pattern TRUE_OR_FALSE = Pattern.compile(TRUE + "|no|No|NO|off|Off|OFF");
  private static final Pattern GROUPED_NUMBER =
      Pattern.compile("[-+]?[1-9]\\d*+_[\\d_]++(\\.\\d+)?");

  private static final Pattern PADDED_NUMBER = Pattern.compile("0\\d+");
  private static final Pattern PLAIN_FRACTION = Pattern.compile("-?\\d+\\.\\d+");

  @Override
  public ScalarResolver getScalarResolver() {
    CoreScalarResolver resolver = new CoreScalarResolver(true);
    resolver.addImplicitResolver(WORD, TRUE_OR_FALSE, "yYnNoO");
    resolver.addImplicitResolver(GROUPED, GROUPED_NUMBER, "-+123456789");
    return resolver;
  }

  @Override
  public Map<Tag, ConstructNode> getSchemaTagConstructors() {
    Map<Tag, ConstructNode> constructors = new HashMap<>(super.getSchemaTagConstructors());
    constructors.put(WORD, node -> TRUE.matcher(((ScalarNode) node).getValue()).matches());
    constructors.put(GROUPED, node -> number(((ScalarNode) node).getValue().replace("_", "")));
    constructors.computeIfPresent(
        Tag.INT, (_, usual) -> keeping(PADDED_NUMBER, text -> text, usual));
    constructors.computeIfPresent(
        Tag.FLOAT, (_, usual) -> keeping(PLAIN_FRACTION, BigDecimal::new, usual));
    return constructors;
  }

  /// An id such as `010` or `1.10` must keep its zeros.
  private static ConstructNode keeping(
      Pattern spelling, Function<String, Object> exact, ConstructNode usual) {
    return node ->
        node instanceof ScalarNode scalar && spelling.matcher(scalar.getValue()).matches()
            ? exact.apply(scalar.getValue())
            : usual.construct(node);
  }

  private static Number number(String digits) {
    return digits.contains(".") ? Double.valueOf(digits) : new BigInteger(digits);
  }
}
