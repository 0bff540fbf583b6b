package mpi;

import org.jspecify.annotations.Nullable;

/** A count that may not fit an int. One thread at a time may use it. */
@SuppressWarnings({"rawtypes", "ComparableType"}) // Programs were written against the raw type.
public final class Count implements Comparable {
  private long count;

  public Count(long count) {
    this.count = count;
  }

  public long getCount() {
    return count;
  }

  public void setCount(long count) {
    this.count = count;
  }

  @Override
  public int compareTo(Object obj) {
    return Long.compare(count, ((Count) obj).count);
  }

  @Override
  public boolean equals(@Nullable Object obj) {
    return obj instanceof Count other && count == other.count;
  }

  @Override
  public int hashCode() {
    return Long.hashCode(count);
  }
}
