package dev.weir.datasets.parameters;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.annotation.JsonTypeName;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.List;
import java.util.Optional;
import tools.jackson.databind.PropertyNamingStrategies;
import tools.jackson.databind.annotation.JsonNaming;

/// A parameter as one caller sees it, with its selection, in the shape that clients read.
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "widget_type")
@JsonNaming(PropertyNamingStrategies.SnakeCaseStrategy.class)
public sealed interface Widget {
  Input input();

  record Item(String id, String label) {}

  @JsonTypeName("single_select")
  record SingleSelect(
      @JsonUnwrapped Input input, List<Item> options, boolean triggerRefresh, String selectedId)
      implements Widget {}

  @JsonTypeName("multi_select")
  record MultiSelect(
      @JsonUnwrapped Input input,
      List<Item> options,
      boolean triggerRefresh,
      boolean showSelectAll,
      boolean orderMatters,
      List<String> selectedIds)
      implements Widget {}

  @JsonTypeName("date")
  record Day(
      @JsonUnwrapped Input input,
      Optional<LocalDate> minDate,
      Optional<LocalDate> maxDate,
      LocalDate selectedDate)
      implements Widget {}

  @JsonTypeName("date_range")
  record DayRange(
      @JsonUnwrapped Input input,
      Optional<LocalDate> minDate,
      Optional<LocalDate> maxDate,
      LocalDate selectedStartDate,
      LocalDate selectedEndDate)
      implements Widget {}

  @JsonTypeName("number")
  record Amount(
      @JsonUnwrapped Input input,
      BigDecimal minValue,
      BigDecimal maxValue,
      BigDecimal increment,
      BigDecimal selectedValue)
      implements Widget {}

  @JsonTypeName("number_range")
  record AmountRange(
      @JsonUnwrapped Input input,
      BigDecimal minValue,
      BigDecimal maxValue,
      BigDecimal increment,
      BigDecimal selectedLowerValue,
      BigDecimal selectedUpperValue)
      implements Widget {}

  @JsonTypeName("text")
  record Text(@JsonUnwrapped Input input, String enteredText, String inputType) implements Widget {}

  /// No option applies to this caller and the parent's selection.
  @JsonTypeName("disabled")
  record Disabled(@JsonUnwrapped Input input) implements Widget {}
}
