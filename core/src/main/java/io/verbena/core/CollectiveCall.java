package io.verbena.core;

import io.verbena.Blocks;
import io.verbena.Communicator;
import io.verbena.Reduction;
import io.verbena.Span;
import io.verbena.collectives.Kind;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * A collective as the program has called it: the one definition of each, for all three forms. It
 * only takes the arguments, and never throws; {@link Binding} makes sense of them.
 */
final class CollectiveCall {
  final SpanCollective operation;

  String name = "barrier";
  Kind kind = Kind.BARRIER;

  // Each a Span, Blocks or null.
  @Nullable Object data;
  @Nullable Object result;

  @Nullable Reduction op;
  int root;

  /** Whether the arguments are the very ones that were last checked. */
  boolean isChecked;

  CollectiveCall(SpanCollective operation) {
    this.operation = operation;
  }

  @SuppressWarnings("ReferenceEquality") // Spans are immutable, and operations too.
  private CollectiveCall define(
      String name,
      Kind kind,
      @Nullable Object data,
      @Nullable Object result,
      @Nullable Reduction op,
      int root) {
    if (kind != this.kind
        || data != this.data
        || result != this.result
        || op != this.op
        || root != this.root) {
      isChecked = false;
      this.kind = kind;
      this.data = data;
      this.result = result;
      this.op = op;
      this.root = root;
      this.name = name;
    }
    return this;
  }

  /** Drops the program's buffers. */
  void forget() {
    isChecked = false;
    data = null;
    result = null;
    op = null;
  }

  boolean hasRoot() {
    return hasRoot(kind);
  }

  static boolean hasRoot(Kind kind) {
    return switch (kind) {
      case BROADCAST, REDUCE, GATHER, GATHER_V, SCATTER, SCATTER_V -> true;
      default -> false;
    };
  }

  String describe() {
    StringJoiner text = new StringJoiner(", ", name + "(", ")");
    if (op != null) {
      text.add("op=" + op);
    }
    if (hasRoot()) {
      text.add(describeRoot(root));
    }
    return text.toString();
  }

  static String describeRoot(int root) {
    return "root=" + (root == Communicator.ROOT ? "ROOT" : Checks.rankName(root));
  }

  CollectiveCall barrier() {
    return define("barrier", Kind.BARRIER, null, null, null, 0);
  }

  CollectiveCall broadcast(@Nullable Span buffer, int root) {
    return define("broadcast", Kind.BROADCAST, null, buffer, null, root);
  }

  CollectiveCall gather(@Nullable Span data, @Nullable Span result, int root) {
    return define("gather", Kind.GATHER, data, result, null, root);
  }

  CollectiveCall gatherv(@Nullable Span data, @Nullable Blocks result, int root) {
    return define("gatherv", Kind.GATHER_V, data, result, null, root);
  }

  CollectiveCall scatter(@Nullable Span data, @Nullable Span result, int root) {
    return define("scatter", Kind.SCATTER, data, result, null, root);
  }

  CollectiveCall scatterv(@Nullable Blocks data, @Nullable Span result, int root) {
    return define("scatterv", Kind.SCATTER_V, data, result, null, root);
  }

  CollectiveCall allGather(Span data, Span result) {
    return define("allGather", Kind.ALL_GATHER, data, result, null, 0);
  }

  CollectiveCall allGatherv(@Nullable Span data, Blocks result) {
    return define("allGatherv", Kind.ALL_GATHER_V, data, result, null, 0);
  }

  CollectiveCall allToAll(Span data, Span result) {
    return define("allToAll", Kind.ALL_TO_ALL, data, result, null, 0);
  }

  CollectiveCall allToAllv(Blocks data, Blocks result) {
    return define("allToAllv", Kind.ALL_TO_ALL_V, data, result, null, 0);
  }

  CollectiveCall reduce(@Nullable Span data, @Nullable Span result, Reduction op, int root) {
    return define("reduce", Kind.REDUCE, data, result, op, root);
  }

  CollectiveCall allReduce(Span data, Span result, Reduction op) {
    return define("allReduce", Kind.ALL_REDUCE, data, result, op, 0);
  }

  CollectiveCall reduceScatter(Span data, Span result, Reduction op) {
    return define("reduceScatter", Kind.REDUCE_SCATTER, data, result, op, 0);
  }

  CollectiveCall reduceScatterv(Blocks data, Span result, Reduction op) {
    return define("reduceScatterv", Kind.REDUCE_SCATTER, data, result, op, 0);
  }

  CollectiveCall scan(Span data, Span result, Reduction op) {
    return define("scan", Kind.SCAN, data, result, op, 0);
  }

  CollectiveCall exclusiveScan(Span data, Span result, Reduction op) {
    return define("exclusiveScan", Kind.EXCLUSIVE_SCAN, data, result, op, 0);
  }

  CollectiveCall neighbourAllGather(Span data, Span result) {
    return define("neighbourAllGather", Kind.NEIGHBOUR_ALL_GATHER, data, result, null, 0);
  }

  CollectiveCall neighbourAllGatherv(Span data, Blocks result) {
    return define("neighbourAllGatherv", Kind.NEIGHBOUR_ALL_GATHER, data, result, null, 0);
  }

  CollectiveCall neighbourAllToAll(Span data, Span result) {
    return define("neighbourAllToAll", Kind.NEIGHBOUR_ALL_TO_ALL, data, result, null, 0);
  }

  CollectiveCall neighbourAllToAllv(Blocks data, Blocks result) {
    return define("neighbourAllToAllv", Kind.NEIGHBOUR_ALL_TO_ALL, data, result, null, 0);
  }
}
