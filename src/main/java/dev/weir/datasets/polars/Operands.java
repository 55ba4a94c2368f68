package dev.weir.datasets.polars;

import dev.weir.datasets.polars.Type.Kind;
import java.math.BigInteger;
import java.util.List;

/// The arguments of one call, handed out by the type that the function needs.
record Operands(String function, List<Term> all) {
  boolean has(int index) {
    return index < all.size();
  }

  Term get(int index) {
    return all.get(index);
  }

  void requireCount(int least, int most) {
    if (all.size() < least || all.size() > most) {
      throw Invalid.query("%s does not take %d arguments.", function, all.size());
    }
  }

  Term of(int index, Kind... kinds) {
    if (!get(index).type().is(kinds)) {
      throw Invalid.operands(function, get(index)).next("CAST the argument.");
    }
    return get(index);
  }

  Term text(int index) {
    return of(index, Kind.TEXT, Kind.NULL).as(Type.TEXT);
  }

  Term integer(int index) {
    return of(index, Kind.INTEGER, Kind.NULL).as(Type.BIGINT);
  }

  Term number(int index) {
    Term number = of(index, Kind.NULL, Kind.BOOLEAN, Kind.INTEGER, Kind.DECIMAL, Kind.FLOAT);
    return number.as(number.type().widened());
  }

  Term real(int index) {
    return number(index).as(Type.DOUBLE);
  }

  Term list(int index) {
    return of(index, Kind.LIST);
  }

  /// The text of an argument that must be written out.
  String literal(int index, Kind... kinds) {
    return of(index, kinds)
        .literal()
        .orElseThrow(
            () -> Invalid.query("Argument %d of %s must be a constant.", index + 1, function));
  }

  /// A constant from 0 to `most`.
  int count(int index, int most) {
    BigInteger count = new BigInteger(literal(index, Kind.INTEGER));
    if (count.signum() < 0 || count.compareTo(BigInteger.valueOf(most)) > 0) {
      throw Invalid.query("Argument %d of %s must be from 0 to %d.", index + 1, function, most);
    }
    return count.intValue();
  }
}
