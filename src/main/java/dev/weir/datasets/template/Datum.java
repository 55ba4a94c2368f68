package dev.weir.datasets.template;

import java.math.BigInteger;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.JsonNode;

/// A value in a template. Each kind behaves as the Python type that [#typeName] names.
public sealed interface Datum
    permits Datum.None,
        Datum.Undefined,
        Datum.Bool,
        Datum.Int,
        Datum.Real,
        Datum.Text,
        Datum.Date,
        Datum.DateTime,
        Datum.Tuple,
        ListValue,
        Dict,
        Routine,
        HostObject {
  Datum NONE = new None();

  final class None implements Datum {
    private None() {}
  }

  /// What a missing name gives. It prints as nothing, is false and empty, and any other use is an
  /// error with `reason` as its message.
  record Undefined(String reason) implements Datum {
    TemplateError error() {
      return TemplateError.of("%s", reason);
    }
  }

  record Bool(boolean value) implements Datum {}

  record Int(BigInteger value) implements Datum {}

  record Real(double value) implements Datum {}

  record Text(String value) implements Datum {}

  record Date(LocalDate value) implements Datum {}

  record DateTime(LocalDateTime value) implements Datum {}

  record Tuple(List<Datum> items) implements Datum {
    public Tuple {
      items = List.copyOf(items);
    }
  }

  static Datum of(String value) {
    return new Text(value);
  }

  static Datum of(boolean value) {
    return new Bool(value);
  }

  static Datum of(long value) {
    return new Int(BigInteger.valueOf(value));
  }

  static Datum of(BigInteger value) {
    return new Int(value);
  }

  static Datum of(double value) {
    return new Real(value);
  }

  static Datum of(LocalDate value) {
    return new Date(value);
  }

  static Datum of(LocalDateTime value) {
    return new DateTime(value);
  }

  static Datum tuple(List<? extends Datum> items) {
    return new Tuple(List.copyOf(items));
  }

  /// A list that templates cannot change, so calls may share it.
  static Datum list(List<? extends Datum> items) {
    return ListValue.shared(items);
  }

  /// A dict that templates cannot change, so calls may share it.
  static Datum dict(Map<String, ? extends Datum> entries) {
    return Dict.shared(entries);
  }

  /// Lists and dicts in the result cannot be changed.
  static Datum fromJson(JsonNode node) {
    return switch (node.getNodeType()) {
      case NULL, MISSING -> NONE;
      case BOOLEAN -> of(node.booleanValue());
      case NUMBER -> node.isIntegralNumber() ? of(node.bigIntegerValue()) : of(node.doubleValue());
      case STRING, BINARY, POJO -> of(node.asString());
      case ARRAY -> list(node.valueStream().map(Datum::fromJson).toList());
      case OBJECT -> {
        Map<String, Datum> entries = new LinkedHashMap<>();
        node.forEachEntry((name, value) -> entries.put(name, fromJson(value)));
        yield dict(entries);
      }
    };
  }

  /// What `{{ value }}` writes: Python's `str`.
  default String print() {
    return Printing.print(this);
  }

  /// How the value is written inside a list: Python's `repr`.
  default String repr() {
    return Printing.repr(this);
  }

  default boolean isTrue() {
    return switch (this) {
      case None _, Undefined _ -> false;
      case Bool(boolean value) -> value;
      case Int(BigInteger value) -> value.signum() != 0;
      case Real(double value) -> value != 0;
      case Text(String value) -> !value.isEmpty();
      case Tuple(List<Datum> items) -> !items.isEmpty();
      case ListValue list -> !list.items().isEmpty();
      case Dict dict -> dict.size() > 0;
      case Date _, DateTime _, Routine _, HostObject _ -> true;
    };
  }

  default String typeName() {
    return switch (this) {
      case None _ -> "None";
      case Undefined _ -> "Undefined";
      case Bool _ -> "bool";
      case Int _ -> "int";
      case Real _ -> "float";
      case Text _ -> "str";
      case Date _ -> "date";
      case DateTime _ -> "datetime";
      case Tuple _ -> "tuple";
      case ListValue _ -> "list";
      case Dict _ -> "dict";
      case Routine _ -> "function";
      case HostObject _ -> "object";
    };
  }
}
