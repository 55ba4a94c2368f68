package bench;

import java.util.List;

/// A fact table and a dimension, with questions on them for Weir, in SQL and in Malloy.
///
/// @param facts and `members` are the SQL that generates the tables
/// @param questions the first is the one that the follow-ups follow
record Facts(String label, String facts, String members, List<Question> questions) {
  /// What a question is measured as.
  enum Kind {
    WITH_A_JOIN,
    FOLLOW_UP,
    UNIMPROVABLE
  }

  /// `sql` reads the tables `f` and `m`. Each form has one metric, and orders by its dimensions.
  record Question(Kind kind, String label, String arguments, String sql, String malloy) {}

  static final String MODEL =
      """
      name: bench
      description: Generated facts.
      ai_context: Time, grain, missing values, owner, refresh, classification.
      datasets:
        - {name: F, source: l.b.facts, description: d, fields: [{name: day, expression: day}, {name: mode, expression: mode}]}
        - {name: M, source: l.b.members, description: d, primary_key: [id], fields: [{name: area, expression: area}, {name: class, expression: class}]}
      relationships:
        - {name: of_member, from: F, to: M, from_columns: [member], to_columns: [id]}
      metrics:
        - {name: total, expression: SUM(F.amount), description: 'Unit: euro.'}
        - {name: mean, expression: AVG(F.amount), description: 'Unit: euro.'}
      """;

  static final String MALLOY_MODEL =
      """
      source: members is duckdb.sql(\"""FROM %2$s\""") extend { primary_key: id }
      source: facts is duckdb.sql(\"""FROM %1$s\""") extend {
        join_one: m is members with member
        measure: total is amount.sum(), mean is amount.avg()
      }
      """;

  private static final String JOINED = "FROM f LEFT JOIN m ON f.member = m.id";

  private static final List<Question> QUESTIONS =
      List.of(
          new Question(
              Kind.WITH_A_JOIN,
              "by area",
              "metrics: ['total'], dimensions: [{field: 'M.area'}]",
              "SELECT area, sum(amount) " + JOINED + " GROUP BY 1 ORDER BY 1",
              "facts -> { group_by: m.area; aggregate: total; order_by: 1 }"),
          new Question(
              Kind.WITH_A_JOIN,
              "a mean by class, for one mode",
              "metrics: ['mean'], dimensions: [{field: 'M.class'}], filters: [{field: 'F.mode', op:"
                  + " '=', value: 'm3'}]",
              "SELECT class, avg(amount) " + JOINED + " WHERE mode = 'm3' GROUP BY 1 ORDER BY 1",
              "facts -> { where: mode = 'm3'; group_by: m.class; aggregate: mean; order_by: 1 }"),
          new Question(
              Kind.FOLLOW_UP,
              "one area by month",
              "metrics: ['total'], dimensions: [{field: 'F.day', grain: 'month'}], filters:"
                  + " [{field: 'M.area', op: '=', value: 'a7'}]",
              "SELECT date_trunc('month', day), sum(amount) "
                  + JOINED
                  + " WHERE area = 'a7' GROUP BY 1 ORDER BY 1",
              "facts -> { where: m.area = 'a7'; group_by: m1 is `day`.month; aggregate: total;"
                  + " order_by: 1 }"),
          new Question(
              Kind.FOLLOW_UP,
              "a mean by class and mode",
              "metrics: ['mean'], dimensions: [{field: 'M.class'}, {field: 'F.mode'}]",
              "SELECT class, mode, avg(amount) " + JOINED + " GROUP BY 1, 2 ORDER BY 1, 2",
              "facts -> { group_by: m.class, mode; aggregate: mean; order_by: 1, 2 }"),
          new Question(
              Kind.UNIMPROVABLE,
              "a total by mode",
              "metrics: ['total'], dimensions: [{field: 'F.mode'}]",
              "SELECT mode, sum(amount) FROM f GROUP BY 1 ORDER BY 1",
              "facts -> { group_by: mode; aggregate: total; order_by: 1 }"));

  /// Orders of 15,000 customers, and events at a few hundred of 3,400 places, as flights are.
  static final List<Facts> ALL =
      List.of(
          generated(
              600_000,
              15_000,
              1500,
              "(hash(range) % 15000)::INTEGER",
              "range::INTEGER",
              "(hash(range, 3) % 100000 / 100)::DECIMAL(12, 2)"),
          generated(
              3_000_000,
              3400,
              180,
              "'P' || floor(pow(hash(range) % 10000 / 1e4, 3) * 230)::INTEGER",
              "'P' || range",
              "(hash(range, 3) % 2500)::INTEGER"));

  private static Facts generated(
      int rows, int members, int days, String member, String id, String amount) {
    return new Facts(
        "%,d x %,d".formatted(rows, members),
        """
        SELECT %s AS member, DATE '2020-01-01' + (hash(range, 1) %% %d)::INTEGER AS day,
          'm' || hash(range, 2) %% 7 AS mode, %s AS amount FROM range(%d)
        """
            .formatted(member, days, amount, rows),
        "SELECT %s AS id, 'a' || hash(range) %% 25 AS area, 'c' || hash(range, 1) %% 5 AS class FROM range(%d)"
            .formatted(id, members),
        QUESTIONS);
  }
}
