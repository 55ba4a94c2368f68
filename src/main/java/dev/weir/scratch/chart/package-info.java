/// Draws a scratch table: chooses and checks what to draw here, and draws it in the browser.
@NullMarked
package dev.weir.scratch.chart;

import org.jspecify.annotations.NullMarked;
