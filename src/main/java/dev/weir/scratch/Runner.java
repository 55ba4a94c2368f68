package dev.weir.scratch;

import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.weir.engine.Engine;
import dev.weir.engine.QueryFailure;
import dev.weir.engine.Result;
import dev.weir.engine.Sandbox;
import dev.weir.engine.Session;
import dev.weir.engine.Sql;
import dev.weir.engine.Workload;
import dev.weir.table.Table;
import dev.weir.tool.Call;
import dev.weir.tool.CommonCode;
import dev.weir.tool.Json;
import dev.weir.tool.Refusal;
import java.io.IOException;
import java.util.Set;
import java.util.stream.Stream;

/// Runs guarded queries over one caller's scratch tables, for one call.
///
/// This is the second line of defence: the instance that it opens can read that caller's folder,
/// and nothing else.
final class Runner {
  /// Work in a session in which a query's inputs are in place.
  interface Work<T> {
    T run(Session session, Inputs inputs) throws IOException, InterruptedException;
  }

  private static final int ATTEMPTS = 4;
  private static final int PAGE_ROWS = 100_000;

  private final Call call;
  private final Space space;
  private final Engine engine;
  private final SqlAdditions additions;

  Runner(Call call, Space space, Engine engine, SqlAdditions additions) {
    this.call = call;
    this.space = space;
    this.engine = engine;
    this.additions = additions;
  }

  Space space() {
    return space;
  }

  /// A query of all the rows of a table or view.
  Query wholeOf(String table) {
    String name = space.table(table).name().spelling();
    return new Query(
        Sql.of("FROM %s", Sql.name(name)).text(),
        Json.object(),
        Set.of(name),
        Set.of(),
        Set.of(),
        false);
  }

  Session open() throws IOException, InterruptedException {
    return engine.open(call, Sandbox.of(space.folder()), Workload.SCRATCH);
  }

  @CanIgnoreReturnValue
  <T> T over(Query query, Work<T> work) throws IOException, InterruptedException {
    return over(query, work, ATTEMPTS);
  }

  private <T> T over(Query query, Work<T> work, int attemptsLeft)
      throws IOException, InterruptedException {
    if (attemptsLeft == 0) {
      throw Refusal.of(
              ScratchCode.EXPIRED,
              "The tables that this reads keep being replaced, or do not fit the quota together.")
          .next("Try again, with fewer of them.");
    }
    Inputs inputs = Inputs.of(query, space);
    if (runPlans(inputs)) {
      return over(query, work, attemptsLeft - 1);
    }
    try (Session session = open()) {
      Relations.install(session, space, inputs, additions);
      T result = work.run(session, inputs);
      if (!inputs.grants().stream().allMatch(Grant::holds)) {
        throw Refusal.of(
            CommonCode.FORBIDDEN,
            "Your access to the data behind these tables ended while the query ran.");
      }
      return result;
    } catch (QueryFailure failure) {
      // Another call may have replaced or evicted an input while this one waited for its slot.
      if (!inputs.entries().stream().allMatch(entry -> space.holdings().holds(entry.serial()))) {
        return over(query, work, attemptsLeft - 1);
      }
      throw SqlErrors.failed(failure, inputs.entries(), requireNonNull(space.folder().getParent()));
    }
  }

  /// Hands over all the rows of a table or view, a page at a time. There is at least one page.
  void readPages(String table, Pages pages) throws IOException, InterruptedException {
    Content content = space.table(table).content();
    if (content instanceof Content.Held(Table rows)) {
      pages.accept(rows);
      return;
    }
    Query whole = wholeOf(table);
    over(
        whole,
        (session, _) -> {
          // A view is worked out once, as its rows need not come in the same order twice.
          boolean isView = content instanceof Content.View;
          Sql source = isView ? Sql.name("view#paged") : whole.nested();
          if (isView) {
            session.discardInstance();
            session.execute(Sql.of("CREATE TEMP TABLE %s AS FROM %s", source, whole.nested()));
          }
          long offset = 0;
          Result page;
          do {
            page =
                session.query(
                    Sql.of("%s OFFSET %s", Results.head(source, PAGE_ROWS), Sql.number(offset)),
                    PAGE_ROWS);
            pages.accept(page.rows());
            offset += page.rows().rowCount();
          } while (page.hasMore());
          return offset;
        });
  }

  interface Pages {
    void accept(Table page) throws IOException, InterruptedException;
  }

  private static Refusal outlived(Entry plan) {
    return Refusal.of(
            ScratchCode.EXPIRED,
            "'%s' has expired, with the state of the tables that it was asked of.",
            plan.name().spelling())
        .next("Repeat the %s call that made it.", plan.origin().tool());
  }

  /// A plan reads source tables, so it runs in an instance of its own, which no SQL of the agent's
  /// enters.
  private boolean runPlans(Inputs inputs) throws IOException, InterruptedException {
    boolean hasRun = false;
    for (Entry entry : inputs.entries()) {
      if (entry.content() instanceof Content.Planned plan) {
        Sandbox both =
            new Sandbox(
                Stream.concat(plan.sandbox().folders().stream(), Stream.of(space.folder()))
                    .toList());
        try (Session session = engine.open(call, both, Workload.QUERY)) {
          Sql rows = plan.rows().in(session, call, space.quota());
          space.settle(entry, Results.store(session, space, rows, 0).content());
        } catch (QueryFailure failure) {
          throw failure.isOfMissingFile() ? outlived(entry) : failure.withheld();
        } catch (Refusal refusal) {
          throw refusal.code() == CommonCode.NOT_FOUND ? outlived(entry) : refusal;
        }
        hasRun = true;
      }
    }
    return hasRun;
  }
}
