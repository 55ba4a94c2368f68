package dev.weir.http;

import dev.weir.access.audit.Audit;
import dev.weir.access.audit.CallCounts;
import dev.weir.engine.Slots;
import java.util.List;

/// Writes Weir's figures in Prometheus' text format. Labels come from fixed sets, never from a
/// caller, so they need no escaping and their number is bounded.
final class MetricsPage {
  static final String MEDIA_TYPE = "text/plain; version=0.0.4; charset=utf-8";

  private final StringBuilder text = new StringBuilder();

  private MetricsPage() {}

  static String of(Audit audit, Slots slots) {
    List<CallCounts.Total> totals = audit.counts().totals();
    MetricsPage page = new MetricsPage();
    page.declare("weir_call_duration_seconds", "histogram", "How long calls took.");
    totals.forEach(page::histogram);
    page.declare("weir_rows_total", "counter", "Rows in answers.");
    totals.stream()
        .filter(total -> total.rows() > 0)
        .forEach(total -> page.sample("weir_rows_total", labels(total.key()), total.rows()));
    page.single(
        "weir_audit_lost_total", "counter", "Audit records that could not be kept.", audit.lost());
    page.single("weir_query_slots", "gauge", "Queries that may run at once.", slots.count());
    page.single("weir_query_slots_busy", "gauge", "Queries that are running.", slots.busy());
    page.single(
        "weir_query_slots_waiting", "gauge", "Queries that wait for a slot.", slots.waiting());
    Runtime jvm = Runtime.getRuntime();
    page.single(
        "weir_heap_used_bytes",
        "gauge",
        "The server's heap in use.",
        jvm.totalMemory() - jvm.freeMemory());
    return page.text.toString();
  }

  private void histogram(CallCounts.Total total) {
    String labels = labels(total.key());
    String bucket = "weir_call_duration_seconds_bucket";
    for (int index = 0; index < CallCounts.BOUNDS.size(); index++) {
      double bound = CallCounts.BOUNDS.get(index).toMillis() / 1e3;
      sample(bucket, labels + ",le=\"" + bound + "\"", total.within().get(index));
    }
    sample(bucket, labels + ",le=\"+Inf\"", total.calls());
    sample("weir_call_duration_seconds_sum", labels, total.micros() / 1e6);
    sample("weir_call_duration_seconds_count", labels, total.calls());
  }

  private static String labels(CallCounts.Key key) {
    return "door=\"%s\",action=\"%s\",outcome=\"%s\""
        .formatted(key.door(), key.action(), key.outcome());
  }

  private void single(String name, String type, String help, long value) {
    declare(name, type, help);
    text.append("%s %s\n".formatted(name, value));
  }

  private void declare(String name, String type, String help) {
    text.append("# HELP %1$s %2$s\n# TYPE %1$s %3$s\n".formatted(name, help, type));
  }

  private void sample(String name, String labels, Number value) {
    text.append("%s{%s} %s\n".formatted(name, labels, value));
  }
}
