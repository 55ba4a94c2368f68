package dev.weir.engine;

import static java.util.Comparator.comparingLong;
import static java.util.Objects.requireNonNull;

import dev.weir.tool.CommonCode;
import dev.weir.tool.Refusal;
import dev.weir.tool.WatchedCall;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SequencedMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/// Bounds how much heavy work runs at once, and shares it between callers.
///
/// A caller who is alone may use every slot. A slot that comes free goes to the waiting caller who
/// holds the fewest, and among equals they take turns, so a long queue delays only its own caller.
///
/// That leaves the caller whose calls are long. Someone who has spent a third of the wait behind a
/// caller with two more slots has that caller's newest call stopped. The loser keeps the smaller
/// share for a minute, or its next call would take the slot straight back.
public final class Slots {
  /// A held slot.
  public interface Slot extends AutoCloseable {
    @Override
    void close();
  }

  private static final ScopedValue<Boolean> IS_IMPATIENT = ScopedValue.newInstance();
  private static final int PARTS_OF_WAIT = 3;
  private static final Duration RATION_LIFE = Duration.ofMinutes(1);

  private record Ration(long slots, long endNanos) {}

  /// One wish for a slot, from the queue until it is closed.
  private final class Ticket implements Slot {
    final Optional<WatchedCall> call = WatchedCall.current();

    /// Work that came through no door, such as a chore, counts as one caller's.
    final String caller = call.map(watched -> watched.caller().id()).orElse("");

    final CountDownLatch granted = new CountDownLatch(1);
    boolean isRecalled;

    @Override
    public void close() {
      leave(this);
    }
  }

  private final int count;
  private final Duration wait;

  /// The oldest first.
  private final List<Ticket> holders = new ArrayList<>();

  /// By caller, whose turn is next first.
  private final SequencedMap<String, Deque<Ticket>> queues = new LinkedHashMap<>();

  private final Map<String, Ration> rations = new HashMap<>();

  public Slots(int count, Duration wait) {
    this.count = count;
    this.wait = wait;
  }

  public int count() {
    return count;
  }

  public synchronized int busy() {
    return holders.size();
  }

  public synchronized int waiting() {
    return queues.values().stream().mapToInt(Deque::size).sum();
  }

  /// Runs work that is refused at once, should it need a slot when none is free.
  public static <T> T withoutWaiting(Supplier<T> work) {
    return ScopedValue.where(IS_IMPATIENT, true).call(work::get);
  }

  public Slot take(Workload workload) throws InterruptedException {
    boolean waits = !IS_IMPATIENT.isBound();
    Ticket ticket = new Ticket();
    join(ticket);
    try {
      if (waits ? await(ticket) : ticket.granted.await(0, TimeUnit.NANOSECONDS)) {
        return ticket;
      }
      throw Refusal.of(
              CommonCode.BUSY, "%s slots are busy: %s.", workload.slotName(), why(ticket, waits))
          .next("Try again shortly, with fewer calls at once.");
    } catch (InterruptedException | RuntimeException e) {
      ticket.close();
      throw e;
    }
  }

  private boolean await(Ticket ticket) throws InterruptedException {
    for (int part = 0; part < PARTS_OF_WAIT; part++) {
      if (part > 0) {
        makeRoomFor(ticket);
      }
      if (ticket.granted.await(wait.toNanos() / PARTS_OF_WAIT, TimeUnit.NANOSECONDS)) {
        return true;
      }
    }
    return false;
  }

  private synchronized String why(Ticket ticket, boolean hasWaited) {
    if (!isWithinRation(ticket.caller)) {
      return "your calls hold your share of the " + count;
    }
    return "all "
        + count
        + (hasWaited ? " stayed taken for " + wait.toSeconds() + " s" : " are taken");
  }

  private synchronized void join(Ticket ticket) {
    queues.computeIfAbsent(ticket.caller, _ -> new ArrayDeque<>()).add(ticket);
    handOut();
  }

  private synchronized void leave(Ticket ticket) {
    if (!holders.remove(ticket)) {
      queues.computeIfPresent(
          ticket.caller, (_, queue) -> queue.remove(ticket) && queue.isEmpty() ? null : queue);
    }
    handOut();
  }

  private void handOut() {
    rations.values().removeIf(ration -> System.nanoTime() - ration.endNanos() > 0);
    while (holders.size() < count) {
      Optional<String> next =
          queues.keySet().stream().filter(this::isWithinRation).min(comparingLong(this::heldBy));
      if (next.isEmpty()) {
        return;
      }
      Deque<Ticket> queue = requireNonNull(queues.remove(next.get()));
      holders.add(queue.remove());
      holders.getLast().granted.countDown();
      if (!queue.isEmpty()) {
        queues.putLast(next.get(), queue);
      }
    }
  }

  private synchronized void makeRoomFor(Ticket waiter) {
    handOut();
    if (holders.contains(waiter) || !isWithinRation(waiter.caller)) {
      return;
    }
    long inProspect =
        heldBy(waiter.caller) + holders.stream().filter(holder -> holder.isRecalled).count();
    holders.reversed().stream()
        .filter(holder -> holder.call.isPresent() && !holder.isRecalled)
        .max(comparingLong(holder -> heldBy(holder.caller)))
        .filter(holder -> heldBy(holder.caller) >= inProspect + 2)
        .ifPresent(this::recall);
  }

  private void recall(Ticket holder) {
    holder.isRecalled = true;
    rations.put(
        holder.caller,
        new Ration(heldBy(holder.caller), System.nanoTime() + RATION_LIFE.toNanos()));
    holder
        .call
        .orElseThrow()
        .stop(
            Refusal.of(
                    CommonCode.BUSY,
                    "Query slots are busy: this call was stopped, as your calls held more than"
                        + " their share while another caller waited.")
                .next("Try again, with fewer long calls at once."));
  }

  private boolean isWithinRation(String caller) {
    Ration ration = rations.get(caller);
    return ration == null || heldBy(caller) < ration.slots();
  }

  private long heldBy(String caller) {
    return holders.stream()
        .filter(holder -> holder.caller.equals(caller) && !holder.isRecalled)
        .count();
  }
}
