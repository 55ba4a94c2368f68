/// The Jinja that SQL models use, with Python's values, arithmetic and printing.
///
/// A template reaches only the values it is given: there is no reflection and no file access.
@NullMarked
package dev.weir.datasets.template;

import org.jspecify.annotations.NullMarked;
