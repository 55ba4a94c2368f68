package dev.weir.semantic.check;

import dev.weir.engine.Engine;
import dev.weir.engine.Sandbox;
import dev.weir.engine.Session;
import dev.weir.engine.Workload;
import dev.weir.semantic.check.Report.Kind;
import dev.weir.semantic.draft.Draft;
import dev.weir.semantic.duckdb.Integrity;
import dev.weir.semantic.model.Model;
import dev.weir.semantic.ossie.Extras;
import dev.weir.semantic.ossie.Findings;
import dev.weir.semantic.ossie.Ossie;
import dev.weir.semantic.plan.Context;
import dev.weir.semantic.plan.Parts;
import dev.weir.table.Value;
import dev.weir.tool.Call;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;

/// Checks one model, against one state of its tables. It stores nothing.
public record ModelCheck(Engine engine, Call call, Sandbox sandbox, Context context, Asker asker) {
  /// Answers from the model under check.
  public interface Asker {
    /// Takes the arguments of `query_semantic_model`.
    List<List<Value>> ask(JsonNode arguments) throws IOException, InterruptedException;

    /// The metrics over all rows. They may be more than one question may have.
    List<List<Value>> totals(List<String> metrics) throws IOException, InterruptedException;
  }

  /// The report on a model that could not be published, of which nothing is run.
  public static Report ofInvalid(String name, Findings findings) {
    Log log = logOf(findings);
    return new Report(
        name, false, new Report.Checked(0, 0, 0, 0, 0), log.failures(), log.warnings(), Map.of());
  }

  /// `findings` are those of publishing `document`.
  public Report run(JsonNode document, Findings findings) throws IOException, InterruptedException {
    Model model = context.tables().model();
    Ossie ossie = model.document();
    Log log = logOf(findings);
    checkData(ossie, log);
    call.progress().report(0.6);
    QuestionCheck questions = new QuestionCheck(model, asker, log);
    Map<String, Value> totals = questions.checkMetrics();
    for (Extras.SavedQuestion question : ossie.extras().questions()) {
      questions.check(question);
    }
    long guesses =
        Pattern.compile(Draft.GUESS, Pattern.LITERAL)
            .matcher(document.toString())
            .results()
            .count();
    if (guesses > 0) {
      log.warn(
          Kind.GUESSES,
          "The draft's mark '%s' is still in %d of the model's texts. Confirm or correct each, and"
              + " take the mark out.",
          Draft.GUESS,
          guesses);
    }
    Report.Checked checked =
        new Report.Checked(
            ossie.datasets().stream().mapToInt(dataset -> dataset.fields().size()).sum(),
            ossie.datasets().stream().mapToInt(dataset -> DataCheck.keys(dataset).size()).sum(),
            ossie.relationships().size(),
            ossie.metrics().size(),
            ossie.extras().questions().size());
    return new Report(
        ossie.name(), log.failures().isEmpty(), checked, log.failures(), log.warnings(), totals);
  }

  /// A session for each part, so that other callers get their turn, and a lost worker costs one.
  private void checkData(Ossie model, Log log) throws IOException, InterruptedException {
    Parts parts = new Parts(context);
    int done = 0;
    for (Ossie.Dataset dataset : model.datasets()) {
      try (Session session = open()) {
        new DataCheck(parts, new Integrity(session), log).check(dataset);
      }
      call.progress().report(0.4 * ++done / model.datasets().size());
    }
    for (Ossie.Relationship relationship : model.relationships()) {
      log.attempt(
          Kind.RELATIONSHIP,
          "Relationship '" + relationship.name() + "'",
          () -> {
            Parts.Step step = parts.step(relationship);
            try (Session session = open()) {
              new DataCheck(parts, new Integrity(session), log).check(relationship, step);
            }
          });
    }
  }

  private Session open() throws IOException, InterruptedException {
    return engine.open(Call.by(call.caller()), sandbox, Workload.QUERY);
  }

  private static Log logOf(Findings findings) {
    Log log = new Log();
    findings.errors().forEach(error -> log.fail(Kind.DEFINITION, "%s", error));
    findings.warnings().forEach(warning -> log.warn(Kind.DEFINITION, "%s", warning));
    return log;
  }
}
