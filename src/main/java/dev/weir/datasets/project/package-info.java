/// What a Squirrels project declares in `squirrels.yml` and its environment.
@NullMarked
package dev.weir.datasets.project;

import org.jspecify.annotations.NullMarked;
