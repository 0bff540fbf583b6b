package mpi;

import io.verbena.ObjectChannel;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** The collectives on OBJECT. A block of objects travels as one array. */
final class ObjectCollectives {
  private final ObjectChannel<Object[]> channel;
  private final int rank;
  private final int ranks;

  /** Gives a rank's block. It is not asked where the buffer does not matter. */
  interface Blocks extends IntFunction<Slots> {}

  ObjectCollectives(Comm comm) {
    channel = comm.objects();
    rank = comm.Rank();
    ranks = comm.Size();
  }

  static Blocks equal(Object buffer, int offset, int count, Datatype datatype) {
    return block ->
        Slots.of(
            buffer,
            offset + (long) block * count * Datatype.required(datatype).extent,
            count,
            datatype);
  }

  static Blocks listed(
      Object buffer, int offset, int[] counts, int[] displacements, Datatype datatype) {
    return block -> {
      Errors.requireLength(Errors.required(counts, "counts").length, block + 1, "counts");
      Errors.requireLength(
          Errors.required(displacements, "displacements").length, block + 1, "displacements");
      long start = (long) displacements[block] * Datatype.required(datatype).extent;
      return Slots.of(buffer, offset + start, counts[block], datatype);
    };
  }

  private List<Slots> checked(Blocks blocks, boolean matters) {
    List<Slots> all = new ArrayList<>();
    for (int block = 0; matters && block < ranks; block++) {
      all.add(blocks.apply(block));
    }
    return all;
  }

  private List<Object[]> load(Blocks blocks, boolean matters) {
    return checked(blocks, matters).stream().map(Slots::load).toList();
  }

  private static void store(List<Slots> blocks, List<Object[]> values) {
    for (int block = 0; block < blocks.size(); block++) {
      blocks.get(block).store(values.get(block));
    }
  }

  void broadcast(Slots buffer, int root) {
    Object[] objects = channel.broadcast(rank == root ? buffer.load() : null, root);
    if (rank != root) {
      buffer.store(objects);
    }
  }

  void gather(Slots data, Blocks result, int root) {
    store(checked(result, rank == root), channel.gather(data.load(), root));
  }

  void scatter(Blocks data, Slots result, int root) {
    result.store(channel.scatter(load(data, rank == root), root));
  }

  void allGather(Slots data, Blocks result) {
    store(checked(result, true), channel.allGather(data.load()));
  }

  void allToAll(Blocks data, Blocks result) {
    store(checked(result, true), channel.allToAll(load(data, true)));
  }

  /** The result is null where it does not matter. */
  void reduce(Reductions.Form form, Slots data, @Nullable Slots result, Op op, int root) {
    var function = op.onObjects(data);
    Object[] objects =
        switch (form) {
          case REDUCE -> channel.reduce(data.load(), function, root);
          case ALL_REDUCE -> channel.allReduce(data.load(), function);
          case SCAN -> channel.scan(data.load(), function);
        };
    if (result != null && objects != null) {
      result.store(objects);
    }
  }
}
