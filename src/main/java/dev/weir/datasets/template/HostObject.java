package dev.weir.datasets.template;

import java.util.Optional;

/// An object of the program's own, which shows a template only the attributes it chooses to.
///
/// Unless it overrides [#print], nothing can turn it into text.
public non-sealed interface HostObject extends Datum {
  @Override
  String typeName();

  /// A field, or a method as a [Routine].
  Optional<Datum> attribute(String name);

  @Override
  default String print() {
    throw TemplateError.of(
        "A %s cannot be printed. Use one of its attributes or methods.", typeName());
  }
}
