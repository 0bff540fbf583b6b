package io.verbena.core.pack;

import io.verbena.Datatype;
import io.verbena.Element;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;

/**
 * A datatype beside its type map as the standard writes it: every element and marker, in a list.
 */
record NaiveType(
    Datatype datatype, List<Entry> entries, List<Long> lowerMarkers, List<Long> upperMarkers) {

  record Entry(Element element, long displacement) {}

  NaiveType(Datatype datatype) {
    this(datatype, new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
  }

  NaiveType add(Element element, long displacement) {
    entries.add(new Entry(element, displacement));
    return this;
  }

  NaiveType add(long displacement, long count, NaiveType item) {
    long extent = item.extent();
    for (long index = 0; index < count; index++) {
      long start = displacement + index * extent;
      item.entries.forEach(entry -> add(entry.element, start + entry.displacement));
      item.lowerMarkers.forEach(marker -> lowerMarkers.add(start + marker));
      item.upperMarkers.forEach(marker -> upperMarkers.add(start + marker));
    }
    return this;
  }

  NaiveType mark(long lowerBound, long extent) {
    lowerMarkers.clear();
    upperMarkers.clear();
    lowerMarkers.add(lowerBound);
    upperMarkers.add(lowerBound + extent);
    return this;
  }

  int length() {
    return entries.size() + lowerMarkers.size();
  }

  long trueLowerBound() {
    return entries.stream().mapToLong(Entry::displacement).min().orElse(0);
  }

  long trueUpperBound() {
    return entries.stream().mapToLong(e -> e.displacement + e.element.bytes()).max().orElse(0);
  }

  long lowerBound() {
    return lowerMarkers.stream().min(Long::compare).orElseGet(this::trueLowerBound);
  }

  long extent() {
    if (!upperMarkers.isEmpty()) {
      return upperMarkers.stream().max(Long::compare).orElseThrow() - lowerBound();
    }
    int alignment = entries.stream().mapToInt(e -> e.element.bytes()).max().orElse(1);
    return Math.ceilDiv(trueUpperBound() - lowerBound(), alignment) * alignment;
  }

  /** The displacement of each packed byte. */
  long[] bytes() {
    return entries.stream()
        .flatMapToLong(e -> LongStream.range(e.displacement, e.displacement + e.element.bytes()))
        .toArray();
  }
}
