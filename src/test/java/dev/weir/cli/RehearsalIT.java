package dev.weir.cli;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

/// A step that is refused would leave the start-up cache without its classes, and nobody would see.
class RehearsalIT {
  @Test
  void everyStepIsAnswered() throws Exception {
    assertThat(Rehearsal.play(1)).isEmpty();
  }
}
