package io.verbena.profile.page;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;

/** A sum for each pair of ranks. One more row and column stand for other jobs. For one thread. */
final class Matrix {
  /** A row is empty until it is used. */
  private final long[][] rows;

  record Cell(int row, int column, long value) {}

  Matrix(int ranks) {
    rows = new long[ranks + 1][0];
  }

  void add(int row, int column, long value) {
    if (rows[row].length == 0) {
      rows[row] = new long[rows.length];
    }
    rows[row][column] += value;
  }

  long get(int row, int column) {
    return rows[row].length == 0 ? 0 : rows[row][column];
  }

  long[] columnSums() {
    long[] sums = new long[rows.length];
    for (long[] row : rows) {
      for (int column = 0; column < row.length; column++) {
        sums[column] += row[column];
      }
    }
    return sums;
  }

  long sum() {
    long sum = 0;
    for (long part : columnSums()) {
      sum += part;
    }
    return sum;
  }

  /** At most so many of the cells above zero, the largest first. */
  List<Cell> largest(int most) {
    return largest(most, this);
  }

  /** The same cells, but with the values that they have in another matrix, and chosen by those. */
  List<Cell> largest(int most, Matrix weights) {
    Comparator<Cell> order =
        Comparator.comparingLong(Cell::value)
            .reversed()
            .thenComparingInt(Cell::row)
            .thenComparingInt(Cell::column);
    PriorityQueue<Cell> kept = new PriorityQueue<>(order.reversed());
    for (int row = 0; row < rows.length; row++) {
      for (int column = 0; column < rows[row].length; column++) {
        long value = weights.get(row, column);
        if (rows[row][column] > 0 && (kept.size() < most || value > kept.element().value())) {
          kept.add(new Cell(row, column, value));
          if (kept.size() > most) {
            kept.remove();
          }
        }
      }
    }
    List<Cell> cells = new ArrayList<>(kept);
    cells.sort(order);
    return cells;
  }
}
